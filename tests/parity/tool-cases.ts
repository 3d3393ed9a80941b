import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { becomes, goes, siteScene, within } from './scenes.ts';

async function cronjobScene(platform, active = true) {
  const scene = await within(platform, 'T', webPaths.cronjobs);
  const row = await scene.call(api.cronjobs.create, {
    schedule: '0 0 1 1 *',
    command: 'true',
    active,
  });
  return { ...scene, row, shown: () => scene.call(api.cronjobs.show, { cronjobId: row.id }) };
}

async function variableScene(platform) {
  const scene = await within(platform, 'v', webPaths.variables);
  return {
    ...scene,
    shown: async () => ({ value: await platform.shell(scene.site, 'printf %s "$SHOP_API_KEY"') }),
  };
}

/** A scene whose check is whether a new key then opens the site. */
async function keyScene(platform, key, opens) {
  const scene = await within(platform, key, webPaths.access);
  const pair = makeKey(platform.folder);
  const check = async () => expect(await sshClient(scene.site, pair).getsIn()).toBe(opens);
  const add = (siteId) => scene.call(api.ssh.addKey, { sshkey: pair.publicKey, siteId });
  return { ...scene, check, add, values: { sshkey: `${pair.path}.pub` } };
}

export const TOOL_CASES = {
  'ssh.setAccess': async (platform) => becomes(await siteScene(platform), { sshAccess: 'keys' }),
  async 'ssh.resetPassword'(platform) {
    const scene = await siteScene(platform);
    const old = sshClient(
      scene.row,
      await scene.person.client.call(api.ssh.resetPassword, { siteId: scene.row.id }),
    );
    expect(await old.getsIn()).toBe(true);
    return { ...scene, check: async () => expect(await old.getsIn()).toBe(false) };
  },
  async 'ssh.addUserKey'(platform) {
    const { person, values } = await keyScene(platform);
    return becomes(
      {
        person,
        values,
        place: 'ssh-keys',
        path: webPaths.sshKeys,
        shown: () => person.client.call(api.ssh.listKeys, {}),
      },
      { rows: [{ type: 'customer' }] },
    );
  },
  'ssh.addSiteKey': async (platform) => ({
    ...(await keyScene(platform, 'K', true)),
    creates: true,
  }),
  async 'ssh.deleteKey'(platform) {
    const scene = await keyScene(platform, 'K', false);
    return { ...scene, row: await scene.add(scene.site.id) };
  },
  async 'ssh.grant'(platform) {
    const scene = await keyScene(platform, 'A', true);
    const { id, comment } = await scene.add();
    return { ...scene, creates: true, values: { sshkey_id: `${id}` }, search: comment };
  },
  async 'ssh.revoke'(platform) {
    const scene = await keyScene(platform, 'A', false);
    return {
      ...scene,
      row: await scene.call(api.ssh.grant, { sshkey_id: (await scene.add()).id }),
    };
  },
  'sites.setTimeZone': async (platform) =>
    becomes(await siteScene(platform), { timeZone: 'Europe/Berlin' }),
  async 'sites.refreshApiKey'(platform) {
    const scene = await siteScene(platform);
    return becomes(scene, { apikey: expect.not.stringMatching(scene.row.apikey) });
  },
  async 'cron.create'(platform) {
    const scene = await within(platform, 'T', webPaths.cronjobs);
    return becomes(
      { ...scene, creates: true, shown: () => scene.call(api.cronjobs.list) },
      { rows: [{ schedule: '*/15 * * * *' }] },
    );
  },
  'cron.edit': async (platform) =>
    becomes(await cronjobScene(platform), { schedule: '0 3 * * MON-FRI', notifications: 'all' }),
  'cron.enable': async (platform) => becomes(await cronjobScene(platform, false), { active: true }),
  'cron.disable': async (platform) => becomes(await cronjobScene(platform), { active: false }),
  'cron.run': async (platform) =>
    becomes(await cronjobScene(platform), { lastStatus: 'completed' }),
  'cron.delete': async (platform) => goes(await cronjobScene(platform)),
  'variables.set': async (platform) =>
    becomes({ ...(await variableScene(platform)), creates: true }, { value: 'a secret' }),
  async 'variables.unset'(platform) {
    const scene = await variableScene(platform);
    return becomes(
      {
        ...scene,
        row: await scene.call(api.variables.set, { name: 'SHOP_API_KEY', value: 'old' }),
      },
      { value: '' },
    );
  },
};
