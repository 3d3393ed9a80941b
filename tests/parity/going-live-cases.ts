import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { visit } from '../support/visit.ts';
import { becomes, siteScene, within } from './scenes.ts';

async function after(platform, operation) {
  const scene = await siteScene(platform);
  return { ...scene, row: await scene.person.client.call(operation, { siteId: scene.row.id }) };
}

function answers(scene, status) {
  return {
    ...scene,
    check: async () => expect((await visit(scene.row.internalUrl)).status).toBe(status),
  };
}

async function mailScene(platform) {
  const scene = await within(platform, 'm', webPaths.siteMail);
  return { ...scene, shown: () => scene.call(api.siteMail.list) };
}

export const GOING_LIVE_CASES = {
  'sites.hold': async (platform) => becomes(await siteScene(platform), { onHold: true }),
  'sites.goLive': async (platform) =>
    becomes(await after(platform, api.goingLive.hold), { onHold: false }),
  'sites.lock': async (platform) => answers(await siteScene(platform), 401),
  'sites.unlock': async (platform) => answers(await after(platform, api.goingLive.lock), 200),
  async 'sites.wpLogin'(platform) {
    const scene = await siteScene(platform, { wordpress: true });
    // The folder is made along with the first ticket.
    return {
      ...scene,
      check: async () =>
        expect(await platform.shell(scene.row, 'ls ~/../tmp')).toContain('wp-sign-in'),
    };
  },
  'siteMail.test': async (platform) =>
    becomes(
      { ...(await mailScene(platform)), creates: true },
      { rows: [{ status: 'sent', recipients: ['me@example.com'] }] },
    ),
  async 'siteMail.send'(platform) {
    const scene = await mailScene(platform);
    await scene.call(api.goingLive.hold);
    const row = await scene.call(api.siteMail.test);
    await scene.call(api.goingLive.goLive);
    return becomes({ ...scene, row }, { rows: [{ status: 'sent' }] });
  },
};
