import assert from 'node:assert/strict';
import { join } from 'node:path';
import { api } from '../../src/core/api/registry.ts';
import { serverSettingsOf } from '../../src/platform/parts.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { watchCloud } from '../../src/server/alerts/scan.ts';
import { attendDeletions } from '../../src/server/bolts/archive.ts';
import { attendCdn } from '../../src/server/cdn/attend.ts';
import { attendCertificates } from '../../src/server/certificates/renewal.ts';
import { reconcile } from '../../src/server/desired/reconciler.ts';
import { keepHouse } from '../../src/server/housekeeping.ts';
import { startServer } from '../../src/server/server.ts';
import { timestamp } from '../../src/server/services.ts';
import { ADMIN, createUser, signIn } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { hardLockdown } from './lockdown.ts';
import { namesOf } from './names.ts';
import { BASE, seedCloud } from './seed.ts';
import { median, medianTime, result, timeOf } from './timing.ts';

const ROUNDS = 5;
const QUICK = 250;
/** For what happens once an hour at most, or must read each of a million audit entries. */
const SLOW = 1500;
const SOME = BASE + 77;
const { brand, stem, domain } = namesOf(SOME - BASE);

/** Each list, a text that few of its rows hold, and its filters. */
const LISTS = [
  [api.users.listCustomers, brand, { show: 'waiting' }, { show: 'locked' }],
  [api.cloud.accounts, brand],
  [api.bolts.list, brand, { serverId: SOME }, { customerId: SOME }],
  [api.bolts.archive, '42'],
  [api.cloud.dynamicRequests, brand],
  [api.sites.list, brand, { show: 'disabled' }, { name: `${stem}-${SOME}` }],
  [api.domains.list, brand, { customerId: SOME }],
  [api.databases.list, '4242', { serverId: SOME }],
  [api.cronjobs.list, '4242', { serverId: SOME }],
  [
    api.certificates.list,
    brand,
    ...['orders', 'pending', 'failed', 'expiring'].map((show) => ({ show })),
  ],
  [api.ssh.listGrants, brand, { type: 'staff' }],
  [api.servers.list, '42', { tab: 'empty' }],
  [api.lockdowns.list, 'yoga'],
  [api.blocks.listIps, '2001:db8::42'],
  [api.alerts.list, '42'],
  [api.jobs.list, '4242', { status: 'failed' }, { kind: 'rebuild-config' }],
  [api.mail.list, '4242', { status: 'failed' }],
  [api.cdn.edgeLog, '4242'],
  [
    api.audit.list,
    'person4242',
    ...[{ result: 'refused' }, { actor: 'person4242' }, { operation: 'lockdowns' }],
    ...[{ customerId: SOME }, { siteId: SOME }, { since: new Date().toISOString().slice(0, 10) }],
  ],
];

const READS = [
  [api.cloud.overview, {}],
  [api.cloud.shield, {}],
  [api.standings.list, {}],
  [api.cloud.lookup, { q: `wp_db${SOME}` }],
  [api.cloud.lookup, { q: domain }],
  [api.search.everywhere, { q: brand }],
  [api.bolts.show, { boltId: SOME }],
];

const OWN_LISTS = [api.bolts, api.sites, api.domains, api.databases].map(({ list }) => [list, {}]);

const LOOPS = { reconcile, watchCloud, attendCertificates, attendCdn, attendDeletions, keepHouse };

async function listReads(client) {
  const reads = [];
  for (const [op, q, ...filters] of LISTS) {
    const { last_page: page } = (await client.call(op, {})).meta;
    const sorts = op.input.shape.sort ? [{ sort: 'date', direction: 'desc' }] : [];
    reads.push(...[{}, { q }, ...sorts, { page }, ...filters].map((input) => [op, input]));
  }
  return reads;
}

async function timeReads({ client }, reads, who = '') {
  const results = [];
  for (const [op, input] of reads) {
    const ms = await medianTime(ROUNDS, () => client.call(op, input));
    const target = op === api.audit.list && (input.q || input.actor) ? SLOW : QUICK;
    results.push(result(`${who}${op.id} ${new URLSearchParams(input)}`, ms, target));
  }
  return results;
}

async function member(platform, { services }) {
  const person = await createUser(platform);
  const membership = { bolt_id: SOME, user_id: person.user.user_id, role: 'developer' };
  await services.db
    .insertInto('bolt_members')
    .values({ ...membership, created_at: timestamp(services) })
    .execute();
  return person;
}

async function timeLoops(services) {
  const results = [];
  for (const [name, round] of Object.entries(LOOPS)) {
    const ms = await medianTime(ROUNDS, () => round(services, new AbortController().signal));
    results.push(result(`a round of ${name}`, ms, round === keepHouse ? SLOW : QUICK));
  }
  return results;
}

/** The server runs in this process, so that its loops can be timed. The agent is the built one. */
export async function largeCloud() {
  const platform = new Platform();
  const errors = [];
  let server;
  const start = async () => {
    const settings = serverSettingsOf(loadSettings({ data: platform.data }, platform.env), 'key');
    server = await startServer({
      settings: { ...settings, database: join(platform.folder, 'large.db') },
      web: new Map(),
      log: { debug() {}, info() {}, error: (...failure) => errors.push(failure) },
    });
  };
  try {
    await platform.launch('agent');
    await start();
    await seedCloud(server.services);
    const starts = [];
    for (let round = 0; round < ROUNDS; round++) {
      await server.stop();
      starts.push(await timeOf(start));
    }
    Object.assign(platform, { url: server.url, admin: await signIn(server.url, ADMIN) });
    const results = [
      result("the server's start", median(starts), SLOW),
      ...(await timeLoops(server.services)),
      ...(await timeReads(platform.admin, [...(await listReads(platform.admin.client)), ...READS])),
      ...(await timeReads(await member(platform, server), OWN_LISTS, "a customer's ")),
      ...(await hardLockdown(platform)),
    ];
    assert.deepEqual(errors, []);
    return results;
  } finally {
    await server?.stop();
    await platform.remove();
  }
}
