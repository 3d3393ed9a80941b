import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { eventAt, TEST_STRING } from '../support/firewall.ts';
import { giveAddons } from '../support/security.ts';
import { visit } from '../support/visit.ts';
import { runSql, within } from './scenes.ts';

const PATH = '/search';
let shared;

async function firstScene(platform) {
  const scene = await within(platform, 'UF', webPaths.siteFirewall);
  const { person, site } = scene;
  await giveAddons(person.client, site, 'firewall');
  const status = async () => (await visit(`${site.internalUrl}${PATH}?${TEST_STRING}`)).status;
  await status();
  return { ...scene, status, event: await eventAt(person, site, PATH) };
}

/** One site with one event serves all cases, since an event takes seconds to arrive. */
async function firewallScene(platform, blocksAfterwards) {
  const { status, ...scene } = await (shared ??= firstScene(platform));
  const row = await scene.call(api.firewall.reset, { domain: scene.site.hostname });
  const check = async () => expect((await status()) === 403).toBe(blocksAfterwards);
  return { ...scene, row, check };
}

export const FIREWALL_CASES = {
  'firewall.setMode': (platform) => firewallScene(platform, false),

  async 'firewall.reset'(platform) {
    const scene = await firewallScene(platform, true);
    const input = { domain: scene.row.domain, firewallMode: 'log' };
    return { ...scene, row: await scene.call(api.firewall.update, input) };
  },

  async 'firewall.allow'(platform) {
    const scene = await firewallScene(platform, false);
    // The other cases' requests have become events too.
    runSql(
      platform,
      'delete from firewall_events where site_id = ? and id != ?',
      scene.site.id,
      scene.event.id,
    );
    return { ...scene, row: scene.event, key: 'UFE' };
  },

  async 'firewall.removeException'(platform) {
    const scene = await firewallScene(platform, true);
    await scene.call(api.firewall.allow, { eventId: scene.event.id });
    return { ...scene, row: (await scene.call(api.firewall.exceptions)).rows[0], key: 'UFX' };
  },
};
