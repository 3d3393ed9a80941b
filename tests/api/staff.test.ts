import { randomUUID } from 'node:crypto';
import { afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { setCacheMode } from '../../src/core/actions/cache.ts';
import { fieldsToAsk } from '../../src/core/actions/form.ts';
import { api } from '../../src/core/api/registry.ts';
import { HOUR, MINUTE } from '../../src/core/rules/dates.ts';
import { watchCloud } from '../../src/server/alerts/scan.ts';
import { keepHouse } from '../../src/server/housekeeping.ts';
import { timestamp } from '../../src/server/services.ts';
import { recordFigures } from '../../src/server/statistics/record.ts';
import { guestClient } from '../../src/terminal/session.ts';
import { joinBolt, lastToken, mailsTo, newcomer, turnOnMfa } from '../support/accounts.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { ADMIN, createUser, signIn } from '../support/people.ts';
import { randomPublicKey } from '../support/ssh.ts';
import { asAdmin, refusalOf, useReceiver } from '../support/staff.ts';

const env = {
  PANEL_ALERT_SECONDS: '3600',
  PANEL_MANUAL_VERIFICATION: 'true',
  PANEL_SMS_TO_OUTBOX: 'true',
};
const hook = useReceiver((url) => (env.PANEL_ALERT_WEBHOOK = url));
const server = useApiServer(env);
const call = asAdmin(server);

let staff;
beforeAll(async () => void (staff = await createUser(server, 'staff')));
afterEach(() => server.resetClock());

const rowsOf = async (op, input) => (await call(op, input)).rows;

describe('a lockdown', () => {
  test('is refused for staff, for nobody, and twice', async () => {
    const { user } = await createUser(server);
    const lock = (customerId) => refusalOf(staff.client.call(api.lockdowns.create, { customerId }));
    expect(await lock(user.account_id)).toBe('not refused');
    expect([
      await lock(user.account_id),
      await lock(staff.user.account_id),
      await lock(9999),
      await lock(''),
      await lock(undefined),
    ]).toMatchObject([
      { status: 422, message: expect.stringContaining('already') },
      { status: 422, message: 'Staff cannot be locked down.' },
      { status: 422, message: 'Please select customer' },
      { status: 422, message: 'Please select customer' },
      { status: 422, message: 'The customer id field cannot be empty' },
    ]);
  });

  test('of a member replaces the site keys that the member could see, and no others', async () => {
    const [owner, member] = [await createUser(server), await createUser(server)];
    const [open, closed] = [await createBolt(owner), await createBolt(owner)];
    await joinBolt(server, owner, open.bolt.id, { role: 'developer' }, member);
    await joinBolt(server, owner, closed.bolt.id, { role: 'technical' }, member);
    const keys = [];
    for (const { site } of [open, closed])
      keys.push((await owner.client.call(api.sites.show, { siteId: site.id })).apikey);
    await call(api.lockdowns.create, { customerId: member.user.account_id });
    const answers = keys.map((token) => server.request('GET', 'cronjobs', { token }));
    expect((await Promise.all(answers)).map(({ status }) => status)).toEqual([401, 200]);
  });

  test("closes the owner's tokens, a member's way in, pushes and a transfer, until it is lifted", async () => {
    const [owner, heir] = [await createUser(server), await createUser(server)];
    const { bolt, site } = await createBolt(owner);
    const member = await joinBolt(server, owner, bolt.id);
    const { token } = await owner.client.call(api.tokens.create, { name: 'ci' });
    const { deploymentUrl } = await owner.client.call(api.git.connect, {
      siteId: site.id,
      repodef: 'git@git.example.com:a/b.git',
    });
    await owner.client.call(api.transfers.request, { boltId: bolt.id, email: heir.email });
    const [transfer] = (await heir.client.call(api.transfers.list, {})).rows;
    const codes = async () => [
      (await server.request('GET', 'bolts', { token })).body.errors?.[0].code,
      (await server.request('POST', deploymentUrl.split('/v1/')[1], { body: {} })).body.errors?.[0]
        .code,
      (await refusalOf(member.client.call(api.sites.show, { siteId: site.id }))).code,
      (await refusalOf(heir.client.call(api.transfers.validate, transfer))).code,
      (await member.client.call(api.sites.list, {})).rows.length,
    ];
    const customerId = owner.user.account_id;
    await call(api.lockdowns.create, { customerId, comment: 'Only for staff' });
    expect(await codes()).toEqual([403001, 403001, 403001, 409, 0]);
    expect((await member.client.call(api.bolts.list, {})).rows).toMatchObject([
      { isLocked: true, environments: [] },
    ]);
    expect((await mailsTo(server, owner.email))[0]).toMatchObject({
      subject: 'Your account is locked',
      body: expect.not.stringContaining('Only for staff'),
    });
    await call(api.lockdowns.lift, { customerId });
    expect(await codes()).toEqual([undefined, undefined, undefined, undefined, 1]);
  });
});

describe('helping a user', () => {
  test('a reset of MFA and a reset link let the customer back in, and are mailed and audited', async () => {
    const person = await createUser(server);
    await turnOnMfa(person);
    const userId = person.user.user_id;
    await staff.client.call(api.users.resetMfa, { userId });
    expect((await mailsTo(server, person.email))[0].subject).toContain(
      'turned off your multi-factor',
    );
    await staff.client.call(api.users.sendResetLink, { userId });
    const password = 'a newly chosen password';
    await guestClient(server.url).call(api.signup.resetPassword, {
      token: await lastToken(server, person.email),
      password,
      password_confirmation: password,
    });
    await signIn(server.url, { ...person, password });
    const entries = await rowsOf(api.audit.list, {
      customerId: person.user.account_id,
      actor: staff.email,
    });
    expect(entries.map(({ operation }) => operation)).toEqual([
      'users.sendResetLink',
      'users.resetMfa',
    ]);
  });

  test("staff can neither raise their role nor get at an admin's sign-in, and an admin always remains", async () => {
    const admin = { userId: server.admin.user.user_id };
    const refusals = await Promise.all(
      [
        staff.client.call(api.users.setRole, { userId: staff.user.user_id, role: 'admin' }),
        staff.client.call(api.users.sendResetLink, admin),
        staff.client.call(api.users.resetMfa, admin),
        call(api.users.setRole, { ...admin, role: 'staff' }),
        call(api.users.deleteStaff, admin),
      ].map(refusalOf),
    );
    expect(refusals.map(({ status }) => status)).toEqual([403, 403, 403, 409, 409]);
  });

  test("only admins delete another staff member's key", async () => {
    const { id: keyId } = await call(api.ssh.addKey, { sshkey: randomPublicKey() });
    expect(await refusalOf(staff.client.call(api.ssh.deleteKey, { keyId }))).toMatchObject({
      status: 403,
    });
  });
});

describe('an alert', () => {
  const look = () => watchCloud(server.services, new AbortController().signal);
  const mentions = async (text) =>
    (await mailsTo(server, ADMIN.email)).filter(({ body }) => body.includes(text)).length;
  const posts = (text) =>
    hook.received.filter(({ body, status }) => status === 200 && body.includes(text));

  test('goes out once by mail and webhook, is acknowledged with a note, and ends with its cause', async () => {
    const person = await newcomer(server, { mobile: '+4791234567' });
    await call(api.users.skipPhone, { userId: person.user.user_id });
    await person.client.call(api.signup.setAccountType, {
      accountType: 'personal',
      currency: 'USD',
    });
    hook.status = 500;
    await look();
    hook.status = 200;
    for (const wait of [0, MINUTE, HOUR]) {
      server.advanceClock(wait);
      await look();
    }
    expect([await mentions(person.email), posts(person.email).length]).toEqual([1, 1]);
    const [{ id: alertId, kind }] = await rowsOf(api.alerts.list, { q: person.email });
    await staff.client.call(api.alerts.acknowledge, { alertId, note: 'Calling them' });
    const states = () =>
      Promise.all(
        ['open', 'new', 'resolved'].map((state) =>
          rowsOf(api.alerts.list, { q: person.email, state }),
        ),
      );
    const seen = [{ kind, note: 'Calling them', acknowledgedBy: staff.email }];
    expect([kind, await states()]).toMatchObject(['account_waiting', [seen, [], []]]);
    await call(api.users.verify, { userId: person.user.user_id });
    expect(await states()).toMatchObject([[], [], seen]);
  });

  test('that comes and goes is sent once, and again after a calm hour', async () => {
    const report = async (storageFree) => {
      const facts = JSON.stringify({ facts: { storage: 10240, storageFree }, downSites: [] });
      await server.services.db.updateTable('servers').set({ facts }).execute();
      await look();
    };
    onTestFinished(() => server.services.db.updateTable('servers').set({ facts: null }).execute());
    for (const free of [1000, 1024, 900, 5000]) await report(free);
    expect(await mentions('Low disk')).toBe(1);
    server.advanceClock(HOUR + MINUTE);
    for (const free of [5000, 512]) await report(free);
    expect([await mentions('Low disk'), await mentions('0.50 GB of 10.00 GB is free')]).toEqual([
      2, 1,
    ]);
  });

  test("of a failed job keeps the customer's text from acting in a chat or a terminal", async () => {
    const { jobId } = await createBolt(await createUser(server), {
      name: '<!channel> @all',
      wordpress: true,
    });
    const failure = {
      status: 'failed',
      error: '\u001b[2JIt broke',
      finished_at: timestamp(server.services),
    };
    await server.services.db.updateTable('jobs').set(failure).where('id', '=', jobId).execute();
    await look();
    expect(JSON.parse(posts('It broke')[0].body).text).toMatch(
      /^Failed job: .*&lt;!channel&gt; @\u200ball: It broke$/m,
    );
    expect((await call(api.cloud.overview)).alerts.job_failed).toBe(1);
  });
});

describe('servers', () => {
  test('are listed by tab, and their flags decide where a Bolt may go', async () => {
    const [owner, stranger] = [await createUser(server), await createUser(server)];
    const own = await call(api.servers.create, { hostname: 'Own.Example.com.', dedicated: true });
    await call(api.servers.create, { hostname: 'old.example.com', hidden: true });
    const names = async (tab) => (await rowsOf(api.servers.list, { tab })).map(({ id }) => id);
    expect(await Promise.all(['shared', 'dedicated', 'empty', 'hidden'].map(names))).toEqual([
      [1],
      [2],
      [2],
      [3],
    ]);

    const onOwn = (person, more) =>
      createBolt(person, { serverId: own.id, plan: 'enterprise', site: false, ...more });
    expect(await refusalOf(onOwn(owner))).toMatchObject({ status: 422 });
    await onOwn(staff, { customerId: owner.user.account_id });
    expect((await onOwn(owner)).bolt).toMatchObject({ dedicated: true, serverId: own.id });
    expect(await refusalOf(onOwn(staff, { customerId: stranger.user.account_id }))).toMatchObject({
      message: 'This server is dedicated to another customer.',
    });
    const dedicated = async ({ client }) =>
      (await client.call(api.servers.dedicated, {})).rows.map(({ hostname }) => hostname);
    expect([await dedicated(owner), await dedicated(stranger)]).toEqual([['own.example.com'], []]);
    expect(await refusalOf(call(api.cloud.rebuild, { serverId: own.id }))).toMatchObject({
      message: 'This server has never been ready, so there is no config to rebuild.',
    });
    expect(await refusalOf(call(api.servers.delete, { serverId: own.id }))).toMatchObject({
      status: 409,
    });
  });

  test('that are legacy let a customer choose the cache mode `none`, which is called CDN there', async () => {
    const owner = await createUser(server);
    const input = { siteId: (await createBolt(owner)).site.id, cacheMode: 'none' };
    const choose = () => owner.client.call(api.sites.update, input);
    expect(await refusalOf(choose())).toMatchObject({ status: 403 });
    await call(api.servers.update, { serverId: 1, isLegacy: true });
    onTestFinished(() => call(api.servers.update, { serverId: 1, isLegacy: false }));
    const [{ choices }] = fieldsToAsk(setCacheMode, {}, false, await choose());
    expect(choices[0]).toMatchObject({ value: 'none', label: 'CDN' });
  });

  test('that are not public take only what staff put there, and `check-nextgen` follows the legacy flag', async () => {
    const person = await createUser(server);
    const set = (flags) => call(api.servers.update, { serverId: 1, ...flags });
    const check = async () => {
      const body = { data: { attributes: { location: 'local' } } };
      return (
        await server.request('POST', 'locations/check-nextgen', { token: person.token, body })
      ).body.data;
    };
    onTestFinished(() => set({ isPublic: true, isLegacy: false }));
    expect([await check(), await set({ isLegacy: true }).then(check)]).toEqual([
      { isLegacy: false },
      { isLegacy: true },
    ]);
    await set({ isPublic: false });
    expect(await refusalOf(createBolt(person))).toMatchObject({
      message: 'No shared server takes new Bolts now.',
    });
    expect((await createBolt(staff)).site.isLegacy).toBe(true);
    expect(await refusalOf(set({ dedicated: true }))).toMatchObject({
      message: expect.stringMatching(/Bolts of \d+ customers/),
    });
  });
});

test('a block of everyone needs `confirmed`, and a search finds the range that holds an address', async () => {
  for (const [op, input] of [
    [api.blocks.blockIp, { ipAddress: '::/0' }],
    [api.blocks.blockAgent, { userAgent: 'Mozilla' }],
  ])
    expect(await refusalOf(call(op, input))).toMatchObject({ status: 422 });
  await call(api.blocks.blockIp, { ipAddress: '198.51.100.9/25' });
  expect(await refusalOf(call(api.blocks.blockIp, { ipAddress: '198.51.100.0/25' }))).toMatchObject(
    {
      message: '198.51.100.0/25 is blocked already.',
    },
  );
  const found = (q) => rowsOf(api.blocks.listIps, { q });
  expect([await found('198.51.100.127'), await found('198.51.100.128')]).toMatchObject([
    [{ by: ADMIN.email }],
    [],
  ]);
});

test('a lookup finds the Bolt and customer by a database, its user, a domain or an internal name', async () => {
  const person = await createUser(server);
  const { bolt, site } = await createBolt(person, { name: 'finder' });
  const { dbName } = await call(api.databases.create, {
    boltId: bolt.id,
    name: 'ledger',
    siteId: site.id,
  });
  await call(api.domains.create, { siteId: site.id, name: 'bücher.example.com' });
  const match = {
    id: bolt.id,
    email: person.email,
    databases: [dbName],
    sites: [site.internalName],
  };
  for (const q of [
    dbName,
    'LEDGER',
    `'${dbName}'@'localhost'`,
    'https://Bücher.example.com/a',
    site.internalName,
    site.webRoot,
  ])
    expect(await rowsOf(api.cloud.lookup, { q }), q).toMatchObject([match]);
  for (const q of ['', '%']) expect(await rowsOf(api.cloud.lookup, { q })).toEqual([]);
  expect(await rowsOf(api.cloud.accounts, { q: person.email })).toMatchObject([
    { boltCount: 1, siteCount: 1 },
  ]);
});

test('a lookup puts the exact name before older ones that only hold it', async () => {
  const found = [];
  for (const name of ['myexact.example.com', 'exact.example.com']) {
    const { site } = await createBolt(staff);
    await call(api.domains.create, { siteId: site.id, name });
    found.unshift({ id: site.boltId });
  }
  expect(await rowsOf(api.cloud.lookup, { q: 'exact.example.com' })).toMatchObject(found);
});

test('a list has its order and its total on every page, and beyond the last', async () => {
  for (const name of ['paged-c', 'paged-a', 'paged-b']) await createBolt(staff, { name });
  const pageAt = async (page) => {
    const { rows, meta } = await call(api.sites.list, { q: 'paged-', perPage: 2, page });
    return [meta.total, ...rows.map(({ title }) => title)];
  };
  expect(await Promise.all([1, 2, 3].map(pageAt))).toEqual([
    [3, 'paged-a', 'paged-b'],
    [3, 'paged-c'],
    [3],
  ]);
});

test("dynamic requests are summed by Bolt and month, against the plan and the sites' add-ons", async () => {
  const [{ site: quiet }, { site: busy }] = [await createBolt(staff), await createBolt(staff)];
  await call(api.addons.add, { siteId: busy.id, addon: 'requests' });
  const counts = {
    [`${quiet.id} 2026-03-01T00`]: { dynamic: 5 },
    [`${busy.id} 2026-03-01T00`]: { dynamic: 4 },
    [`${busy.id} 2026-03-31T23`]: { dynamic: 3 },
    [`${busy.id} 2026-04-01T00`]: { dynamic: 100 },
  };
  await recordFigures(server.services, 1, {
    key: randomUUID(),
    counts,
    cdnBytes: {},
    files: {},
    databases: {},
  });
  expect(await rowsOf(api.cloud.dynamicRequests, { month: '2026-03', perPage: 2 })).toMatchObject([
    { id: busy.boltId, dynamicRequests: 7, allowance: 1_100_000 },
    { id: quiet.boltId, dynamicRequests: 5, allowance: 100_000 },
  ]);
});

test('the audit log forgets an entry after `auditDays`, unless that is 0', async () => {
  const { site } = await createBolt(staff);
  const { db, settings } = server.services;
  for (const [state, days] of [
    ['staging', 731],
    ['development', 729],
  ]) {
    await call(api.sites.update, { siteId: site.id, state });
    const [{ id }] = await rowsOf(api.audit.list, { siteId: site.id });
    const created_at = timestamp(server.services, -days * 24 * HOUR);
    await db.updateTable('audit_entries').set({ created_at }).where('id', '=', id).execute();
  }
  const left = async (auditDays) => {
    await keepHouse({ ...server.services, settings: { ...settings, auditDays } });
    return (await rowsOf(api.audit.list, { siteId: site.id })).map(({ input }) => input.state);
  };
  expect(await left(0)).toEqual(['development', 'staging']);
  expect(await left(settings.auditDays)).toEqual(['development']);
});

test('the audit log is narrowed by site, result and day', async () => {
  const { site } = await createBolt(staff);
  await call(api.sites.update, { siteId: site.id, state: 'staging' });
  await refusalOf(call(api.sites.update, { siteId: site.id, title: 'x' }));
  const today = (await rowsOf(api.audit.list))[0].at.slice(0, 10);
  const statuses = async (more) =>
    (await rowsOf(api.audit.list, { siteId: site.id, ...more })).map(({ status }) => status);
  expect([
    await statuses({ until: today }),
    await statuses({ result: 'done' }),
    await statuses({ since: '2999-01-01' }),
  ]).toEqual([[422, 200], [200], []]);
});

test("the audit log of a customer or a site has what was done to them by a record's own id", async () => {
  const owner = await createUser(server);
  const { id: siteId } = (await createBolt(owner)).site;
  const cronjob = { siteId, schedule: '0 0 1 1 *', command: 'true' };
  const { id: cronjobId } = await owner.client.call(api.cronjobs.create, cronjob);
  await staff.client.call(api.cronjobs.delete, { cronjobId });
  for (const filter of [{ siteId }, { customerId: owner.user.account_id }])
    expect(await rowsOf(api.audit.list, { ...filter, operation: 'cronjobs' })).toMatchObject([
      { operation: 'cronjobs.delete', actor: staff.email },
      { operation: 'cronjobs.create' },
    ]);
});
