import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { DAY, HOUR, MINUTE } from '../../src/core/rules/dates.ts';
import { attendCertificates } from '../../src/server/certificates/renewal.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { itWhenLong } from '../support/long.ts';
import { useAuthorities } from '../support/pebble.ts';
import { makeCertificate } from '../support/pem.ts';
import { ADMIN, signIn } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { NOTHING_OUTSIDE } from '../support/ports.ts';
import { visit } from '../support/visit.ts';

// A real agent and a real Pebble, with the server in this process so that its clock can be moved.
const platform = new Platform();
const world = useAuthorities(platform);
const { dns } = world;
beforeAll(async () => void (await platform.launch('agent', '--stop-daemons')));
afterAll(() => platform.remove());
const server = useApiServer(platform.env, platform.data);

const call = (op, input) => server.admin.client.call(op, input);
const show = ({ id }) => call(api.certificates.show, { certificateId: id });
const mails = async (q) => (await call(api.mail.list, { q })).rows;

beforeEach(async () => {
  server.resetClock();
  await server.services.db.deleteFrom('rate_limits').execute();
  server.admin = await signIn(server.url, ADMIN);
});

/** Moves the clock, lets the server look at its certificates, and waits for what that starts. */
async function after(milliseconds) {
  server.advanceClock(milliseconds);
  server.admin = await signIn(server.url, ADMIN);
  const leases = server.services.db
    .selectFrom('leases')
    .select('name')
    .where('name', '=', 'certificates');
  await attendCertificates(server.services, new AbortController().signal);
  await expect.poll(() => leases.execute()).toEqual([]);
  for (const { id } of (await call(api.jobs.list, {})).rows)
    await watchJob(server.admin.client, id);
}

/** Pebble's clock does not move with ours, so its proofs never lapse. A new account has none. */
const forgetProofs = () =>
  server.services.db.deleteFrom('platform_values').where('name', 'like', 'acme %').execute();

async function newDomain(name) {
  const { site } = await createBolt(server.admin);
  onTestFinished(async () =>
    watchJob(server.admin.client, (await call(api.sites.delete, { siteId: site.id })).id),
  );
  return {
    siteId: site.id,
    domainId: (await call(api.domains.create, { siteId: site.id, name })).id,
  };
}

async function finish(op, input) {
  const { data, jobId } = await server.admin.client.send(op, input);
  await watchJob(server.admin.client, jobId);
  return show(data);
}

async function certified(name, more) {
  for (const each of [name, `www.${name}`]) await dns.point(each);
  const domain = await newDomain(name);
  return {
    ...domain,
    ...(await finish(api.certificates.order, { ...domain, type: 'LETS_ENCRYPT', ...more })),
  };
}

it('renews with a third of the lifetime left, while the site redirects and without a deleted www', async () => {
  const old = await certified('renewed.com');
  const [www] = (await call(api.domains.list, { name: 'www.renewed.com' })).rows;
  await call(api.domains.delete, { siteId: old.siteId, domainId: www.id });
  await call(api.sites.update, {
    siteId: old.siteId,
    forceHTTPS: true,
    forceDomain: 'https://elsewhere.example',
  });
  await forgetProofs();

  await after(59 * DAY);
  expect((await show(old)).fingerprint).toBe(old.fingerprint);
  await after(2 * DAY);
  const renewed = await show(old);
  expect(renewed).toMatchObject({
    status: 'ACTIVE',
    names: ['renewed.com'],
    fingerprint: await platform.presented('renewed.com'),
  });
  expect(renewed.fingerprint).not.toBe(old.fingerprint);
  expect(
    (await visit(platform.address('renewed.com', 'https'), { ca: world.free.root })).status,
  ).toBe(301);
});

it('after a failure keeps the old one, mails once, and tries again after growing pauses', async () => {
  const old = await certified('a.flaky.com', { challenge: 'http' });
  const tries = async () =>
    (await call(api.jobs.list, { siteId: old.siteId, q: 'renew' })).meta.total;
  await dns.unpoint('a.flaky.com');
  await forgetProofs();
  const counts = [];
  for (const pause of [61 * DAY, 50 * MINUTE, 15 * MINUTE, 110 * MINUTE, 15 * MINUTE]) {
    await after(pause);
    counts.push(await tries());
  }
  expect(counts).toEqual([1, 1, 2, 2, 3]);
  expect(await show(old)).toMatchObject({
    status: 'ACTIVE',
    failure: expect.stringContaining('a.flaky.com'),
  });
  expect(await platform.presented('a.flaky.com')).toBe(old.fingerprint);
  expect(await mails('a.flaky.com could not be renewed')).toHaveLength(1);

  await dns.point('a.flaky.com');
  await after(5 * HOUR);
  expect(await show(old)).toMatchObject({
    failure: null,
    fingerprint: expect.not.stringMatching(old.fingerprint),
  });
});

it('asks in good time for the records of a wildcard, and notices them by itself', async () => {
  const order = await certified('wild.com', { isWildcard: true, challenge: 'dns' });
  await dns.answerChallenges(order);
  await after(6 * MINUTE);
  const old = await show(order);
  expect(old.status).toBe('ACTIVE');

  await forgetProofs();
  await after(61 * DAY);
  const waiting = await show(old);
  const [mail] = await mails('add a dns record');
  expect(waiting.status).toBe('ACTIVE');
  expect(mail.body.match(/(?<=Value: )\S+/g)).toEqual(
    waiting.dnsChallenges['_acme-challenge.wild.com'],
  );
  await dns.answerChallenges(waiting);
  await after(6 * MINUTE);
  expect(await platform.presented('www.wild.com')).not.toBe(old.fingerprint);
});

it('keeps an order and its records through an outage of the authority', async () => {
  const order = await certified('outage.com', { isWildcard: true });
  await dns.answerChallenges(order);
  const { issuers } = server.services.settings;
  const real = issuers.LETS_ENCRYPT;
  issuers.LETS_ENCRYPT = { directory: NOTHING_OUTSIDE.PANEL_ACME_DIRECTORY };
  await after(6 * MINUTE);
  issuers.LETS_ENCRYPT = real;
  expect(await show(order)).toMatchObject({
    failure: expect.stringContaining('cannot be reached'),
    dnsChallenges: order.dnsChallenges,
  });
  await after(HOUR + MINUTE);
  expect((await show(order)).status).toBe('ACTIVE');
});

itWhenLong(
  "renews though the authority has forgotten our account, and a customer's own orders are at their limit",
  async () => {
    const old = await certified('a.forgotten.com');
    const value = world.free.directory.replace('/dir', '/my-account/ffff');
    await server.services.db
      .updateTable('platform_values')
      .set({ value })
      .where('name', 'like', 'acme % account')
      .execute();
    const own = await certified('a.eager.com', { type: 'SELF_SIGNED' });
    await after(60 * DAY - HOUR);
    const renewAll = async () => {
      for (;;)
        await call(api.certificates.renew, { certificateId: own.id }).then(
          ({ activeJobId }) => activeJobId && watchJob(server.admin.client, activeJobId),
        );
    };
    await expect(renewAll()).rejects.toMatchObject({ status: 429 });
    await after(2 * HOUR);
    expect(await show(old)).toMatchObject({
      failure: null,
      fingerprint: expect.not.stringMatching(old.fingerprint),
    });
  },
);

itWhenLong(
  'starts 200 renewals in three hours at one authority, and the next after them',
  async () => {
    const pair = [await certified('a.first.com'), await certified('a.second.com')];
    const renewed = async () =>
      (await Promise.all(pair.map(show))).filter(
        (now, at) => now.fingerprint !== pair[at].fingerprint,
      );
    await after(59 * DAY);
    const resets_at = new Date(server.services.clock.now() + 2 * DAY + HOUR).toISOString();
    const spent = { name: 'renewals at LETS_ENCRYPT', count: 199, resets_at };
    await server.services.db.insertInto('rate_limits').values(spent).execute();
    await after(2 * DAY);
    expect(await renewed()).toHaveLength(1);
    await after(3 * HOUR);
    expect(await renewed()).toHaveLength(2);
  },
);

it('waits as long as a busy authority asks', async () => {
  const old = await certified('a.limited.com');
  let requests = 0;
  // Let's Encrypt's refusal, which Pebble cannot give.
  const busy = createServer((_request, response) => {
    requests++;
    response.writeHead(429, {
      'retry-after': `${(3 * DAY) / 1000}`,
      'content-type': 'application/problem+json',
    });
    response.end(
      JSON.stringify({
        type: 'urn:ietf:params:acme:error:rateLimited',
        detail: 'too many certificates',
      }),
    );
  });
  await once(busy.listen(0, '127.0.0.1'), 'listening');
  const { issuers } = server.services.settings;
  const real = issuers.LETS_ENCRYPT;
  issuers.LETS_ENCRYPT = { directory: `http://127.0.0.1:${busy.address().port}/` };
  onTestFinished(() => void busy.close().closeAllConnections());

  await after(61 * DAY);
  issuers.LETS_ENCRYPT = real;
  await after(2 * DAY);
  expect([requests, (await show(old)).failure]).toEqual([
    1,
    expect.stringContaining('too many certificates'),
  ]);
  await expect(call(api.certificates.renew, { certificateId: old.id })).rejects.toThrow(
    'asked us to wait until',
  );
  await after(DAY + HOUR);
  expect((await show(old)).failure).toBeNull();
});

it('only warns of what will not renew, and renews once auto-renewal is on again', async () => {
  const manual = await certified('a.manual.com');
  await call(api.certificates.setRenewal, { certificateId: manual.id });
  const imported = await call(api.certificates.import, {
    ...(await newDomain('a.bought.com')),
    ...makeCertificate(platform.folder, { names: ['a.bought.com'] }),
  });

  await after(61 * DAY);
  await after(DAY);
  expect((await mails('will expire')).map(({ subject }) => subject.split(' ')[3]).sort()).toEqual([
    'a.bought.com',
    'a.manual.com',
  ]);
  expect((await show(manual)).fingerprint).toBe(manual.fingerprint);

  await call(api.certificates.setRenewal, { certificateId: manual.id, autoRenew: true });
  await after(0);
  expect((await show(manual)).fingerprint).not.toBe(manual.fingerprint);
  await after(30 * DAY);
  expect((await show(imported)).status).toBe('EXPIRED');
});
