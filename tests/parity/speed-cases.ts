import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { textAt, visit } from '../support/visit.ts';
import { domainScene } from './domain-cases.ts';
import { becomes, goes, siteScene } from './scenes.ts';

/** For what has a page of its own within the site. There, `form` means that its form is on show. */
function aspect(key, pathOf) {
  return async (platform, ownPage, input) => {
    const scene = await siteScene(platform, input);
    return {
      ...scene,
      site: scene.row,
      key,
      ownPage,
      path: pathOf(scene.row.boltId, scene.row.id),
    };
  };
}
const [caching, php] = [aspect('H', webPaths.siteCache), aspect('P', webPaths.php)];
const asStaff = (platform, scene) => ({ ...scene, person: platform.admin });

async function purging(platform, ownPage) {
  const files = { 'index.php': '<?php header("Cache-Tag: post-1");' };
  const scene = await caching(platform, ownPage, { files });
  await scene.person.client.call(api.sites.update, { siteId: scene.row.id, cacheMode: 'all' });
  const cache = async () => (await visit(`${scene.row.internalUrl}/about/`)).cache;
  expect([await cache(), await cache()]).toEqual(['MISS', 'HIT']);
  return { ...scene, check: async () => expect(await cache()).toBe('MISS') };
}

async function restarting(platform) {
  const scene = await php(platform, true, {
    files: { 'index.php': '<?php echo fileinode("/run/fpm");' },
  });
  const before = await textAt(scene.row.internalUrl);
  return {
    ...scene,
    check: async () => expect(await textAt(scene.row.internalUrl)).not.toBe(before),
  };
}

async function extension(platform, isOn) {
  const scene = await php(platform, true);
  const { phpExtensions } = await scene.person.client.call(api.sites.update, {
    siteId: scene.row.id,
    [isOn ? 'enableExtensions' : 'disableExtensions']: 'intl',
  });
  const check = async () =>
    expect((await scene.shown()).phpExtensions).toHaveLength(
      phpExtensions.length + (isOn ? -1 : 1),
    );
  return { ...scene, check, onWeb: (page) => page.getByLabel('intl').click() };
}

async function orderScene(platform, type) {
  const { person, row: domain } = await domainScene(platform);
  const { id: orderId } = await person.client.call(api.cdn.orderFor, { type, domain: domain.name });
  await person.client.call(api.cdn.resume, { orderId });
  const shown = () => person.client.call(api.cdn.show, { orderId });
  return { person, row: await shown(), place: 'cdn', path: webPaths.orders, shown };
}

const switchDevMode = (page) => page.getByRole('switch', { name: 'Dev mode' }).click();

export const SPEED_CASES = {
  'cache.devModeOn': async (platform) =>
    becomes({ ...(await caching(platform, true)), onWeb: switchDevMode }, { devMode: true }),
  async 'cache.devModeOff'(platform) {
    const scene = await caching(platform, true);
    await scene.person.client.call(api.cache.devMode, { siteId: scene.row.id });
    return becomes({ ...scene, onWeb: switchDevMode }, { devMode: false });
  },
  'cache.purgeTags': (platform) => purging(platform, 'form'),
  'cache.purgePages': (platform) => purging(platform, true),
  async 'sites.optimizeWordpress'(platform) {
    const files = { 'wp-includes/version.php': '', 'wp-content/index.php': '' };
    return becomes(await caching(platform, true, { files }), { cacheMode: 'all' });
  },

  'php.setVersion': async (platform) => becomes(await php(platform, 'form'), { phpVersion: '8.3' }),
  'php.setMemory': async (platform) =>
    becomes(await php(platform, 'form'), { phpMemoryLimit: 128 }),
  'php.setUploadLimit': async (platform) =>
    becomes(await php(platform, 'form'), { phpUploadLimit: 256 }),
  'php.setErrorLog': async (platform) =>
    becomes(asStaff(platform, await php(platform, 'form')), { separatePhpErrorLog: false }),
  'php.setWorkers': async (platform) =>
    becomes(asStaff(platform, await php(platform, 'form')), { phpWorkers: { max: 16 } }),
  'php.enableExtensions': (platform) => extension(platform, false),
  'php.disableExtensions': (platform) => extension(platform, true),
  'php.resetOpcache': restarting,
  'php.reload': restarting,

  async 'cdn.resume'(platform, { dns }) {
    const scene = await orderScene(platform, 'sbcdn');
    await dns.answerOrder(scene.row);
    return becomes(
      { ...scene, exitCode: 8 },
      { entries: [{ steps: { ownership: { status: 'complete' } } }] },
    );
  },
  'cdn.delete': async (platform) => goes(await orderScene(platform, 'sbcdn')),
  async 'cdn.fulfil'(platform) {
    const scene = asStaff(platform, await orderScene(platform, 'acd'));
    const shown = async () => ({
      ...(await scene.shown()),
      site: await platform.show({ id: scene.row.entries[0].environmentId }),
    });
    return becomes(
      { ...scene, shown },
      { includedBytes: 1e12, entries: [{ enabled: true }], site: { cacheMode: 'all' } },
    );
  },
  'cdn.accelerate': async (platform) =>
    becomes(
      { ...(await domainScene(platform)), question: '$299/month' },
      { cdn: { enabled: false, orderStatus: 'pending' } },
    ),
  'cdn.setLock': async (platform) =>
    becomes(await caching(platform, 'form'), { cloudflareLock: true }),
};
