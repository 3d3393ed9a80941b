import { rmSync, writeFileSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { layoutOf } from '../../src/agent/layout.ts';
import {
  liftLockdown,
  lockDownCustomer,
  switchLockdown,
} from '../../src/core/actions/lockdowns.ts';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { runFolderOf } from '../../src/platform/folders.ts';
import { converse } from '../../src/system/sockets.ts';
import { openSession } from '../../src/terminal/session.ts';
import { throughCli, throughTui, throughWeb } from '../parity/drivers.ts';
import { joinBolt } from '../support/accounts.ts';
import { createBolt } from '../support/api-server.ts';
import { button, expectAccessible, heading, logIn, useBrowser } from '../support/browser.ts';
import { run } from '../support/commands.ts';
import { makeCertificate } from '../support/pem.ts';
import { createUser } from '../support/people.ts';
import { recorded } from '../support/processes.ts';
import { makeKey, randomPublicKey, sshClient } from '../support/ssh.ts';
import { asAdmin, refusalOf, useReceiver } from '../support/staff.ts';
import { KEYS, pressUntil, tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';
const platform = usePlatform({
  PANEL_PROBE_SECONDS: '1',
  PANEL_ALERT_SECONDS: '1',
  PANEL_PROXIES: '127.0.9.0/24',
});
const newPage = useBrowser();
const other = useReceiver();
const call = asAdmin(platform);

const hasPhp = ({ id }) =>
  Object.keys(recorded(platform.data)).some((name) => name.startsWith(`php-${id}-`));
const statusOf = async ({ internalUrl }, options) => (await visit(internalUrl, options)).status;

describe('a lockdown', () => {
  let owner, site, neighbour, key, cronjob;

  beforeAll(async () => {
    owner = await createUser(platform, 'customer', 'Locked Shop');
    site = await platform.createSite({ person: owner, wordpress: true });
    neighbour = await platform.createSite({ person: await createUser(platform) });
    key = makeKey(platform.folder);
    for (const { id: siteId } of [site, neighbour])
      await call(api.ssh.addKey, { siteId, sshkey: key.publicKey });
    await call(api.sites.update, { siteId: site.id, cacheMode: 'all' });
    cronjob = await call(api.cronjobs.create, {
      siteId: site.id,
      schedule: '0 0 1 1 *',
      command: 'sleep 300',
    });
  });

  async function shellIn(target) {
    const session = sshClient(target, key).begin('ssh', 'echo in; cat');
    await expect.poll(() => session.output.stdout).toBe('in\n');
    return session;
  }

  const lastRun = async () => (await call(api.cronjobs.history, { cronjobId: cronjob.id })).rows[0];

  async function state() {
    return {
      page: (await visit(`${site.internalUrl}/hello-world/`)).status,
      php: hasPhp(site),
      ssh: await sshClient(site, key).getsIn(),
      panel: (await refusalOf(owner.client.call(api.bolts.list, {}))).code,
      siteKey: (await refusalOf(openSession({ url: platform.url, token: site.apikey }))).code,
    };
  }

  it.each([
    ['TUI', throughTui],
    ['CLI', throughCli],
    ['web', throughWeb],
  ])('is made hard, switched to soft and lifted from the %s', async (_name, drive) => {
    const { customerId } = await call(api.users.show, { userId: owner.user.user_id });
    const perform = async (action, place, list, values) => {
      const [row] = (await call(list, { customerId })).rows;
      await drive({
        platform,
        newPage,
        action,
        person: platform.admin,
        row,
        values,
        place,
        path: webPaths[place],
      });
    };
    const open = { page: 200, php: true, ssh: true, panel: undefined, siteKey: undefined };
    const closed = { ssh: false, panel: 403001, siteKey: 403001 };
    const before = await platform.show(site);
    expect(await state()).toEqual(open);
    expect((await visit(`${site.internalUrl}/hello-world/`)).cache).toBe('HIT');
    const [session, neighbours] = [await shellIn(site), await shellIn(neighbour)];
    await call(api.cronjobs.run, { cronjobId: cronjob.id });

    await perform(lockDownCustomer, 'customers', api.users.listCustomers, {
      lockType: 'hard',
      comment: 'Spam',
    });
    await session.done;
    expect(await state()).toEqual({ page: 503, php: false, ...closed });
    expect(await textAt(site.internalUrl)).toContain('taken offline');
    await expect.poll(lastRun).toMatchObject({ reason: 'Its site was suspended.' });
    expect(await statusOf(neighbour)).toBe(200);
    neighbours.child.stdin.end('still here\n');
    expect((await neighbours.done).stdout).toBe('in\nstill here\n');

    await perform(switchLockdown, 'lockdown', api.lockdowns.list, { lockType: 'soft' });
    expect(await state()).toEqual({ page: 200, php: true, ...closed });

    await perform(liftLockdown, 'lockdown', api.lockdowns.list, {});
    expect(await state()).toEqual(open);
    expect(await platform.show(site)).toEqual(before);
  });

  it("that is soft ends the customer's shell on another's site too, and lifting leaves a disabled site so", async () => {
    const member = await joinBolt(platform, platform.admin, neighbour.boltId);
    const own = await platform.createSite({ person: member });
    const personal = makeKey(platform.folder);
    const { id: sshkey_id } = await member.client.call(api.ssh.addKey, {
      sshkey: personal.publicKey,
    });
    await member.client.call(api.ssh.grant, { siteId: neighbour.id, sshkey_id });
    await call(api.sites.update, { siteId: own.id, enabled: false });
    const client = sshClient(neighbour, personal);
    const session = client.begin('ssh', 'echo in; cat');
    await expect.poll(() => session.output.stdout).toBe('in\n');

    const customerId = member.user.account_id;
    await call(api.lockdowns.create, { customerId, lockType: 'soft' });
    await session.done;
    expect([await client.getsIn(), await sshClient(neighbour, key).getsIn()]).toEqual([
      false,
      true,
    ]);
    await call(api.lockdowns.lift, { customerId });
    expect([await client.getsIn(), await statusOf(own)]).toEqual([true, 503]);
  });

  it('sends the customer to the blocked page, from which signing out works', async () => {
    const person = await createUser(platform);
    await call(api.lockdowns.create, { customerId: person.user.account_id });
    const page = await logIn(await newPage(), platform.url, person);
    await heading(page, 'Your account is blocked');
    await button(page, 'Log out').click();
    await page.waitForURL('**/login');
  });
});

describe('the edge', () => {
  let site;
  beforeAll(async () => void (site = await platform.createSite({ files: { 'a.css': 'a' } })));

  const from = (localAddress) => statusOf(site, { localAddress });
  const claimed = (address) =>
    statusOf(site, { localAddress: '127.0.9.1', headers: { 'cf-connecting-ip': address } });
  const as = (agent) => statusOf(site, { headers: { 'user-agent': agent } });

  it('turns away a blocked address or range, cached or not, and no other, also after a restart', async () => {
    const file = (localAddress) => visit(`${site.internalUrl}/a.css`, { localAddress });
    await file('127.0.1.127');
    await platform.json('staff ip-blocks create 127.0.1.0/25 --reason test');
    await call(api.blocks.blockIp, { ipAddress: '2001:db8:5::/64', serverId: 1 });
    const answers = async () => [
      (await file('127.0.1.127')).status,
      await from('127.0.1.128'),
      await claimed('2001:db8:5:0:ffff:ffff:ffff:ffff'),
      await claimed('2001:db8:5:1::'),
    ];
    expect(await answers()).toEqual([403, 200, 403, 200]);
    const before = recorded(platform.data).haproxy.main.pid;
    await platform.json('staff servers restart 1 haproxy --yes');
    expect(recorded(platform.data).haproxy.main.pid).not.toBe(before);
    expect(await answers()).toEqual([403, 200, 403, 200]);
    await platform.json('staff ip-blocks delete 127.0.1.5/25');
    expect(await answers()).toEqual([200, 200, 403, 200]);
  });

  it('turns away a blocked user agent, whatever signs it holds, and no other', async () => {
    for (const userAgent of ['Greedy Bot/2 (+a;b "c" \\d #e)', 'scan*er'])
      await call(api.blocks.blockAgent, { userAgent });
    const agents = ['x greedy bot/2 (+A;b "c" \\d #e) y', 'SCANNER', 'Greedy Bot/2', 'er scan', ''];
    expect(await Promise.all(agents.map(as))).toEqual([403, 403, 200, 200, 200]);
  });

  it("ends a block on time, and keeps another server's to that one", async () => {
    const { id: serverId } = await call(api.servers.create, { hostname: 'web2.example.com' });
    await call(api.blocks.blockIp, { ipAddress: '127.0.2.1', serverId });
    await call(api.blocks.blockIp, { ipAddress: '127.0.2.2', expiration: 4 });
    expect([await from('127.0.2.1'), await from('127.0.2.2')]).toEqual([200, 403]);
    await expect.poll(() => from('127.0.2.2')).toBe(200);
    expect((await call(api.blocks.listIps, { q: '127.0.2.2' })).rows).toEqual([]);
  });

  it('asks for a typed confirmation before it turns everyone away', async () => {
    const asked = await platform.panel('staff ip-blocks create 0.0.0.0/0');
    expect([asked.code, asked.stderr, await from('127.0.3.1')]).toEqual([
      2,
      expect.stringContaining('--confirm EVERYONE'),
      200,
    ]);
    const tui = await tuiAs(platform, platform.admin);
    await tui.jump('user-agents');
    await tui.press('n', 'Mozilla', ...Array(4).fill(KEYS.enter));
    await tui.sees('This matches ordinary browsers.');
    await tui.press('yes', KEYS.enter);
    await tui.sees('You must confirm by entering EVERYONE.');
    const page = await newPage.as(platform.admin, platform.url + webPaths.createIpBlock);
    await page.getByLabel('IP address').fill('0.0.0.0/0');
    await button(page, 'Block address').click();
    await page.getByLabel('Type "EVERYONE" to confirm').fill('EVERYONE');
    await button(page.getByRole('dialog'), 'Block address').click();
    await heading(page, 'IP blocks');
    expect(await from('127.0.3.1')).toBe(403);
    await call(api.blocks.unblockIp, {
      blockId: (await call(api.blocks.listIps, { name: '0.0.0.0/0' })).rows[0].id,
    });
  });

  it('shows the busiest in `top`, where a key blocks one, and lets no escape code through', async () => {
    const flood = { localAddress: '127.0.4.4', headers: { 'user-agent': 'Flood "1" #2' } };
    for (let count = 0; count < 80; count++) await statusOf(site, flood);
    await as('\u009b31mred');
    const first = async () =>
      (await call(api.cloud.top)).userAgents.find(({ name }) => name.startsWith('Flood'));
    await expect.poll(first).toMatchObject({ name: 'Flood "1" #2', requests: 80, refused: 0 });
    const { stdout } = await platform.panel('staff top');
    expect(stdout).toMatch(new RegExp(`^sites\t${site.title}[^]*^addresses\t127.0.4.4\t80\t`, 'm'));
    expect(stdout).not.toContain('\u009b');
    const tui = await tuiAs(platform, platform.admin);
    await tui.press('5', '\t');
    await tui.sees(/127\.0\.4\.4 +80/);
    await pressUntil(tui, 'j', /› 127\.0\.4\.4/);
    await tui.press('b', ...Array(4).fill(KEYS.enter));
    await tui.sees('127.0.4.4 is blocked on all servers.');
    expect(await from('127.0.4.4')).toBe(403);
  });

  it('passes a site on to its reverse proxy, and stops a loop', async () => {
    const proxy = (reverseProxy) => call(api.sites.update, { siteId: site.id, reverseProxy });
    await proxy(other.url);
    expect(await textAt(`${site.internalUrl}/a.css?b`, { localAddress: '127.0.5.5' })).toBe(
      'from the other machine',
    );
    expect(other.received).toMatchObject([
      {
        url: '/a.css?b',
        headers: { host: new URL(site.internalUrl).host, 'x-forwarded-for': '127.0.5.5' },
      },
    ]);
    await proxy(platform.address('127.0.0.1'));
    expect(await statusOf(site)).toBe(508);
    // No public authority has signed the edge's own certificate.
    await proxy(platform.address('127.0.0.1', 'https'));
    expect(await statusOf(site)).toBe(503);
    await proxy('');
    expect(await textAt(`${site.internalUrl}/a.css`)).toBe('a');
  });
});

describe('a rebuild', () => {
  const MEMORY = '<?php echo ini_get("memory_limit");';
  const layout = () =>
    layoutOf({ dataFolder: platform.data, runFolder: runFolderOf(platform.data) });
  const rebuild = async (flags = '') => (await platform.json(`staff rebuild-config${flags}`)).drift;
  let site, key;

  beforeAll(async () => {
    site = await platform.createSite({ files: { 'index.php': MEMORY } });
    key = makeKey(platform.folder);
    await call(api.ssh.addKey, { siteId: site.id, sshkey: key.publicKey });
  });

  const state = async () => [await textAt(site.internalUrl), await sshClient(site, key).getsIn()];

  it('repairs and reports config that was deleted or damaged', async () => {
    const { siteConfig, siteSpecs, sshConfig, edgeConfig, edgeSockets } = layout();
    expect(await rebuild()).toEqual([]);

    writeFileSync(join(siteConfig, `${site.id}/zz.ini`), 'memory_limit = 77M', { mode: 0o644 });
    rmSync(join(siteSpecs, `${site.id}.json`));
    rmSync(join(sshConfig, 'site-keys', site.internalName));
    writeFileSync(join(edgeConfig, 'haproxy.cfg'), 'nonsense');
    expect(await state()).toEqual(['77M', false]);
    writeFileSync(join(siteConfig, `${site.id}/php.ini`), 'memory_limit = 1M');
    await converse(
      join(edgeSockets, 'admin.sock'),
      `del map ${edgeConfig}/hosts.map ${site.hostname}\n`,
    );
    expect(await statusOf(site)).toBe(404);

    expect((await rebuild(` --site ${site.id}`)).map((line) => line.replace(/^\S+ /, ''))).toEqual([
      `${site.internalName} of the SSH accounts was missing.`,
      'haproxy.cfg of haproxy had been changed.',
      `The edge's hosts.map was wrong for ${site.hostname}.`,
      "The machine's copy of its settings was missing or different.",
      'php.ini of its config had been changed.',
      'zz.ini did not belong to the config.',
    ]);
    expect(await state()).toEqual(['256M', true]);
    expect(await rebuild(' --server 1')).toEqual([]);
  });

  it('brings back the whole folder of generated config', async () => {
    rmSync(dirname(layout().siteConfig), { recursive: true });
    expect((await rebuild()).join('\n')).toMatch(
      /cache\.vcl[^]*nginx\.conf[^]*sshd_config[^]*hosts\.map[^]*fpm\.conf/,
    );
    expect(await state()).toEqual(['256M', true]);
    expect(await rebuild()).toEqual([]);
  });
});

describe('a server', () => {
  it("reports the machine's real facts and its daemons' logs", async () => {
    const { facts } = await platform.json('staff servers show 1');
    expect(facts).toMatchObject({
      threads: cpus().length,
      memory: Math.floor(totalmem() / 2 ** 20),
      stoppedDaemons: [],
    });
    expect((await run('haproxy', ['-v'])).stdout).toContain(`version ${facts.versions.haproxy}`);
    expect(Object.values(facts.versions)).toEqual(
      Array(6).fill(expect.stringMatching(/^\d+\.\d+/)),
    );
    expect((await platform.panel('staff servers logs 1 --daemon mariadb')).stdout).toContain(
      'ready for connections',
    );
  });

  it('that is legacy gives its sites the old web root', async () => {
    const site = await platform.createSite({
      files: { 'index.php': '<?php echo count(glob("/kunder/*/*/public/*"));' },
    });
    expect(await textAt(site.internalUrl)).toBe('0');
    await platform.json('staff servers update 1 --legacy');
    onTestFinished(() => call(api.servers.update, { serverId: 1, isLegacy: false }));
    const { webRoot, isLegacy } = await platform.show(site);
    expect([webRoot, isLegacy]).toEqual([
      site.webRoot.replace('/cust/0', '/kunder').replace('/site/public', '/public'),
      true,
    ]);
    expect([await platform.shell(site, `ls ${webRoot}`), await textAt(site.internalUrl)]).toEqual([
      'index.php\n',
      '1',
    ]);
  });

  it('that is dedicated has its menu item, for its one customer', async () => {
    const [person, { id: serverId }] = [
      await createUser(platform),
      await call(api.servers.create, { hostname: 'own.example.com', dedicated: true }),
    ];
    const sites = [
      (await createBolt(platform.admin, { serverId, customerId: person.user.account_id })).site,
      await platform.createSite({ person }),
    ];
    const shown = [];
    for (const { boltId, id } of sites) {
      const page = await newPage.as(person, platform.url + webPaths.site(boltId, id));
      await page.getByRole('heading', { name: 'Configuration' }).waitFor();
      shown.push(
        await page.getByRole('link', { name: /^(Server|Add-ons|Admin settings)$/ }).allInnerTexts(),
      );
    }
    expect(shown).toEqual([['Server'], []]);
  });
});

it('an add-on raises what PHP really has, until it is turned off', async () => {
  const site = await platform.createSite({
    files: { 'index.php': '<?php echo ini_get("memory_limit");' },
  });
  const { id: addonId } = await call(api.addons.add, { siteId: site.id, addon: 'php-memory' });
  expect(await textAt(site.internalUrl)).toBe('768M');
  await call(api.addons.update, { siteId: site.id, addonId, enabled: false });
  expect(await textAt(site.internalUrl)).toBe('256M');
});

it('support access opens a disabled site, and the customer sees whose it is and why', async () => {
  const [person, staff, key] = [
    await createUser(platform),
    await createUser(platform, 'staff'),
    makeKey(platform.folder),
  ];
  const site = await platform.createSite({ person });
  await call(api.sites.update, { siteId: site.id, enabled: false, disabledReason: 'Malware' });
  const { id: sshkey_id } = await call(api.ssh.addStaffKey, {
    userId: staff.user.user_id,
    sshkey: key.publicKey,
  });
  const grant = (more) => staff.client.call(api.ssh.grant, { siteId: site.id, sshkey_id, ...more });
  expect(await refusalOf(grant())).toMatchObject({ status: 422 });
  await grant({ reason: 'Ticket 7', expiration: 3600 });
  expect([await statusOf(site), await sshClient(site, key).getsIn()]).toEqual([503, true]);
  const { stdout, stderr } = await platform.panelAs(person, `access show --site ${site.id}`);
  expect(stdout + stderr).toMatch(/Support\tTicket 7\t1 hour/);
  await call(api.users.deleteStaff, { userId: staff.user.user_id });
  expect(await sshClient(site, key).getsIn()).toBe(false);
});

it('a site that is down comes up on the home screen, leads to the site, and goes when it is back', async () => {
  const site = await platform.createSite();
  await platform.shell(site, 'cd ..; mv public away');
  const tui = await tuiAs(platform, platform.admin);
  await tui.sees(new RegExp(`Site down 1[^]*${site.title}.* site down`));
  await tui.press('g', KEYS.enter);
  await tui.sees(site.internalUrl);
  await platform.shell(site, 'cd ~/site; mv away public');
  await tui.press('0');
  await tui.sees('Needs attention');
  await tui.loses(/site down/i);
});

it("the audit log shows whole times and a block's address, and its JSON holds no escape code", async () => {
  const title = '\u009b2J\u202e';
  await refusalOf(call(api.bolts.create, { name: title }));
  const { stdout, json } = await platform.panel('staff audit --result refused --json');
  expect([json[0].input.name, /[\u009b\u202e]/.test(stdout)]).toEqual([title, false]);
  await call(api.blocks.blockIp, { ipAddress: '192.0.2.200', serverId: 1 });
  const tui = await tuiAs(platform, platform.admin);
  await tui.jump('audit');
  await tui.sees(/192\.0\.2\.200 .* done +\d{4}-\d\d-\d\d \d\d:\d\d/);
});

describe('staff who act for a customer', () => {
  let person, staff, site;
  beforeAll(async () => {
    [person, staff] = [
      await createUser(platform, 'customer', 'Helped Shop'),
      await createUser(platform, 'staff'),
    ];
    site = await platform.createSite({ person });
  });

  const lastEntry = async () =>
    (await call(api.audit.list, { customerId: person.user.account_id })).rows[0];
  const audited = (operation) => ({
    operation,
    actor: staff.email,
    actingFor: person.user.account_id,
  });

  it('are told so by the CLI, see what the customer sees, and are audited as themselves', async () => {
    const listed = await platform.panelAs(staff, `--as ${person.email} sites list --json`);
    expect([listed.stderr, listed.json.map(({ id }) => id)]).toEqual([
      `Acting for Helped Shop (${person.email}).\n`,
      [site.id],
    ]);
    await platform.panelAs(staff, `sites update ${site.id} --state staging --as ${person.email}`);
    expect(await lastEntry()).toMatchObject(audited('sites.update'));
  });

  it('have a standing banner in the TUI', async () => {
    const tui = await tuiAs(platform, staff);
    await tui.jump('customers');
    await tui.find('Helped');
    await tui.press('X');
    await tui.sees(/Acting for Helped Shop[^]*Bolts 1\b/);
    await tui.jump('sites');
    await tui.sees(/Acting for Helped Shop[^]*Sites 1\b/);
    await tui.press('X');
    await tui.sees(`${staff.email} (staff)`);
  });

  it('have a standing banner on the web', async () => {
    const page = await logIn(
      await newPage(),
      platform.url,
      staff,
      webPaths.customer(person.user.user_id),
    );
    await button(page, 'Act for customer').click();
    await heading(page, /, Helped$/);
    await page.goto(platform.url + webPaths.siteCache(site.boltId, site.id));
    await button(page, 'Purge everything').click();
    await expect.poll(lastEntry).toMatchObject(audited('cache.purge'));
    await expectAccessible(page, page.getByLabel('Acting for a customer'));
    expect(await button(page, 'More').count()).toBe(0);
    await button(page, 'Stop acting').click();
    await heading(page, 'Helped Shop');
  });
});

describe('each staff route', () => {
  const ADMIN_ONLY = [webPaths.sshManagement, webPaths.createStaffKey];
  let routes, staff, customer;

  beforeAll(async () => {
    [staff, customer] = [
      await createUser(platform, 'staff'),
      await createUser(platform, 'customer', 'A Route Shop'),
    ];
    const site = await platform.createSite({ person: customer, name: 'a-route' });
    const { id: siteId, boltId } = site;
    const { id: domainId } = await call(api.domains.create, { siteId, name: 'route.example.com' });
    await call(api.certificates.order, { domainId, type: 'SELF_SIGNED' });
    const soon = await call(api.domains.create, { siteId, name: 'soon.example.com' });
    await call(api.certificates.import, {
      domainId: soon.id,
      ...makeCertificate(platform.folder, { names: [soon.name], days: 9 }),
    });
    const { dbName } = await call(api.databases.create, { boltId, name: 'orders', siteId });
    await call(api.cronjobs.create, { siteId, schedule: '0 0 1 1 *', command: 'echo route' });
    await call(api.addons.add, { siteId, addon: 'storage' });
    await call(api.blocks.blockIp, { ipAddress: '0.1.2.3' });
    await call(api.blocks.blockAgent, { userAgent: 'ARouteBot' });
    const { id: sshkey_id } = await staff.client.call(api.ssh.addKey, {
      sshkey: randomPublicKey(),
      comment: 'desk key',
    });
    await staff.client.call(api.ssh.grant, { siteId, sshkey_id, reason: 'Ticket 8' });
    const { bolt: gone } = await createBolt(customer, { name: 'a-gone', site: false });
    await call(api.bolts.delete, { boltId: gone.id, cancelImmediately: true });
    await call(api.lockdowns.create, {
      customerId: (await createUser(platform)).user.account_id,
      comment: 'Route test',
    });
    await call(api.cloud.rebuild, { siteId });
    await visit(site.internalUrl, { localAddress: '127.0.6.6' });
    const { hostname, facts } = await call(api.servers.show, { serverId: 1 });
    const { user_id } = customer.user;
    // The web's path, what it must show, and the TUI's place.
    routes = [
      [webPaths.alerts, 'soon.example.com', 'alerts'],
      [webPaths.top, 'a-route', 'top'],
      [webPaths.certificateOrders, 'route.example.com', 'certificate-orders'],
      [webPaths.expiringSsl, 'soon.example.com', 'expiring-ssl'],
      [webPaths.customers, 'A Route Shop', 'customers'],
      [webPaths.customer(user_id), customer.email],
      [webPaths.customerBolts(user_id), 'a-route'],
      [webPaths.lockdown, 'Route test', 'lockdown'],
      [webPaths.createLockdown, 'A Route Shop'],
      [`${webPaths.dynamicRequests}?q=a-route`, 'A Route Shop', 'dynamic-requests'],
      [webPaths.accounts, 'A Route Shop', 'accounts'],
      [webPaths.allSites, 'a-route', 'sites'],
      [webPaths.shield, /Open support access\s*1/, 'shield'],
      [webPaths.sshAccess, 'Ticket 8', 'ssh-access'],
      [webPaths.sshAccessTo(siteId), 'Ticket 8'],
      [webPaths.createSshAccess, 'desk key'],
      [webPaths.ipBlocks, '0.1.2.3', 'ip-blocks'],
      [webPaths.createIpBlock, hostname],
      [webPaths.userAgents, 'ARouteBot', 'user-agents'],
      [webPaths.createAgentBlock, hostname],
      [webPaths.edgeLog, 'No calls yet.', 'edge-logs'],
      [webPaths.rebuild, 'config of a-route', 'rebuild-config'],
      [webPaths.servers, 'public', 'servers'],
      [webPaths.createServer, 'Host name'],
      [webPaths.server(1), facts.versions.mariadb],
      [webPaths.serverBolts(1), 'a-route'],
      [webPaths.serverDatabases(1), dbName],
      [webPaths.serverCrons(1), 'echo route'],
      [webPaths.serverLogs(1), 'NOTICE'],
      [webPaths.editServer(1), hostname],
      [`${webPaths.lookup}?q=${dbName}`, customer.email],
      [`${webPaths.audit}?operation=lockdowns`, 'lockdowns.create', 'audit'],
      [webPaths.outbox, 'Lockdown: ', 'outbox'],
      [webPaths.staff, 'Admin', 'staff'],
      [webPaths.addons(boltId, siteId), 'More storage'],
      [webPaths.adminSettings(boltId, siteId), 'Disable site'],
      [webPaths.sshManagement, 'desk key', 'ssh-management'],
      [webPaths.createStaffKey, staff.email],
    ];
  });

  async function expectLanding(person, path) {
    const page = await newPage.as(person, platform.url + path);
    await expect.poll(() => page.url(), { message: path }).toBe(`${platform.url}/`);
  }

  it('opens with real data for staff, or for admins alone', async () => {
    for (const [path, content] of routes) {
      const isForAdmins = ADMIN_ONLY.includes(path);
      const page = await newPage.as(isForAdmins ? platform.admin : staff, platform.url + path);
      await expect
        .poll(() => page.locator('main').textContent(), { message: path })
        .toMatch(content);
      expect(page.errors, path).toEqual([]);
      if (isForAdmins) await expectLanding(staff, path);
    }
  });

  it('sends a customer to the landing page', async () => {
    for (const [path] of routes) await expectLanding(customer, path);
  });

  it('has its place in the TUI', async () => {
    const tui = await tuiAs(platform, platform.admin);
    for (const [path, content, place] of routes.filter((route) => route[2])) {
      await tui.jump(place);
      if (path.includes('?q=')) await tui.find('a-route');
      await tui.sees(content);
    }
    await tui.jump('lookup');
    await tui.press('route.example.com');
    await tui.sees(/a-route +A Route Shop/);
  });
});
