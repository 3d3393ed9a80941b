import { expect } from 'vitest';
import { MOVE_JOB, REBUILD_JOB } from '../../src/core/api/jobs.ts';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { guestClient } from '../../src/terminal/session.ts';
import { mailsTo, turnOnMfa } from '../support/accounts.ts';
import { joinInput } from '../support/joining.ts';
import { makeCertificate } from '../support/pem.ts';
import { createUser, unique } from '../support/people.ts';
import { recorded } from '../support/processes.ts';
import { makeKey, randomPublicKey } from '../support/ssh.ts';
import { asAdmin } from '../support/staff.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';
import { domainScene } from './domain-cases.ts';
import { becomes, runSql, within } from './scenes.ts';

const first = async (platform, op, input) => (await platform.admin.client.call(op, input)).rows[0];

/** A scene of the admin's at a staff place, whose row is the one that `list` gives for `filter`. */
async function listedScene(platform, place, list, filter, path = webPaths[place]) {
  const shown = () => first(platform, list, filter);
  const row = await shown();
  return { person: platform.admin, place, path, row, shown };
}

const isGone = (scene) => ({
  ...scene,
  check: async () => expect(await scene.shown()).toBeUndefined(),
});

async function userScene(platform, role, prepare) {
  const user = await createUser(platform, role, unique('Person'));
  await prepare?.(user);
  const [place, list] =
    role === 'customer' ? ['customers', api.users.listCustomers] : ['staff', api.users.listStaff];
  const scene = await listedScene(
    platform,
    place,
    list,
    { email: user.email },
    `${webPaths[place]}?q=${user.email}`,
  );
  return { ...scene, user };
}

async function lockdownScene(platform) {
  const { user } = await createUser(platform, 'customer', unique('Person'));
  const customerId = user.account_id;
  await asAdmin(platform)(api.lockdowns.create, { customerId, lockType: 'hard' });
  return listedScene(platform, 'lockdown', api.lockdowns.list, { customerId });
}

async function blockScene(platform, list, create, input) {
  const isIp = list === api.blocks.listIps;
  const name = Object.values(input)[0];
  if (create) await asAdmin(platform)(create, input);
  return listedScene(
    platform,
    isIp ? 'ip-blocks' : 'user-agents',
    list,
    { name },
    isIp ? webPaths.ipBlocks : webPaths.userAgents,
  );
}

async function serverScene(platform, { joined = false } = {}) {
  const { hostname, joinToken } = await asAdmin(platform)(api.servers.create, {
    hostname: `${unique('web')}.example.com`,
  });
  const join = () => guestClient(platform.url).call(api.servers.join, joinInput(joinToken));
  if (joined) await join();
  return {
    ...(await listedScene(platform, 'servers', api.servers.list, { name: hostname })),
    join,
  };
}

/** Deleted with its forwards, or the later cases would find a server that is away. */
async function removeServer(platform, serverId) {
  const call = asAdmin(platform);
  for (const { id } of (await call(api.relocation.listForwards, { serverId })).rows)
    await call(api.relocation.endForward, { forwardId: id });
  await call(api.servers.delete, { serverId });
}

/** A second agent beside the platform's own. A move needs the same ports, so it has another address. */
async function secondMachine(platform) {
  const { id, joinToken } = await asAdmin(platform)(api.servers.create, {
    hostname: `${unique('web')}.example.com`,
  });
  const { PANEL_HTTP_PORT, PANEL_HTTPS_PORT } = platform.env;
  const own = { PANEL_HOST: '127.0.0.2', PANEL_AGENT_PORT: '0' };
  const machine = ownPlatform({ PANEL_HTTP_PORT, PANEL_HTTPS_PORT, ...own });
  await machine.launch('agent', '--url', platform.url, '--join', joinToken);
  const shown = () => asAdmin(platform)(api.servers.show, { serverId: id });
  await expect.poll(shown).toMatchObject({ status: 'online' });
  return id;
}

async function adminScene(platform, key, path, input) {
  const scene = { ...(await within(platform, key, path)), person: platform.admin };
  const call = (op, more) => asAdmin(platform)(op, { siteId: scene.site.id, ...more });
  return { ...scene, call, row: input ? await call(api.sites.update, input) : scene.row };
}

async function addonScene(platform, enabled) {
  const scene = await adminScene(platform, 'N', webPaths.addons);
  const added = await scene.call(api.addons.add, { addon: 'php-memory' });
  return { ...scene, row: await scene.call(api.addons.update, { addonId: added.id, enabled }) };
}

async function supportScene(platform) {
  const [site, staff] = [await platform.createSite(), await createUser(platform, 'staff')];
  const key = await staff.client.call(api.ssh.addKey, {
    sshkey: randomPublicKey(),
    comment: unique('key'),
  });
  const shown = () => first(platform, api.ssh.listGrants, { siteId: site.id });
  return {
    person: staff,
    target: site,
    ownedKey: key,
    shown,
    place: 'ssh-access',
    path: webPaths.sshAccess,
  };
}

export const STAFF_CASES = {
  async 'users.skipPhone'(platform) {
    const atPhone = ({ email }) =>
      runSql(
        platform,
        "update users set signup_state = 'phone_verification_needed' where email = ?",
        email,
      );
    return becomes(await userScene(platform, 'customer', atPhone), {
      signupState: 'intent_verification_needed',
    });
  },
  async 'users.sendResetLink'(platform) {
    const scene = await userScene(platform, 'customer');
    return becomes({ ...scene, shown: () => mailsTo(platform, scene.user.email) }, [
      { subject: 'Set a new password' },
    ]);
  },
  'users.resetMfa': async (platform) =>
    becomes(await userScene(platform, 'customer', turnOnMfa), { hasMfa: false }),
  'users.resetStaffMfa': async (platform) =>
    becomes(await userScene(platform, 'staff', turnOnMfa), { hasMfa: false }),
  'users.setRole': async (platform) =>
    becomes(await userScene(platform, 'staff'), { role: 'admin' }),
  'users.deleteStaff': async (platform) => isGone(await userScene(platform, 'staff')),
  async 'lockdowns.create'(platform) {
    const { row, shown, person, user } = await userScene(platform, 'customer');
    const values = { customerId: `${row.customerId}` };
    const scene = { person, shown, values, place: 'lockdown', path: webPaths.lockdown };
    return becomes({ ...scene, searches: { customerId: user.email } }, { lockType: 'hard' });
  },
  'lockdowns.lockCustomer': async (platform) =>
    becomes(await userScene(platform, 'customer'), { lockType: 'hard' }),
  'lockdowns.switch': async (platform) =>
    becomes(await lockdownScene(platform), { lockType: 'soft' }),
  'lockdowns.lift': async (platform) => isGone(await lockdownScene(platform)),
  'blocks.blockIp': async (platform) =>
    becomes(
      await blockScene(platform, api.blocks.listIps, undefined, { ipAddress: '198.51.100.0/25' }),
      { reason: 'Guesses passwords' },
    ),
  'blocks.blockAgent': async (platform) =>
    becomes(
      await blockScene(platform, api.blocks.listAgents, undefined, { userAgent: 'GreedyBot' }),
      { reason: 'Ignores robots.txt' },
    ),
  'blocks.unblockIp': async (platform) =>
    isGone(
      await blockScene(platform, api.blocks.listIps, api.blocks.blockIp, {
        ipAddress: '203.0.113.9',
      }),
    ),
  'blocks.unblockAgent': async (platform) =>
    isGone(
      await blockScene(platform, api.blocks.listAgents, api.blocks.blockAgent, {
        userAgent: 'OldBot',
      }),
    ),
  'servers.create': async (platform) =>
    becomes(
      await listedScene(platform, 'servers', api.servers.list, { name: 'web2.example.com' }),
      { dataCenter: 'Hall B', isPublic: true },
    ),
  'servers.edit': async (platform) =>
    becomes(await serverScene(platform), { dataCenter: 'Hall C', isPublic: true }),
  async 'servers.token'(platform) {
    const scene = await serverScene(platform);
    return { ...scene, check: () => expect(scene.join()).rejects.toThrow('was replaced') };
  },
  'servers.revoke': async (platform) =>
    becomes(await serverScene(platform, { joined: true }), { connection: 'revoked' }),
  'servers.delete': async (platform) =>
    isGone({ ...(await serverScene(platform)), values: { forgetBackups: true } }),
  async 'servers.restart'(platform) {
    const { hostname } = await asAdmin(platform)(api.servers.update, {
      serverId: 1,
      hostname: 'local.example.com',
    });
    const pid = () => recorded(platform.data).nginx.main.pid;
    const before = pid();
    const scene = await listedScene(platform, 'servers', api.servers.list, { name: hostname });
    return { ...scene, check: () => expect(pid()).not.toBe(before) };
  },
  async 'servers.recover'(platform) {
    const call = asAdmin(platform);
    const { hostname } = await call(api.servers.update, {
      serverId: 1,
      hostname: 'local.example.com',
    });
    const site = await platform.createSite();
    runSql(platform, 'update sites set lost_at = created_at where id = ?', site.id);
    const scene = await listedScene(platform, 'servers', api.servers.list, { name: hostname });
    const errors = async () =>
      (
        await call(api.jobs.list, { siteId: site.id, kind: 'recover-site', status: 'failed' })
      ).rows.map(({ error }) => error);
    return {
      ...scene,
      check: () => expect.poll(errors).toEqual([`${site.title} had no backup, so it is empty.`]),
    };
  },
  async 'relocation.move'(platform) {
    const call = asAdmin(platform);
    const { hostname } = await call(api.servers.update, {
      serverId: 1,
      hostname: 'local.example.com',
    });
    const serverId = await secondMachine(platform);
    const site = await platform.createSite({ serverId, files: { 'index.html': 'moved' } });
    const row = await call(api.bolts.show, { boltId: site.boltId });
    const unfinished = () =>
      first(platform, api.jobs.list, { status: 'unfinished', kind: MOVE_JOB });
    return {
      ...{ person: platform.admin, row, place: 'bolts' },
      path: webPaths.serverBolts(serverId),
      values: { serverId: '1' },
      searches: { serverId: hostname },
      async check() {
        await expect.poll(unfinished).toBeUndefined();
        expect(await textAt(site.internalUrl)).toBe('moved');
        await removeServer(platform, serverId);
      },
    };
  },
  async 'relocation.endForward'(platform) {
    const site = await platform.createSite();
    const serverId = (await serverScene(platform)).row.id;
    const departure = `insert into departures (bolt_id, server_id, is_drained, created_at) values (?, ?, 1, ?)`;
    runSql(platform, departure, site.boltId, serverId, site.createdAt);
    runSql(
      platform,
      `insert into forwards (departure_id, site_id, domain_id, created_at)
      select (select max(id) from departures), site_id, id, created_at from domains where site_id = ?`,
      site.id,
    );
    const [list, path] = [api.relocation.listForwards, webPaths.serverForwards(serverId)];
    return isGone(await listedScene(platform, 'forwards', list, { serverId }, path));
  },
  async 'ssh.grantSupport'(platform) {
    const { target, ownedKey, ...scene } = await supportScene(platform);
    const values = { siteId: `${target.id}`, sshkey_id: `${ownedKey.id}` };
    return becomes(
      { ...scene, values, searches: { siteId: target.title, sshkey_id: ownedKey.comment } },
      { type: 'staff', reason: 'Ticket 4711', expires_at: expect.any(String) },
    );
  },
  async 'ssh.revokeSupport'(platform) {
    const { target, ownedKey, ...scene } = await supportScene(platform);
    const row = await scene.person.client.call(api.ssh.grant, {
      siteId: target.id,
      sshkey_id: ownedKey.id,
    });
    return isGone({ ...scene, row });
  },
  async 'ssh.addStaffKey'(platform) {
    const [{ user, email }, key] = [await createUser(platform, 'staff'), makeKey(platform.folder)];
    const scene = await listedScene(
      platform,
      'ssh-management',
      api.ssh.listStaffKeys,
      { q: email },
      webPaths.sshManagement,
    );
    const values = { userId: `${user.user_id}`, sshkey: `${key.path}.pub` };
    return becomes({ ...scene, values, searches: { userId: email } }, { comment: key.comment });
  },
  async 'ssh.deleteStaffKey'(platform) {
    const { ownedKey } = await supportScene(platform);
    return isGone(
      await listedScene(
        platform,
        'ssh-management',
        api.ssh.listStaffKeys,
        { q: ownedKey.comment },
        webPaths.sshManagement,
      ),
    );
  },
  'sites.disable': async (platform) =>
    becomes(
      { ...(await adminScene(platform, 'M', webPaths.adminSettings)), ownPage: true },
      { enabled: false, notice: expect.stringContaining('It serves malware') },
    ),
  'sites.enable': async (platform) =>
    becomes(
      {
        ...(await adminScene(platform, 'M', webPaths.adminSettings, { enabled: false })),
        ownPage: true,
      },
      { enabled: true },
    ),
  'sites.setReverseProxy': async (platform) =>
    becomes(
      { ...(await adminScene(platform, 'M', webPaths.adminSettings)), ownPage: 'form' },
      { reverseProxy: 'http://192.0.2.10:8080' },
    ),
  'addons.add': async (platform) =>
    becomes(
      { ...(await adminScene(platform, 'N', webPaths.addons)), creates: true },
      { phpMemoryLimit: 768 },
    ),
  'addons.enable': async (platform) =>
    becomes(await addonScene(platform, false), { phpMemoryLimit: 768 }),
  'addons.disable': async (platform) =>
    becomes(await addonScene(platform, true), { phpMemoryLimit: 256 }),
  'addons.remove': async (platform) =>
    becomes(await addonScene(platform, true), { phpMemoryOfPlan: 256 }),
  async 'alerts.acknowledge'(platform) {
    const { row } = await lockdownScene(platform);
    return becomes(await listedScene(platform, 'alerts', api.alerts.list, { q: row.email }), {
      note: 'I am on it',
    });
  },
  async 'cloud.rebuild'(platform) {
    const site = await platform.createSite();
    const scene = await listedScene(
      platform,
      'rebuild-config',
      api.jobs.list,
      { kind: REBUILD_JOB },
      webPaths.rebuild,
    );
    return becomes(
      {
        ...scene,
        row: undefined,
        ownPage: 'form',
        values: { siteId: `${site.id}` },
        searches: { siteId: site.title },
      },
      { status: 'completed', title: expect.stringContaining(site.title) },
    );
  },
  async 'certificates.importAny'(platform) {
    const { row, shown } = await domainScene(platform);
    const { path, keyPath } = makeCertificate(platform.folder, { names: [row.name] });
    const scene = {
      person: platform.admin,
      place: 'certificate-orders',
      path: webPaths.certificateOrders,
      shown,
    };
    const values = { domainId: `${row.id}`, certificate: path, privateKey: keyPath };
    return becomes(
      { ...scene, values, searches: { domainId: row.name } },
      { certificates: [{ type: 'IMPORTED' }] },
    );
  },
};
