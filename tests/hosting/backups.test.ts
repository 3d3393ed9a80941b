import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { runSql } from '../parity/scenes.ts';
import {
  backUp,
  fingerprint,
  refusal,
  setVersion,
  sqlIn,
  versionedSite,
  versionsOf,
} from '../support/backups.ts';
import { isRoot, onFullDisk } from '../support/folders.ts';
import { createUser } from '../support/people.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform({
  PANEL_ALERT_SECONDS: '1',
  PANEL_BACKUP_TIME: hoursAgo(2).slice(11, 16),
});
const call = (op, input = {}) => platform.admin.client.call(op, input);
const restore = (backup, more = '') => platform.json(`backups restore ${backup.id} --yes${more}`);
const backupsOf = async (site) => (await call(api.backups.list, { siteId: site.id })).rows;

function hoursAgo(hours) {
  return new Date(Date.now() - hours * 3_600_000).toISOString();
}

/** The operator's log has it too. That is taken out, since the file must end with no error there. */
function expectLogged(text) {
  expect(platform.loggedErrors()).toSatisfy(
    (lines) => lines.length > 0 && lines.every((line) => line.match(text)),
  );
  platform.server.output.stderr = '';
}

function repositoryOf({ boltId }) {
  const place = `${platform.data}-backups`;
  return join(
    place,
    readdirSync(place).find((name) => name.startsWith(`bolt-${boltId}-`)) ?? 'none',
  );
}

describe('a backup of a site', () => {
  let site, backup, whole;

  beforeAll(async () => {
    site = await versionedSite(platform, 'one', {
      files: { 'up loads/[é]*.txt': 'Café 🙂', 'index.php': '<?php echo "up";' },
    });
    await platform.shell(
      site,
      `echo secret > ../private; chmod 600 ../private; ln -s version.txt link; echo notes > ~/notes; printf x > "$(printf 'latin\\351')"; mkdir -m 555 locked`,
    );
    await sqlIn(
      platform,
      site,
      `CREATE TABLE orders (id INT PRIMARY KEY, note TEXT, data BLOB); INSERT INTO orders VALUES (1, 'Café 🙂', 0x00FF27);
       CREATE TABLE old (a INT) ENGINE=MyISAM; INSERT INTO old VALUES (7); CREATE VIEW seen AS SELECT id FROM orders`,
    );
    whole = await fingerprint(platform, site);
    backup = await backUp(platform, site);
  });

  it('brings back wrecked files and tables, and is preceded by one of the wreck', async () => {
    expect(backup).toMatchObject({
      status: 'completed',
      kind: 'manual',
      problem: null,
      databases: [{ name: 'shop-staging' }],
    });
    await platform.shell(
      site,
      'rm -r up* index.php ~/notes; echo junk > junk; chmod 000 junk; echo two > version.txt',
    );
    await sqlIn(platform, site, 'DROP TABLE orders; DELETE FROM old; CREATE TABLE junk (a INT)');
    await restore(backup);
    expect(await fingerprint(platform, site)).toBe(whole);
    expect(await textAt(site.internalUrl)).toBe('up');
    expect(await sqlIn(platform, site, 'SELECT * FROM seen')).toBe('1\n');
    expect((await backupsOf(site))[0]).toMatchObject({
      kind: 'before_restore',
      status: 'completed',
      problem: expect.stringContaining('view seen'),
    });
    expect(await platform.shell(site, 'ls -A ~/..')).not.toContain('.replace');
  });

  it('gives back one path, the files or one database, and nothing else', async () => {
    await setVersion(platform, site, 'two');
    await platform.shell(site, 'rm -r up*');
    await platform.json([
      'backups',
      'restore',
      `${backup.id}`,
      '--path',
      '/up loads/[é]*.txt',
      '--yes',
      '--skip-backup',
    ]);
    expect(await platform.shell(site, 'cat up*/*')).toBe('Café 🙂');
    expect(await refusal(platform, `backups restore ${backup.id} --path nothing --yes`)).toContain(
      'The backup has no public/nothing.',
    );
    expect(await versionsOf(platform, site)).toEqual(['two', 'two']);
    await restore(backup, ' --database Shop-Staging --skip-backup');
    expect(await versionsOf(platform, site)).toEqual(['two', 'one']);
    await setVersion(platform, site, 'three');
    await restore(backup, ' --only files --skip-backup');
    expect(await versionsOf(platform, site)).toEqual(['one', 'three']);
  });

  it('makes a deleted database anew, once, and gives wp-config.php its login', async () => {
    const shop = await versionedSite(platform, 'one');
    const config = `<?php define('DB_NAME', '${shop.database.dbName}'); define('DB_USER', 'x'); define('DB_PASSWORD', 'x');`;
    await platform.writeFile(shop, 'wp-config.php', config);
    await platform.shell(shop, 'echo notes > ~/notes; chmod 555 ~/site/');
    const kept = await backUp(platform, shop);
    await platform.shell(shop, 'rm ~/notes');
    await platform.json(`db delete ${shop.database.id} --confirm shop-staging --skip-backup`);
    const login = `require 'wp-config.php'; echo (new mysqli('localhost', DB_USER, DB_PASSWORD, DB_NAME))->query('SELECT name FROM version')->fetch_column();`;
    for (const more of ['', ' --only files', ' --only database']) {
      await restore(kept, ` --skip-backup${more}`);
      expect(await platform.shell(shop, 'php; cat ~/notes', `<?php ${login}`)).toBe('onenotes\n');
    }
    expect((await call(api.databases.list, { boltId: shop.boltId })).rows).toHaveLength(1);
  });

  it('downloads as an archive', async () => {
    const file = join(platform.folder, 'backup.tar.gz');
    expect((await platform.panel(`backups download ${backup.id} --output ${file}`)).code).toBe(0);
    const read = (name) => execFileSync('tar', ['-xzOf', file, name], { encoding: 'utf8' });
    expect(read('files/site/private')).toBe('secret\n');
    expect(read(`databases/${site.database.dbName}.sql`)).toContain('Café 🙂');
  });

  it('is out of the reach of every site', async () => {
    expect(existsSync(join(repositoryOf(site), 'config'))).toBe(true);
    const seen = await platform.shell(
      site,
      `ls ${platform.folder} /run/repository 2>&1 || true; cat /proc/*/environ /etc/panel/* 2>/dev/null | grep -ac RESTIC || true`,
    );
    expect(seen).toMatch(/No such file.*\n.*No such file.*\n0\n$/);
  });

  it('outlives its site, whose deletion takes a last one, and goes into another', async () => {
    await setVersion(platform, site, 'last');
    await platform.shell(site, 'ln -s "$PWD/version.txt" absolute');
    await platform.json(`sites delete ${site.id} --confirm ${site.title}`);
    const [last] = await backupsOf(site);
    expect(last).toMatchObject({ kind: 'before_deletion', siteExists: false });
    expect(await refusal(platform, `backups restore ${last.id} --yes`)).toContain(
      'has been deleted',
    );
    const other = await platform.createSite();
    await restore(last, ` --site ${other.id} --skip-backup`);
    expect(await versionsOf(platform, other)).toEqual(['last', 'last']);
    expect(await textAt(`${other.internalUrl}/absolute`)).toBe('last');
  });

  it('expires with its plan, and goes with its Bolt', async () => {
    const snapshots = () => readdirSync(join(repositoryOf(site), 'snapshots')).length;
    expect([
      snapshots(),
      Math.round((Date.parse(backup.expiresAt) - Date.parse(backup.createdAt)) / 86_400_000),
    ]).toEqual([3, 7]);
    runSql(platform, 'update backups set expires_at = ? where id = ?', hoursAgo(1), backup.id);
    await expect.poll(async () => (await backupsOf(site)).length).toBe(2);
    expect(snapshots()).toBe(2);
    const folder = repositoryOf(site);
    const sibling = await call(api.sites.create, { boltId: site.boltId, title: 'The sibling' });
    await platform.writeFile(sibling, 'a.txt', 'a');
    await call(api.bolts.delete, { boltId: site.boltId, cancelImmediately: true });
    await expect
      .poll(() => backupsOf(sibling))
      .toMatchObject([{ kind: 'before_deletion', status: 'completed' }]);
    await watchJob(
      platform.admin.client,
      (await call(api.bolts.erase, { boltId: site.boltId })).id,
    );
    expect(existsSync(folder)).toBe(false);
  });
});

it('takes one each night, keeps the newest, and alerts owner and staff to an overdue or failed one', async () => {
  const owner = await createUser(platform);
  const site = await versionedSite(platform, 'one', { person: owner });
  const alerts = async () =>
    (await call(api.alerts.list)).rows
      .filter(({ kind, subjectId }) => kind.startsWith('backup') && subjectId === site.id)
      .map(({ kind }) => kind);
  const mails = async () =>
    (await call(api.mail.list)).rows
      .filter(({ recipient }) => recipient === owner.email)
      .map(({ subject }) => subject);

  runSql(
    platform,
    "update sites set created_at = ?, nightly_backup_at = '9999' where id = ?",
    hoursAgo(40),
    site.id,
  );
  await expect.poll(alerts).toEqual(['backup_overdue']);
  expect((await call(api.alerts.list)).rows.map(({ text }) => text).join()).toContain(
    'panel platform backup',
  );
  runSql(platform, "update sites set nightly_backup_at = '' where id = ?", site.id);
  await expect.poll(alerts).toEqual([]);
  const [nightly, ...more] = await backupsOf(site);
  expect([nightly.kind, more]).toEqual(['nightly', []]);
  runSql(platform, 'update backups set expires_at = ? where id = ?', hoursAgo(1), nightly.id);

  const keys = join(repositoryOf(site), 'keys');
  renameSync(keys, `${keys}.away`);
  expect(await refusal(platform, `backups create --site ${site.id}`)).toContain('restic failed');
  await expect.poll(alerts).toEqual(['backup_failed']);
  expect(await mails()).toEqual(
    expect.arrayContaining([
      `The backup of ${site.title} has failed`,
      `The backup of ${site.title} is overdue`,
    ]),
  );
  expect((await backupsOf(site)).map(({ status }) => status)).toEqual(['failed', 'completed']);
  expect(await refusal(platform, `sites delete ${site.id} --confirm ${site.title}`)).toContain(
    'skip the backup',
  );
  expect(await textAt(`${site.internalUrl}/version.txt`)).toBe('one');
  // Or it would expire with its site, and that would fail at some later moment for want of the keys.
  runSql(platform, 'update backups set expires_at = ? where id = ?', hoursAgo(-24), nightly.id);
  await platform.json(`sites delete ${site.id} --confirm ${site.title} --skip-backup`);
  renameSync(`${keys}.away`, keys);
  expectLogged('restic failed');
});

it.runIf(isRoot)('says that a disk is full, loses nothing, and works once it is not', async () => {
  const [source, target] = [
    await versionedSite(platform, 'new'),
    await versionedSite(platform, 'old'),
  ];
  const FULL = /disk is full/;
  await backUp(platform, source);
  await platform.shell(source, 'head -c 1M /dev/urandom > large');
  await sqlIn(platform, source, 'CREATE TABLE bulk AS SELECT MD5(seq) FROM seq_1_to_30000');
  for (const folder of [join(platform.data, 'agent/dumps'), repositoryOf(source)])
    await onFullDisk(folder, async () =>
      expect(await refusal(platform, `backups create --site ${source.id}`)).toMatch(FULL),
    );
  const backup = await backUp(platform, source);
  const before = await fingerprint(platform, target);
  const overwrites = [
    `sites copy ${source.id} ${target.id} --yes --skip-backup`,
    `backups restore ${backup.id} --site ${target.id} --yes --skip-backup`,
  ];
  await onFullDisk(platform.hostFolder(target), async () => {
    for (const words of overwrites) expect(await refusal(platform, words)).toMatch(FULL);
    expect(await fingerprint(platform, target)).toBe(before);
    expect(await textAt(`${target.internalUrl}/version.txt`)).toBe('old');
  });
  await platform.json(overwrites[1]);
  expect(await versionsOf(platform, target)).toEqual(['new', 'new']);
  expectLogged(/disk is full|ENOSPC/);
});

it('refuses a damaged backup, and leaves the site as it was', async () => {
  const site = await versionedSite(platform, 'one');
  const backup = await backUp(platform, site);
  await setVersion(platform, site, 'two');
  const data = join(repositoryOf(site), 'data');
  for (const pack of readdirSync(data, { recursive: true }).filter((name) => name.length > 2)) {
    rmSync(join(data, pack));
    writeFileSync(join(data, pack), Buffer.alloc(100_000));
  }
  for (const only of ['files', 'database'])
    expect(
      await refusal(platform, `backups restore ${backup.id} --only ${only} --yes --skip-backup`),
    ).toContain('restic failed');
  expect(await versionsOf(platform, site)).toEqual(['two', 'two']);
  expect((await visit(`${site.internalUrl}/version.txt`)).status).toBe(200);
  expectLogged('restic failed');
});
