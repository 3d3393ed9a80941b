import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { protectionText } from '../../src/core/rules/vulnerabilities.ts';
import { scanAlerts } from '../../src/server/alerts/scan.ts';
import { attendFeed } from '../../src/server/vulnerabilities/feed-import.ts';
import { OPEN_VULNERABILITIES, TOP_CVSS_SCORE } from '../../src/server/vulnerabilities/queries.ts';
import { releasesOf } from '../../src/server/vulnerabilities/releases.ts';
import { matchInventories, orderUpdates } from '../../src/server/vulnerabilities/schedule.ts';
import { protectionStatus } from '../../src/server/vulnerabilities/status.ts';
import { mailsTo } from '../support/accounts.ts';
import { createBolt, useApiServer, whileHosting } from '../support/api-server.ts';
import { advisory, CREDIT, feedOf } from '../support/feeds.ts';
import { component, storeInventory } from '../support/inventories.ts';
import { createUser } from '../support/people.ts';
import { giveAddons } from '../support/security.ts';
import { asAdmin } from '../support/staff.ts';
import { wordpressOrg } from '../support/wordpress-org.ts';

const KEY = 'a-key-to-test-with';
const server = useApiServer({ PANEL_ALERT_SECONDS: '3600' });
const staff = asAdmin(server);
const { signal } = new AbortController();

let answer;
let requests = 0;
const host = createServer((request, response) => {
  requests++;
  return request.headers.authorization === `Bearer ${KEY}`
    ? answer(response)
    : response.writeHead(401).end();
});
afterAll(() => host.close().closeAllConnections());

const RECORDS = [
  advisory('forms', '2.0', { score: 9.8 }),
  advisory('forms', '1.5', { score: 4.3, id: 'older' }),
  advisory('gallery', undefined, {
    cvss: null,
    references: ['javascript:alert(1)'],
    title: 'A \u001b[2Jtitle\u0000',
  }),
  advisory('forms', undefined, { informational: true, id: 'note' }),
  advisory('forms', '9', { type: 'theme', id: 'of-a-theme' }),
  advisory('wordpress', '6.1.2', { type: 'core', from: '6.1' }),
];

let owner, site, source;
const call = (op, input) => owner.client.call(op, { siteId: site.id, ...input });
const status = () => call(api.vulnerabilities.status);
const open = async () => (await call(api.vulnerabilities.list)).rows;

async function refresh(body, input = {}) {
  answer = typeof body === 'function' ? body : (response) => response.end(body);
  await staff(api.vulnerabilities.refreshFeed, input);
  const shown = () => staff(api.vulnerabilities.feed, {});
  await expect
    .poll(() => attendFeed(server.services, signal).then(shown), { timeout: 20_000 })
    .toMatchObject({ isRefreshing: false });
  await matchInventories(server.services, signal);
  return shown();
}

async function alerts() {
  await scanAlerts(server.services, ['vulnerability_feed']);
  return (await staff(api.alerts.list, {})).rows.map(({ text }) => text);
}

function summed() {
  const columns = [OPEN_VULNERABILITIES.as('open'), TOP_CVSS_SCORE.as('top')];
  return server.services.db
    .selectFrom('sites')
    .select(columns)
    .where('id', '=', site.id)
    .executeTakeFirst();
}

beforeAll(async () => {
  await once(host.listen(0, '127.0.0.1'), 'listening');
  source = { url: `http://127.0.0.1:${host.address().port}/feed?secret=1`, key: KEY, hours: 6 };
  owner = await createUser(server);
  ({ site } = await createBolt(owner));
});

describe('with no feed set up', () => {
  it('says so, claims nothing and fetches nothing', async () => {
    expect([(await status()).state, await alerts()]).toEqual(['off', []]);
    await expect(call(api.vulnerabilities.check)).rejects.toThrow(
      'Vulnerability protection is off',
    );
    await giveAddons(owner.client, site, 'vulnerabilities');
    await storeInventory(server, site, [
      component('core', 'wordpress', '6.1.2'),
      component('plugin', 'Forms', '1.9'),
      component('mu-plugin', 'gallery', '3'),
    ]);
    expect(await status()).toMatchObject({ state: 'no_feed', open: null, checkedAt: null });
    expect(protectionText(await status(), 0)).toMatch(/^No vulnerability feed is set up/);
    expect((await call(api.vulnerabilities.components)).rows.map((row) => row.open)).toEqual([
      null,
      null,
      null,
    ]);
    expect(await summed()).toEqual({ open: null, top: null });
    await expect(call(api.vulnerabilities.update)).rejects.toThrow(
      'No vulnerability feed is set up',
    );
    await expect(staff(api.vulnerabilities.refreshFeed, {})).rejects.toThrow(
      'Set vulnerabilityFeed',
    );
    expect([await alerts(), requests]).toEqual([[expect.stringContaining('no feed is set up')], 0]);
  });
});

describe('a feed', () => {
  it('that has never been read is no clean bill', async () => {
    server.services.settings.feedSource = { ...source, key: 'another' };
    expect(await refresh('')).toMatchObject({
      state: 'missing',
      problem: expect.stringContaining('vulnerabilityFeedKey'),
    });
    expect(protectionText(await status(), 0)).toBe(
      'The vulnerability feed cannot be read, so nothing is checked.',
    );
  });

  it('is matched with the stored inventory, with no agent', async () => {
    server.services.settings.feedSource = source;
    expect(await refresh(`\uFEFF${feedOf(RECORDS)}`)).toMatchObject({
      state: 'current',
      records: 6,
      problem: null,
      source: new URL(source.url).host,
    });
    expect(await open()).toMatchObject([
      {
        name: 'Forms',
        version: '1.9',
        cvssScore: 9.8,
        affectedIn: '< 2.0',
        fixedIn: '2.0',
        obstacle: null,
        link: 'https://feed.example.com/id/forms-2.0',
        credits: [{ notice: CREDIT.notice, licenseUrl: CREDIT.license_url }],
      },
      {
        title: 'A title',
        cvssScore: null,
        fixedIn: null,
        link: null,
        obstacle: expect.stringContaining('must-use'),
      },
    ]);
    expect(await status()).toMatchObject({ state: 'vulnerable', open: 2, topScore: 9.8 });
    expect(await summed()).toEqual({ open: 2, top: 9.8 });
    expect(await alerts()).toEqual([]);
  });

  it('is listed for those who may read the site, and for nobody else', async () => {
    const { client } = await createUser(server);
    for (const op of [api.vulnerabilities.list, api.vulnerabilities.sites]) {
      expect((await client.call(op, {})).rows).toEqual([]);
      expect((await call(op)).rows[0]).toMatchObject({ siteTitle: site.title });
    }
    const [{ id }] = await open();
    const own = await createBolt({ client });
    await expect(
      client.call(api.vulnerabilities.show, { siteId: own.site.id, vulnerabilityId: id }),
    ).rejects.toMatchObject({ status: 404 });
  });

  it('mails what is new once, with the link and the credit', async () => {
    await refresh(feedOf([...RECORDS, advisory('elsewhere', '1')]));
    const mails = (await mailsTo(server, owner.email)).filter(({ subject }) =>
      subject.includes('vulnerabilit'),
    );
    expect(mails).toMatchObject([{ subject: `${site.title} has 2 new vulnerabilities` }]);
    for (const part of ['9.8 critical', 'https://feed.example.com/id/forms-2.0', CREDIT.license])
      expect(mails[0].body).toContain(part);
  });

  const whole = feedOf(RECORDS);
  it.each([
    ['missing', (response) => response.writeHead(404).end(), 'It answered 404.'],
    ['empty', '', 'It is empty.'],
    ['without records', '{}', 'It holds no records.'],
    ['truncated', whole.slice(0, -1), 'It is cut off after'],
    [
      'broken off',
      (response) =>
        response.writeHead(200, { 'content-length': 1e6 }).write(whole, () => response.destroy()),
      'cut off',
    ],
    ['a web page', '<html>Sign in</html>', 'It is not valid JSON'],
    ['followed by rubbish', `${whole}]`, 'It is not valid JSON'],
    [
      'in another format',
      '{"errors": [{"status": 410}]}',
      '1 of its 1 record cannot be understood.',
    ],
    ['one endless record', `{"a": "${'a'.repeat(5e6)}`, 'a record of more than 4 MB'],
    ['much smaller', feedOf([advisory('other', '1')]), 'It has 1 record, and the last had 7.'],
  ])('that is %s leaves the last good one, and says so', async (_name, body, problem) => {
    expect(await refresh(body)).toMatchObject({
      state: 'current',
      records: 7,
      problem: expect.stringContaining(problem),
    });
    expect(await open()).toHaveLength(2);
    expect(protectionText(await status(), Date.now())).toContain('this is the last good one');
    expect(await alerts()).toEqual([expect.stringContaining(problem)]);
  });

  it('is not asked again at once after a failure', async () => {
    const before = requests;
    await attendFeed(server.services, signal);
    expect(requests).toBe(before);
  });

  it('may shrink if staff say so, and what it has dropped becomes history', async () => {
    expect(await refresh(feedOf([advisory('other', '1')]), { acceptSmaller: true })).toMatchObject({
      records: 1,
      problem: null,
    });
    expect(await status()).toMatchObject({ state: 'none_known', open: 0 });
    expect((await call(api.vulnerabilities.history)).rows).toMatchObject([
      { resolution: 'withdrawn', credits: [{ notice: CREDIT.notice }] },
      { resolution: 'withdrawn' },
    ]);
    await expect
      .poll(() => server.services.db.selectFrom('advisories').select('component').execute())
      .toEqual([{ component: 'plugin:other' }]);
  });

  it('that is old shows no site as free of vulnerabilities', async () => {
    const later = { ...server.services, clock: { now: () => Date.now() + 4 * DAY } };
    expect(await protectionStatus(later, site.id)).toMatchObject({
      state: 'stale',
      feed: { state: 'stale' },
    });
  });

  it('skips a few odd records among many', async () => {
    const many = Array.from({ length: 450 }, (_, at) => advisory(`plugin-${at}`, '1'));
    expect(await refresh(feedOf([...many, ...RECORDS, { id: 'odd', software: 1 }]))).toMatchObject({
      records: 456,
      skipped: 1,
    });
    expect(await open()).toHaveLength(2);
  });
});

it('asks wordpress.org for no update while `wordpressOffline` is set', async () => {
  const settings = { wordpressApi: 'https://api.wordpress.org', wordpressOffline: true };
  // With this signal no request could leave in any case.
  await expect(releasesOf({ settings }, { type: 'core' }, AbortSignal.abort())).rejects.toThrow(
    'wordpressOffline',
  );
});

it('updates one site of a server at a time unasked', async () => {
  const releases = await wordpressOrg('6.1.2', '');
  releases.publish('plugin', 'forms', '2.0', '');
  const ids = [];
  for (const other of [await createBolt(server.admin), await createBolt(server.admin)]) {
    await giveAddons(server.admin.client, other.site, 'vulnerabilities');
    await storeInventory(server, other.site, [component('plugin', 'forms', '1.9')]);
    ids.push(other.site.id);
  }
  await whileHosting(server, async ({ db, ...services }) => {
    const settings = { ...services.settings, wordpressApi: releases.url, wordpressOffline: false };
    const inventories = db.updateTable('site_inventories').where('site_id', 'in', ids);
    await inventories.set({ auto_update: 1, update_due_at: '2000', php_version: '8.2' }).execute();
    const ordered = async () => {
      await orderUpdates({ ...services, db, settings }, signal);
      return (await db.selectFrom('jobs').select('id').where('site_id', 'in', ids).execute())
        .length;
    };
    expect([await ordered(), await ordered()]).toEqual([1, 1]);
    await db.updateTable('jobs').set({ status: 'completed' }).execute();
    expect(await ordered()).toBe(2);
  });
  for (const siteId of ids) await storeInventory(server, { id: siteId }, []);
});

describe('an inventory', () => {
  it('closes no finding in a folder that it could not read', async () => {
    const unread = { unread: ['wp-content/plugins'], gaps: ['wp-content/plugins cannot be read.'] };
    await storeInventory(server, site, [component('core', 'wordpress', '6.1.2')], unread);
    expect(await open()).toMatchObject([{ name: 'Forms' }]);
    expect((await call(api.vulnerabilities.history)).rows[0]).toMatchObject({
      name: 'gallery',
      resolution: 'removed',
    });
  });

  it('is only partly checked where a version is missing', async () => {
    await storeInventory(server, site, [component('plugin', 'Forms', '')]);
    expect(await status()).toMatchObject({
      state: 'incomplete',
      gaps: [expect.stringContaining('Forms states no version')],
    });
    await storeInventory(server, site, []);
    expect(await status()).toMatchObject({ state: 'no_wordpress', open: null });
  });
});

describe('a feed file', () => {
  it('that is missing, or a folder, leaves the last good feed too', async () => {
    for (const [file, problem] of [
      [`${server.folder}/none.json`, 'The file does not exist.'],
      [server.folder, 'It is not a file.'],
    ]) {
      server.services.settings.feedSource = { file };
      expect(await refresh('')).toMatchObject({ problem, records: 456 });
    }
  });
});
