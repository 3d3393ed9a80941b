import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY, HOUR } from '../../src/core/rules/dates.ts';
import { ATTACK_REQUESTS, firewallVerdict } from '../../src/core/rules/standings.ts';
import { timestamp } from '../../src/server/services.ts';
import { waitUntil } from '../../src/system/waiting.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { advisory, feedOf } from '../support/feeds.ts';
import { storeFlagged } from '../support/firewall.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { component, storeInventory } from '../support/inventories.ts';
import { recordMalware } from '../support/malware.ts';
import { createUser } from '../support/people.ts';
import { giveAddons } from '../support/security.ts';
import { asAdmin } from '../support/staff.ts';

const folder = scratchFolder();
const feed = join(folder, 'feed.json');
writeFileSync(
  feed,
  feedOf([advisory('forms', '2', { score: 9.8 }), advisory('gallery', '2', { score: 4.3 })]),
);
afterAll(() => removeFolder(folder));

const server = useApiServer({
  PANEL_VULNERABILITY_FEED: feed,
  PANEL_BILLING: 'off',
  PANEL_ALERT_SECONDS: '3600',
});
const staff = asAdmin(server);
const sites = {};
let owner;

const listed = async (input = {}) =>
  (await staff(api.standings.list, input)).rows.map(({ id, concern }) => [
    Object.keys(sites).find((name) => sites[name].id === id),
    concern,
  ]);

beforeAll(async () => {
  const { services } = server;
  owner = await createUser(server);
  for (const name of [
    'scanned',
    'plain',
    'waiting',
    'probed',
    'attacked',
    'mild',
    'grave',
    'infected',
  ])
    ({ site: sites[name] } = await createBolt(name === 'mild' ? owner : server.admin));
  const give = (name, addon) => giveAddons(server.admin.client, sites[name], addon);
  await waitUntil(
    async () => (await staff(api.vulnerabilities.feed, {})).state === 'current',
    60_000,
  );

  for (const [name, slug] of Object.entries({
    mild: 'gallery',
    grave: 'forms',
    infected: 'gallery',
  })) {
    await give(name, 'vulnerabilities');
    await storeInventory(server, sites[name], [
      component('core', 'wordpress', '6.1'),
      component('plugin', slug, '1'),
    ]);
  }
  for (const [name, count] of Object.entries({
    probed: ATTACK_REQUESTS - 1,
    attacked: ATTACK_REQUESTS,
  })) {
    await give(name, 'firewall');
    await storeFlagged(server, sites[name], sites[name].hostname, Array(count).fill({}));
  }
  await recordMalware(server, server.admin, sites.infected);
  for (const name of ['waiting', 'scanned']) await give(name, 'malware');
  await server.admin.client.call(api.malware.configure, {
    siteId: sites.scanned.id,
    schedule: 'weekly',
  });
  await services.db
    .updateTable('malware_sites')
    .set({ scanned_at: timestamp(services) })
    .where('site_id', '=', sites.scanned.id)
    .execute();
});

it('lists all sites for staff, worst first', async () => {
  expect(await listed()).toEqual([
    ['infected', 'infected'],
    ['grave', 'vulnerable'],
    ['mild', 'vulnerable'],
    ['attacked', 'attacked'],
    ['waiting', 'unscanned'],
    ['plain', 'unscanned'],
    ['probed', 'unscanned'],
    ['scanned', null],
  ]);
});

it('gives the same order a site at a time, with the whole total', async () => {
  const pages = [];
  for (let page = 1; page <= 8; page++) pages.push(...(await listed({ page, perPage: 1 })));
  expect(pages).toEqual(await listed());
  expect((await staff(api.standings.list, { perPage: 1 })).meta.total).toBe(8);
});

it('finds a site by each of its concerns, and by its name', async () => {
  expect((await listed({ show: 'vulnerable' })).map(([name]) => name)).toEqual([
    'infected',
    'grave',
    'mild',
  ]);
  expect(await listed({ q: sites.plain.hostname })).toEqual([['plain', 'unscanned']]);
});

it('shows a customer their own sites alone, and calls no check clean that did not run', async () => {
  expect((await owner.client.call(api.standings.list, {})).rows).toMatchObject([
    {
      id: sites.mild.id,
      malware: { state: 'off' },
      firewall: { state: 'off' },
      vulnerabilities: { open: 1, topScore: 4.3 },
    },
  ]);
  // No agent runs here, so nothing confirms the firewall.
  expect(await staff(api.standings.show, { siteId: sites.attacked.id })).toMatchObject({
    isApplied: false,
    firewall: { state: 'unconfirmed', flagged: ATTACK_REQUESTS },
    vulnerabilities: { state: 'off', open: null },
  });
});

it('lets an attack and a scan grow old', async () => {
  server.advanceClock(2 * HOUR);
  expect(await listed({ show: 'attacked' })).toEqual([]);
  server.advanceClock(8 * DAY);
  expect(await listed({ show: 'unscanned' })).toContainEqual(['scanned', 'unscanned']);
});

it.each([
  [['off', 'off'], 'off'],
  [['log', 'off'], 'log'],
  [['block', 'off'], 'partly'],
  [['block', 'log'], 'partly'],
  [['block', 'block'], 'block'],
])('calls a firewall whose domains are %j %s', (modes, state) =>
  expect(
    firewallVerdict(
      modes.map((firewallMode) => ({ domain: 'example.com', firewallMode })),
      null,
    ).state,
  ).toBe(state),
);

it("names only the first few of a firewall's many domains", () => {
  const domains = [...'abcde'].map((domain) => ({ domain, firewallMode: 'block' }));
  expect(firewallVerdict(domains, null).summary).toBe('Blocking on a, b, c and 2 more.');
});
