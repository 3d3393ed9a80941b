import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { backUp, sqlIn } from '../support/backups.ts';
import { textAt } from '../support/visit.ts';
import { databaseScene } from './database-cases.ts';
import { becomes, goes, runSql, siteScene, within } from './scenes.ts';

export const BACKUP_CASES = {
  async 'backups.create'(platform) {
    const scene = await within(platform, 'b', webPaths.backups);
    const shown = () => scene.person.client.call(api.backups.list, {});
    return becomes(
      { ...scene, shown, creates: true },
      { rows: [{ status: 'completed', note: 'Before the new theme' }] },
    );
  },

  async 'backups.restore'(platform) {
    const scene = await within(platform, 'b', webPaths.backups);
    const path = 'wp-content/uploads/a.txt';
    await platform.writeFile(scene.site, path, 'kept');
    const row = await backUp(platform, scene.site);
    await platform.shell(scene.site, `rm ${path}`);
    const check = async () =>
      expect(await textAt(`${scene.site.internalUrl}/${path}`)).toBe('kept');
    return { ...scene, row, check, values: { skipBackup: true }, question: 'This overwrites' };
  },

  async 'copies.undo'(platform) {
    const scene = await within(platform, 'O', webPaths.siteCopy);
    const target = await scene.call(api.sites.create, {
      boltId: scene.site.boltId,
      title: 'The target',
    });
    await scene.call(api.sites.update, { phpUploadLimit: 33 });
    const row = await platform.json(`sites copy ${scene.site.id} ${target.id} --php --yes`);
    expect((await platform.show(target)).phpUploadLimit).toBe(33);
    return becomes(
      { ...scene, row, shown: () => platform.show(target), question: 'This overwrites' },
      { phpUploadLimit: target.phpUploadLimit },
    );
  },

  async 'sites.deleteWithoutBackup'(platform) {
    const scene = await siteScene(platform, { files: { 'a.txt': 'a' } });
    runSql(
      platform,
      "update sites set backup_problem = 'The disk is full.' where id = ?",
      scene.row.id,
    );
    return withNoBackup(goes(scene));
  },

  async 'databases.deleteWithoutBackup'(platform) {
    const scene = await databaseScene(platform);
    await sqlIn(platform, scene.site, 'CREATE TABLE a (a INT)');
    return withNoBackup(goes(scene));
  },
};

function withNoBackup(scene) {
  async function check() {
    await scene.check();
    expect((await scene.person.client.call(api.backups.list, {})).rows).toEqual([]);
  }
  return { ...scene, check };
}
