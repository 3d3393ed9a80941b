import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { becomes, goes, siteScene } from './scenes.ts';

/** For what is listed within a site: the TUI gets there by the site's `key`. */
async function within(platform, key, path) {
  const scene = await siteScene(platform);
  const call = (op, input) => scene.person.client.call(op, { siteId: scene.row.id, ...input });
  return { ...scene, site: scene.row, key, call, path: path(scene.row.boltId, scene.row.id) };
}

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

export const TOOL_CASES = {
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
