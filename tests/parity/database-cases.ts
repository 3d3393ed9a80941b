import { join } from 'node:path';
import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { folderWith } from '../support/folders.ts';
import { becomes, goes, siteScene, within } from './scenes.ts';

export async function databaseScene(platform, connected = true) {
  const scene = await within(platform, 'd', webPaths.siteDatabases);
  const { boltId, id } = scene.site;
  const database = await scene.call(api.databases.create, {
    boltId,
    name: 'stock',
    siteId: connected ? id : undefined,
  });
  const shown = () => scene.call(api.databases.show, { boltId, databaseId: database.id });
  return { ...scene, row: { ...database, environmentId: id }, shown };
}

const prints = (platform, scene, script, text) => ({
  ...scene,
  check: async () => expect(await platform.shell(scene.site, script)).toContain(text),
});

export const DATABASE_CASES = {
  async 'databases.create'(platform) {
    const {
      person,
      row: { boltId },
    } = await siteScene(platform);
    const row = await person.client.call(api.bolts.show, { boltId });
    const shown = () => person.client.call(api.databases.list, {});
    return becomes(
      {
        person,
        row,
        site: { title: row.name },
        place: 'bolts',
        key: 'd',
        creates: true,
        path: webPaths.databases(boltId),
        shown,
      },
      { rows: [{ name: 'shop-staging' }] },
    );
  },
  'databases.rename': async (platform) =>
    becomes(await databaseScene(platform), { name: 'orders' }),
  'databases.resetPassword': async (platform) =>
    prints(
      platform,
      await databaseScene(platform),
      `mariadb -p'a new long password' -e 'SELECT 6 * 7'`,
      '42',
    ),
  async 'databases.import'(platform) {
    const file = join(
      folderWith(platform.folder, { 'dump.sql': 'CREATE TABLE imported (a INT);' }),
      'dump.sql',
    );
    return prints(
      platform,
      { ...(await databaseScene(platform)), values: { file } },
      `mariadb -e 'SHOW TABLES'`,
      'imported',
    );
  },
  'databases.delete': async (platform) => goes(await databaseScene(platform)),
  async 'databases.connect'(platform) {
    const scene = await databaseScene(platform, false);
    return becomes(
      {
        ...scene,
        row: scene.site,
        creates: true,
        values: { databaseIds: `${scene.row.id}` },
        search: 'stock',
      },
      { environmentIds: [scene.site.id] },
    );
  },
  'databases.disconnect': async (platform) =>
    becomes(await databaseScene(platform), { environmentIds: [] }),
};
