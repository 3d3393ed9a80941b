import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { eventAt, TEST_STRING } from '../support/firewall.ts';
import { giveAddons } from '../support/security.ts';
import { visit } from '../support/visit.ts';
import { onceForPlatform, within } from './scenes.ts';

const PATH = '/search';

/** One site with one event serves all cases, since an event takes seconds to arrive. */
const sharedScene = onceForPlatform(async (platform) => {
  const scene = await within(platform, 'UF', webPaths.siteFirewall);
  const { person, site } = scene;
  await giveAddons(person.client, site, 'firewall');
  const status = async (path) => (await visit(`${site.internalUrl}${path}?${TEST_STRING}`)).status;
  await status(PATH);
  return { ...scene, status, event: await eventAt(person, site, PATH) };
});

async function firewallScene(platform, path, blocksAfterwards) {
  const { status, ...scene } = await sharedScene(platform);
  const row = await scene.call(api.firewall.reset, { domain: scene.site.hostname });
  const check = async () => expect((await status(path)) === 403).toBe(blocksAfterwards);
  return { ...scene, row, check };
}

export const FIREWALL_CASES = {
  'firewall.setMode': (platform) => firewallScene(platform, '/other', false),

  async 'firewall.reset'(platform) {
    const scene = await firewallScene(platform, '/other', true);
    const input = { domain: scene.row.domain, firewallMode: 'log' };
    return { ...scene, row: await scene.call(api.firewall.update, input) };
  },

  async 'firewall.allow'(platform) {
    const scene = await firewallScene(platform, PATH, false);
    return { ...scene, row: scene.event, key: 'UFE' };
  },

  async 'firewall.removeException'(platform) {
    const scene = await firewallScene(platform, PATH, true);
    await scene.call(api.firewall.allow, { eventId: scene.event.id });
    return { ...scene, row: (await scene.call(api.firewall.exceptions)).rows[0], key: 'UFX' };
  },
};
