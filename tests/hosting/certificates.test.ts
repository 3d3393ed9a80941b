import { describe, expect, it, onTestFinished } from 'vitest';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { makeCertificate } from '../support/pem.ts';
import { recorded } from '../support/processes.ts';
import { textAt, visit } from '../support/visit.ts';

const world = usePlatformWithAuthorities();
const { platform, dns } = world;
const panel = (words) => platform.panel(words);
const secure = (name, ca = world.free.root) => textAt(platform.address(name, 'https'), { ca });
const newSite = () => platform.createSite({ files: { 'index.html': 'Hello' } });

async function siteAt(name, flags = '') {
  const site = await newSite();
  expect((await panel(`domains add ${name} --site ${site.id}${flags}`)).code).toBe(0);
  return site;
}

it("add, check and order from the CLI: a client that trusts only Pebble's root loads WordPress", async () => {
  const site = await platform.createSite({ wordpress: true });
  const added = await panel(`domains add https://Bücher.com/ --site ${site.id}`);
  expect(added).toMatchObject({
    code: 0,
    stdout: 'A xn--bcher-kva.com\t127.0.0.1\nA www.xn--bcher-kva.com\t127.0.0.1\n',
  });
  expect(await panel('domains check bücher.com')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has no A record'),
  });

  for (const name of ['xn--bcher-kva.com', 'www.xn--bcher-kva.com']) await dns.point(name);
  expect((await panel('domains check bücher.com')).code).toBe(0);
  const ordered = await panel(
    `certs order bücher.com --site ${site.id} --type lets-encrypt --json`,
  );
  expect(ordered.json, ordered.stderr).toMatchObject({
    status: 'ACTIVE',
    names: ['xn--bcher-kva.com', 'www.xn--bcher-kva.com'],
  });
  for (const name of ordered.json.names)
    expect(await secure(name)).toContain(`${platform.address(name, 'https')}/wp-includes/`);
});

it("an order by HTTP succeeds while the authority's address is blocked", async () => {
  const site = await siteAt('a.blocked.com');
  await dns.point('a.blocked.com');
  await platform.json('staff ip-blocks create 127.0.0.0/8');
  onTestFinished(() => platform.json('staff ip-blocks delete 127.0.0.0/8'));
  const { status } = await platform.json('certs order a.blocked.com --challenge http');
  expect([status, (await visit(site.internalUrl)).status]).toEqual(['ACTIVE', 403]);
});

describe('by DNS', () => {
  it('a wildcard waits for its records, and then serves any subdomain that it is linked to', async () => {
    const site = await siteAt('wild.com');
    const { code, json: order } = await panel('certs order wild.com --wildcard --json');
    expect([code, order.status, order.dnsChallenges['_acme-challenge.wild.com']?.length]).toEqual([
      8,
      'PENDING_DNS',
      2,
    ]);
    expect(await panel('certs challenge-done wild.com')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('has no TXT record'),
    });

    await dns.answerChallenges(order);
    expect((await panel('certs challenge-done wild.com --json')).json.status).toBe('ACTIVE');
    await panel(`domains add new.wild.com --site ${site.id}`);
    expect(await secure('new.wild.com')).not.toBe('Hello');
    await panel(`certs link new.wild.com --cert ${order.id}`);
    expect(
      await Promise.all(['wild.com', 'www.wild.com', 'new.wild.com'].map((name) => secure(name))),
    ).toEqual(['Hello', 'Hello', 'Hello']);
  });

  it('only the name that does not point here yet needs a record, and pointing it does as well', async () => {
    await dns.point('moving.com');
    const site = await newSite();
    const { code, json } = await panel(
      `domains add moving.com --site ${site.id} --ssl lets-encrypt --json`,
    );
    expect([code, Object.keys(json.order.dnsChallenges)]).toEqual([
      8,
      ['_acme-challenge.www.moving.com'],
    ]);
    await dns.point('www.moving.com');
    expect((await panel('certs challenge-done moving.com')).code).toBe(0);
    expect(await secure('www.moving.com')).toBe('Hello');
  });

  it('a forgotten AAAA record does not spend a validation', async () => {
    await dns.point('a.six.com');
    await dns.pointV6('a.six.com', '::1');
    await siteAt('a.six.com');
    expect((await panel('certs order a.six.com --json')).json.status).toBe('PENDING_DNS');
  });
});

describe('an order that waits', () => {
  it('still serves a domain that was deleted and added again', async () => {
    const add = `domains add a.again.com --site ${(await newSite()).id} --ssl lets-encrypt`;
    expect((await panel(add)).code).toBe(8);
    await panel('domains delete a.again.com --confirm a.again.com');
    await dns.point('a.again.com');
    expect((await panel(add)).code).toBe(0);
    expect(await secure('a.again.com')).toBe('Hello');
  });

  it('does not replace a certificate that was chosen later', async () => {
    await siteAt('a.later.com');
    const { json: order } = await panel('certs order a.later.com --json');
    const { json: chosen } = await panel('certs order a.later.com --type self-signed --json');
    await dns.answerChallenges(order);
    expect((await panel('certs challenge-done a.later.com --json')).json).toMatchObject({
      id: order.id,
      status: 'ISSUED',
    });
    expect((await panel('certs show a.later.com --json')).json).toMatchObject({
      id: chosen.id,
      status: 'ACTIVE',
    });
  });
});

it("an order for the apex leaves www's own certificate alone", async () => {
  await siteAt('split.com');
  await dns.point('www.split.com');
  await panel('certs order www.split.com');
  await panel('certs order split.com --type self-signed');
  expect(await secure('www.split.com')).toBe('Hello');
});

it('orders from an authority that wants external account binding', async () => {
  await dns.point('a.paid.com');
  const { id } = await newSite();
  expect(await panel(`domains add a.paid.com --site ${id} --ssl sectigo`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/\$99\/year\. Order it\?\s+Confirm with --yes/),
  });
  // The name is still free for another site, so nothing was added.
  await siteAt('a.paid.com', ' --ssl sectigo --yes');
  expect(await secure('a.paid.com', world.paid.root)).toBe('Hello');
  expect(await secure('a.paid.com')).not.toBe('Hello');
});

it('a failed order shows its reason, mails the owner, and replaces nothing', async () => {
  await siteAt('a.failing.com', ' --ssl self-signed');
  const before = await platform.presented('a.failing.com');
  await dns.point('a.failing.com', '127.0.0.2');

  const failed = await panel('certs order a.failing.com --challenge http');
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /could not reach a\.failing\.com\. Check that the DNS .*connection refused/,
    ),
  });
  const [, order] = (await panel('certs list --search a.failing.com --sort date --json')).json;
  expect(order).toMatchObject({
    status: 'FAILED_VALIDATION',
    failure: expect.stringContaining('connection refused'),
  });
  expect((await panel('staff outbox --search failing --json')).json).toMatchObject([
    { body: expect.stringContaining('connection refused') },
  ]);
  expect(await platform.presented('a.failing.com')).toBe(before);

  await dns.unpoint('a.failing.com');
  await dns.point('a.failing.com');
  expect((await panel(`certs renew ${order.id}`)).code).toBe(0);
  expect(await secure('a.failing.com')).toBe('Hello');
});

it('an imported certificate is served for its own domain alone, whatever other names it claims', async () => {
  await dns.point('a.victim.com');
  await siteAt('a.victim.com', ' --ssl lets-encrypt');
  await siteAt('a.greedy.com');
  await siteAt('b.victim.com');
  const root = makeCertificate(platform.folder);
  const { path, keyPath } = makeCertificate(platform.folder, {
    issuer: root,
    names: ['a.greedy.com', 'a.victim.com', '*.victim.com'],
  });
  const { json } = await panel(`certs import a.greedy.com --cert ${path} --key ${keyPath} --json`);
  expect(json).toMatchObject({
    status: 'ACTIVE',
    fingerprint: await platform.presented('a.greedy.com'),
  });
  expect([await secure('a.greedy.com', root.certificate), await secure('a.victim.com')]).toEqual([
    'Hello',
    'Hello',
  ]);
  expect(await platform.presented('b.victim.com')).not.toBe(json.fingerprint);
});

it("changes fail none of a neighbour's requests, and everything serves after the edge restarts", async () => {
  await dns.point('a.busy.com');
  await siteAt('a.busy.com', ' --ssl lets-encrypt');
  const site = await newSite();
  const edge = recorded(platform.data).haproxy.main;
  let changing = true;
  const changes = (async () => {
    for (const name of ['a.churn.com', 'b.churn.com', 'c.churn.com']) {
      await dns.point(name);
      expect((await panel(`domains add ${name} --site ${site.id} --ssl lets-encrypt`)).code).toBe(
        0,
      );
    }
    const removals = [
      'certs renew c.churn.com',
      'certs unlink a.churn.com --yes',
      'certs delete a.churn.com --yes',
      'domains delete b.churn.com --confirm b.churn.com',
      `redirects set --site ${site.id} --https`,
    ];
    for (const words of removals) expect((await panel(words)).code, words).toBe(0);
  })().finally(() => (changing = false));

  const answers = [];
  const load = async () => {
    while (changing)
      answers.push(await secure('a.busy.com'), await textAt(platform.address('a.busy.com')));
  };
  await Promise.all([changes, load(), load(), load(), load()]);
  expect(new Set(answers)).toEqual(new Set(['Hello']));
  expect(recorded(platform.data).haproxy.main).toEqual(edge);

  const look = () =>
    Promise.all(
      ['a.busy.com', 'a.churn.com', 'b.churn.com', 'c.churn.com'].flatMap((name) => [
        secure(name),
        textAt(platform.address(name)),
      ]),
    );
  const expected = [
    'Hello',
    'Hello',
    /certificate/,
    'Hello',
    /certificate/,
    /No site here/,
    'Hello',
    /^$/,
  ].map((text) => expect.stringMatching(text));
  expect(await look()).toEqual(expected);
  process.kill(edge.pid, 'SIGKILL');
  await expect.poll(() => (recorded(platform.data).haproxy?.main ?? edge).pid).not.toBe(edge.pid);
  await expect.poll(look).toEqual(expected);
});
