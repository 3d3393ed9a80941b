import { describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { checkRouting } from '../../src/core/client/dns.ts';
import { domainFlow } from '../../src/core/flows/domain/flow.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { useDns } from '../support/dns.ts';
import { createUser, unique } from '../support/people.ts';

const env = {
  PANEL_BASE_DOMAIN: 'sites.example.net',
  PANEL_PUBLIC_URL: 'https://panel.example.org',
};
const dns = useDns(env);
const server = useApiServer(env);

async function newSite(person) {
  person ??= await createUser(server);
  const { site } = await createBolt(person);
  const call = (op, input) => person.client.call(op, { siteId: site.id, ...input });
  return {
    ...site,
    person,
    call,
    add: (name, more) => call(api.domains.create, { name, ...more }),
    names: async () =>
      (await call(api.sites.show)).domains.filter((name) => name !== site.hostname),
    redirect: (forceDomain) => call(api.sites.update, { forceDomain }),
  };
}

describe('adding a domain', () => {
  it('gives www to an apex by the public suffix list, and to nothing else', async () => {
    const site = await newSite();
    for (const name of ['example.co.uk', 'shop.example.co.uk', 'me.github.io'])
      await site.add(name);
    await site.add('bare.com', { www: false });
    expect(await site.names()).toEqual([
      'example.co.uk',
      'www.example.co.uk',
      'shop.example.co.uk',
      'me.github.io',
      'www.me.github.io',
      'bare.com',
    ]);
  });

  it('takes the request of a v1 client, and answers with its relationships', async () => {
    const site = await newSite();
    const body = { data: { attributes: { name: 'Wire.com' } } };
    const reply = await server.request('POST', `environments/${site.id}/domains?www=0`, {
      token: site.person.token,
      body,
    });
    expect(reply.status).toBe(201);
    expect(reply.body.data).toMatchObject({
      type: 'domains',
      attributes: {
        name: 'wire.com',
        apex: true,
        readonly: false,
        deletable: true,
        cdn: { enabled: false },
      },
      relationships: {
        environment: { data: { id: site.id, title: site.title, state: 'production' } },
        certificates: [],
      },
    });
    expect(await site.names()).toEqual(['wire.com']);
  });

  it('knows another spelling as a duplicate, and finds the site by any', async () => {
    const site = await newSite();
    await site.add('Bücher.example.com');
    await expect(site.add('xn--bcher-kva.example.com')).rejects.toThrow('has been added already');
    expect(
      (await site.call(api.sites.list, { name: 'https://BÜCHER.example.com/' })).rows,
    ).toMatchObject([{ id: site.id }]);
    expect((await site.call(api.domains.list, { q: 'bücher.example.com' })).rows).toHaveLength(1);
  });

  it('gives a name to one of several who ask at once', async () => {
    const sites = await Promise.all([1, 2, 3].map(() => newSite()));
    const results = await Promise.allSettled(sites.map((site) => site.add('wanted.com')));
    expect(results.map(({ reason }) => reason?.status).sort()).toEqual([422, 422, undefined]);
  });

  it.each([
    ['co.uk', 'public suffix'],
    ['shop-999.sites.example.net', 'reserved'],
  ])('refuses %s for good', async (name, reason) => {
    await expect((await newSite()).add(name)).rejects.toThrow(reason);
  });

  it("lets a customer's sites share a zone but not a name", async () => {
    const first = await newSite();
    const second = await newSite(first.person);
    await first.add('shared.com');
    await second.add('blog.shared.com');
    await expect(second.add('shared.com')).rejects.toThrow('another of your sites');
  });
});

describe("another's name", () => {
  const recordIn = (error) => error.message.match(/(?<=`)[^` ]+(?=`)/g);

  it.each(['held.com', 'shop.also-held.com', 'a.sites.example.net', 'panel.example.org'])(
    '%s needs the TXT record that the refusal shows',
    async (name) => {
      const [holder, claimant, third] = [await newSite(), await newSite(), await newSite()];
      if (name.includes('held')) await holder.add(name.replace('shop.', ''));
      if (name === 'held.com') await holder.redirect('http://held.com');
      const [record, value] = recordIn(await claimant.add(name).catch((error) => error));
      expect(record).toBe(`_bolt-panel.${name}`);

      await dns.addText(record, value);
      await expect(third.add(name)).rejects.toThrow('add a TXT record');
      await claimant.add(name);
      expect(await claimant.names()).toContain(name);
      expect(await holder.names()).not.toContain(name);
      expect((await holder.call(api.sites.show)).forceDomain).toBeNull();
      if (name.includes('held')) await claimant.add(`below.${name}`);
    },
  );

  it('is not lost without a mail, whose body only admins see', async () => {
    const mails = async ({ client }) =>
      (await client.call(api.mail.list, { q: 'www.held.com' })).rows;
    expect(await mails(server.admin)).toMatchObject([
      { status: 'outbox', body: expect.stringContaining('https://panel.example.org/bolts/') },
    ]);
    expect((await mails(await createUser(server, 'staff')))[0]).not.toHaveProperty('body');
  });
});

it('an internal domain is read-only, and a domain is not found under another site', async () => {
  const site = await newSite();
  const other = await newSite(site.person);
  const [internal] = (await site.call(api.domains.listInSite)).rows;
  expect(internal).toMatchObject({ name: site.hostname, readonly: true, deletable: false });
  await expect(site.call(api.domains.delete, { domainId: internal.id })).rejects.toMatchObject({
    status: 409,
  });
  await expect(
    site.call(api.certificates.order, { domainId: internal.id, type: 'SELF_SIGNED' }),
  ).rejects.toMatchObject({ status: 409 });
  await expect(
    other.call(api.domains.delete, { domainId: (await site.add('mine.com')).id }),
  ).rejects.toMatchObject({ status: 404 });
});

it('lists 15 domains to a page, by name or by date', async () => {
  const site = await newSite();
  for (let n = 30; n > 10; n--) await site.add(`n${n}.paged.com`);
  const list = (input) => site.call(api.domains.listInSite, { q: 'paged', ...input });
  expect((await list()).meta).toMatchObject({ per_page: 15, total: 20, last_page: 2 });
  expect([(await list()).rows[0].name, (await list({ sort: 'date' })).rows[0].name]).toEqual([
    'n11.paged.com',
    'n30.paged.com',
  ]);
});

describe('the DNS check', () => {
  const target = { ip: '192.0.2.1', ipv6: null, hostname: 'shop-1.sites.example.net' };

  it.each([
    ['a right address', (name) => dns.point(name, '192.0.2.1'), undefined],
    ['a right CNAME', (name) => dns.alias(name, 'Shop-1.sites.example.net'), undefined],
    ['nothing', () => {}, 'has no A record. It should be 192.0.2.1.'],
    [
      'another address',
      (name) => dns.point(name, '198.51.100.7'),
      'is 198.51.100.7. It should be 192.0.2.1.',
    ],
    [
      'an old address beside ours',
      (name) => dns.point(name, '192.0.2.1', '198.51.100.7'),
      'also points to 198.51.100.7',
    ],
    [
      'a forgotten AAAA',
      (name) => dns.point(name, '192.0.2.1').then(() => dns.pointV6(name, '2001:db8::9')),
      'also points to 2001:db8::9',
    ],
    ['a broken zone', (name) => dns.fail(name), 'DNS gave no answer'],
  ])('with %s', async (_name, setUp, error) => {
    const name = `${unique('check')}.com`;
    await setUp(name);
    expect(await checkRouting(server.admin.client, name, target)).toEqual({
      name,
      isActive: !error,
      error: error && expect.stringContaining(error),
    });
  });

  it('takes any spelling of an IPv6 address', async () => {
    await dns.pointV6('six.com', '2001:db8::1');
    const input = {
      recordName: 'six.com',
      recordType: 'AAAA',
      recordValue: '2001:0DB8:0:0:0:0:0:1',
    };
    expect(await server.admin.client.call(api.domains.validateDns, input)).toEqual({
      isActive: true,
    });
  });
});

describe('a redirect', () => {
  it('that would loop through other sites is refused, also when a new domain would close the loop', async () => {
    const [a, b] = [await newSite(), await newSite()];
    await a.add('a.loop.com');
    await b.add('b.loop.com');
    await a.redirect('http://b.loop.com');
    await expect(b.redirect('http://a.loop.com')).rejects.toThrow(
      /in a loop: .*a\.loop\.com → http:\/\/b\.loop\.com/,
    );
    expect((await b.call(api.sites.show)).forceDomain).toBeNull();

    await b.redirect('http://c.loop.com');
    await expect(a.add('c.loop.com')).rejects.toThrow('in a loop');
    expect(await a.names()).toEqual(['a.loop.com']);
  });

  it('keeps the domain that it leads to, and needs its certificate for HTTPS', async () => {
    const site = await newSite();
    const { id: domainId } = await site.add('target.com');
    await expect(site.redirect('https://target.com')).rejects.toThrow('has no certificate');
    await site.redirect({ https: false, domain: 'target.com' });
    await expect(site.call(api.domains.delete, { domainId })).rejects.toThrow(
      'delete that redirect first',
    );
    await site.redirect(null);
    await site.call(api.domains.delete, { domainId });
  });
});

describe('the wizard', () => {
  async function reachDns(site, name, client = site.person.client) {
    const runner = new FlowRunner(domainFlow(site.id), { client });
    await runner.open();
    await runner.send({ type: 'answer', answers: { name } });
    for (const type of ['next', 'next']) await runner.send({ type });
    return runner;
  }

  async function resume(site) {
    const runner = new FlowRunner(domainFlow(site.id), { client: site.person.client });
    await runner.open();
    return runner.getState();
  }

  it('creates the domain once, though the answer is lost and the person goes back, and then resumes', async () => {
    const site = await newSite();
    const { client } = site.person;
    const lossy = {
      ...client,
      send: (...args) => client.send(...args).then(() => Promise.reject(new Error('Lost.'))),
    };
    const runner = await reachDns(site, 'once.com', lossy);
    for (const type of ['skip', 'back', 'skip']) await runner.send({ type });
    expect(runner.getState().failure).toBe('Lost.');

    expect(await resume(site)).toMatchObject({
      step: 'creation_needed',
      domainId: expect.any(Number),
      failure: undefined,
    });
    expect(await site.names()).toEqual(['once.com', 'www.once.com']);
  });

  it('does not bring back a domain that was deleted meanwhile', async () => {
    const site = await newSite();
    const runner = await reachDns(site, 'gone.example.info');
    await runner.send({ type: 'skip' });
    await site.call(api.domains.delete, { domainId: runner.getState().domainId });
    expect((await resume(site)).step).toBe('domain_needed');
    expect(await site.names()).toEqual([]);
  });
});
