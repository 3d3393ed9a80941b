import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { button } from '../support/browser.ts';
import { giveAddons } from '../support/security.ts';
import { visit } from '../support/visit.ts';
import { becomes, within } from './scenes.ts';

/** `key` leads on from the site's security screen, and `tab` from its page. */
async function securityScene(platform, key, tab, list) {
  const scene = await within(
    platform,
    `U${key}`,
    (...place) => webPaths.siteSecurity(...place) + tab,
  );
  return { ...scene, shown: () => scene.call(list) };
}

const listsScene = (platform, key, list) => securityScene(platform, key, '/blocks', list);

async function addonScene(platform) {
  const scene = await securityScene(platform, 'A', '');
  const [row] = (await scene.call(api.domains.list)).rows;
  const isOn = async () =>
    (await scene.call(api.security.addons, { domainId: row.id })).addons.at(-1).enabled;
  return { ...scene, row, isOn, path: webPaths.securityCheckoutFor(row.id) };
}

async function scannerScene(platform, enabled) {
  const scene = await securityScene(platform, '', '', api.security.scanner);
  if (!enabled)
    await platform.admin.client.call(api.security.enableScanner, { siteId: scene.row.id });
  const onWeb = (page) =>
    page.getByRole('switch', { name: 'Malware scanner', checked: !enabled }).click();
  return becomes(
    { ...scene, person: platform.admin, ownPage: true, opens: 'Firewall', onWeb },
    { enabled },
  );
}

async function moduleScene(platform, enabled) {
  const scene = await securityScene(platform, 'P', '/modules');
  await giveAddons(scene.person.client, scene.site, 'vulnerabilities');
  const row = await scene.call(api.protections.setModule, { module: 'xmlrpc', enabled: !enabled });
  return {
    ...scene,
    row,
    onWeb: (page) =>
      button(
        page.getByRole('region', { name: row.name }),
        enabled ? 'Turn on' : 'Turn off',
      ).click(),
    check: async () =>
      expect((await visit(`${scene.site.internalUrl}/xmlrpc.php`)).status).toBe(
        enabled ? 403 : 404,
      ),
  };
}

export const SECURITY_CASES = {
  async 'security.checkout'(platform) {
    const scene = await addonScene(platform);
    return {
      ...scene,
      question: '$5.00 a month',
      async onWeb(page) {
        await page.getByRole('checkbox', { name: 'Vulnerability protection' }).check();
        await button(page, 'Order add-ons').click();
      },
      check: async () => expect(await scene.isOn()).toBe(true),
    };
  },
  async 'security.cancel'(platform) {
    const scene = await addonScene(platform);
    await giveAddons(scene.person.client, scene.site, 'vulnerabilities');
    return {
      ...scene,
      question: 'stops at once',
      async onWeb(page) {
        await button(page, 'Turn off').click();
        await button(page.getByRole('dialog'), 'Turn off').click();
      },
      check: async () => expect(await scene.isOn()).toBe(false),
    };
  },
  'security.enableScanner': (platform) => scannerScene(platform, true),
  'security.disableScanner': (platform) => scannerScene(platform, false),
  'protections.blockIp': async (platform) =>
    becomes(
      { ...(await listsScene(platform, 'I', api.protections.listIps)), creates: true },
      { rows: [{ ipAddress: '198.51.100.0/25' }] },
    ),
  async 'protections.unblockIp'(platform) {
    const scene = await listsScene(platform, 'I', api.protections.listIps);
    return becomes(
      { ...scene, row: await scene.call(api.protections.blockIp, { ipAddress: '192.0.2.9' }) },
      { rows: [] },
    );
  },
  async 'protections.setCountries'(platform) {
    const scene = await listsScene(platform, 'C', api.protections.listCountries);
    return becomes(
      { ...scene, row: (await scene.shown()).rows[0] },
      { rows: [{ mode: 'block', countries: ['AQ'] }] },
    );
  },
  'protections.exemptPath': async (platform) =>
    becomes(
      { ...(await listsScene(platform, 'E', api.protections.listPaths)), creates: true },
      { rows: [{ path: '/wc-api/' }] },
    ),
  async 'protections.deletePath'(platform) {
    const scene = await listsScene(platform, 'E', api.protections.listPaths);
    return becomes(
      { ...scene, row: await scene.call(api.protections.exemptPath, { path: '/pay' }) },
      { rows: [] },
    );
  },
  // It changes nothing, so each driver's wait for its success is all that there is to see.
  async 'protections.lookUp'(platform) {
    const scene = await listsScene(platform, '', api.protections.listIps);
    return becomes({ ...scene, ownPage: 'form', opens: 'Firewall' }, { rows: [] });
  },
  'protections.module.on': (platform) => moduleScene(platform, true),
  'protections.module.off': (platform) => moduleScene(platform, false),
};
