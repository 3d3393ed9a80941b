import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { runSql } from '../parity/scenes.ts';
import {
  backUp,
  fingerprint,
  setVersion,
  sqlIn,
  versionedSite,
  versionsOf,
} from '../support/backups.ts';
import { removeFolder } from '../support/folders.ts';
import { itWhenLong } from '../support/long.ts';
import { createUser, signIn } from '../support/people.ts';
import { S3_KEY, s3Bucket } from '../support/s3.ts';
import { makeKey } from '../support/ssh.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const unfinished = async ({ admin }) =>
  (await admin.client.call(api.jobs.list, { status: 'unfinished' })).rows;

/** Stopped first, so that the agent hears of no end of the job and dies in the middle of it. */
async function killAll(platform, apiPid) {
  process.kill(apiPid, 'SIGSTOP');
  platform.server.child.kill('SIGKILL');
  process.kill(apiPid, 'SIGKILL');
  await platform.server.done;
}

itWhenLong(
  'leaves the old site or the new one when everything is killed during a copy or a restore',
  async () => {
    const platform = await ownPlatform().serve();
    const [source, target] = [
      await versionedSite(platform, 'new'),
      await versionedSite(platform, 'old'),
    ];
    const page = `<?php $login = parse_ini_file('/etc/panel/my.cnf'); $sql = new mysqli('localhost', $login['user'], $login['password'], $login['user']);
    echo file_get_contents('version.txt'), ' ', $sql->query('SELECT name FROM version')->fetch_column(), ' ', $sql->query('SELECT COUNT(*) FROM bulk')->fetch_column();`;
    for (const site of [source, target]) {
      await platform.writeFile(site, 'index.php', page);
      await sqlIn(
        platform,
        site,
        'CREATE TABLE bulk AS SELECT seq, MD5(seq) AS text FROM seq_1_to_100000',
      );
    }
    const backup = await backUp(platform, target);
    const { client } = platform.admin;
    const copy = () =>
      client.call(api.copies.start, {
        siteId: source.id,
        targetId: target.id,
        files: true,
        database: true,
        skipBackup: true,
      });
    const restore = () =>
      client.call(api.backups.restore, { backupId: backup.id, skipBackup: true });
    const state = (folder) => readdirSync(join(platform.data, 'agent', folder));
    const isLoading = () => state('journal').some((name) => name.endsWith('.sql'));
    const shows = (version) =>
      expect.poll(() => textAt(target.internalUrl)).toBe(`${version} ${version} 100000`);

    for (const [begin, moment, meanwhile, after] of [
      [copy, isLoading, 'old', 'new'],
      [restore, isLoading, 'new', 'old'],
      [
        copy,
        () => state('commits').filter((name) => !name.endsWith('.tmp')).length === 3,
        'new',
        'new',
      ],
    ]) {
      const apiPid = platform.apiPid();
      const job = await begin();
      await expect.poll(moment, { interval: 2 }).toBe(true);
      await killAll(platform, apiPid);
      const agent = await platform.launch('agent');
      await shows(meanwhile);
      await agent.end('SIGTERM');
      // Once it is committed, a cancel comes too late, and the job must not claim otherwise.
      if (meanwhile === after)
        runSql(platform, 'update jobs set cancel_requested = 1 where id = ?', job.id);
      await platform.serve();
      await expect.poll(() => unfinished(platform)).toEqual([]);
      expect((await client.call(api.jobs.show, { jobId: job.id })).status).toBe('completed');
      await shows(after);
      expect([...state('journal'), ...state('replacements')]).toEqual([]);
    }
  },
);

it('gives back every site from an S3 repository and the recovery key, once the data folder is gone', async () => {
  const bucket = await s3Bucket();
  const s3 = {
    PANEL_BACKUP_REPOSITORY: bucket.repository,
    PANEL_BACKUP_S3_ACCESS_KEY: S3_KEY,
    PANEL_BACKUP_S3_SECRET_KEY: 'secret',
  };
  const platform = await ownPlatform({ ...s3, PANEL_BRAND_NAME: 'Fjord: Hosting' }).serve();
  const owner = await createUser(platform);
  const site = await versionedSite(platform, 'one', { person: owner });
  const call = (op, input) => platform.admin.client.call(op, input);
  const sharer = await call(api.sites.create, { boltId: site.boltId, title: 'Sharer' });
  await call(api.databases.connect, { databaseIds: site.database.id, environmentIds: sharer.id });
  const archived = await platform.createSite({ files: { 'version.txt': 'archived' } });
  await call(api.bolts.delete, { boltId: archived.boltId, cancelImmediately: true });
  await expect.poll(() => unfinished(platform)).toEqual([]);
  const onMachine = (words, options) =>
    platform.panel(`platform ${words} --data ${platform.data}`, options);

  const { recoveryKey, failedSites } = (await onMachine('backup --json')).json;
  expect([recoveryKey, failedSites]).toEqual([expect.stringMatching(/^(\w{4}-){9}\w{4}$/), 0]);
  const again = await onMachine('backup --no-sites');
  expect([again.code, again.stdout + again.stderr]).toEqual([
    0,
    expect.not.stringContaining(recoveryKey),
  ]);
  // A backup that the platform's own knows nothing of.
  await setVersion(platform, site, 'two');
  await backUp(platform, site);
  const whole = await fingerprint(platform, site);
  expect((await onMachine('restore --key-stdin', { input: recoveryKey })).stderr).toContain(
    'holds a platform already',
  );
  await platform.server.end('SIGTERM');
  removeFolder(platform.data);
  delete platform.env.PANEL_BRAND_NAME;

  expect((await onMachine('restore --key-stdin', { input: '0'.repeat(40) })).stderr).toContain(
    'no platform backup for this recovery key',
  );
  const restored = await onMachine('restore --key-stdin --json', {
    input: ` ${recoveryKey.toUpperCase().replaceAll('-', ' ')}\r\n`,
  });
  expect(restored.json, restored.stderr).toMatchObject({ sites: 3 });
  expect(readFileSync(join(platform.data, 'settings.yaml'), 'utf8')).toContain('Fjord: Hosting');
  expect(statSync(join(platform.data, 'settings.yaml')).mode & 0o777).toBe(0o600);
  for (const name of Object.keys(s3)) delete platform.env[name];

  // While one Bolt's repository does not open, its sites stay empty. No night may back that up.
  runSql(
    platform,
    "update sites set created_at = '2020-01-01T00:00:00.000Z' where id = ?",
    site.id,
  );
  platform.env.PANEL_BACKUP_TIME = new Date(Date.now() - 3_600_000).toISOString().slice(11, 16);
  const keys = [...bucket.objects].filter(([name]) => name.match(`bolt-${site.boltId}-.*/keys/`));
  for (const [name] of keys) bucket.objects.delete(name);
  await platform.serve();
  await expect.poll(() => unfinished(platform)).toEqual([]);
  const { rows: jobs } = await call(api.jobs.list, { status: 'failed' });
  expect(jobs.map(({ kind }) => kind)).toEqual(['recover-site', 'recover-site']);
  for (const [name, key] of keys) bucket.objects.set(name, key);
  await call(api.bolts.restore, { boltId: archived.boltId });
  runSql(platform, "update sites set nightly_backup_at = '9999'");
  for (const { id } of jobs.toReversed()) await call(api.jobs.retry, { jobId: id });
  await expect.poll(() => unfinished(platform)).toEqual([]);
  expect(await textAt(`${archived.internalUrl}/version.txt`)).toBe('archived');
  expect(await textAt(`${site.internalUrl}/version.txt`)).toBe('two');
  expect(await fingerprint(platform, site)).toBe(whole);
  const { client } = await signIn(platform.url, owner);
  expect(await client.call(api.sites.show, { siteId: site.id })).toMatchObject({
    status: 'online',
    sshHostKey: site.sshHostKey,
    apikey: site.apikey,
  });
  expect(existsSync(`${platform.data}-backups`)).toBe(false);
});

itWhenLong('backs up to an SFTP server, the platform itself each night', async () => {
  // Its own site is that server, which the platform reaches over loopback like any other.
  const platform = await ownPlatform().serve();
  const [store, site] = [await platform.createSite(), await versionedSite(platform, 'one')];
  const key = makeKey(platform.folder);
  await platform.json(`ssh-keys add ${key.path}.pub --site ${store.id}`);
  await platform.json(`access set keys --site ${store.id}`);
  await platform.server.end('SIGTERM');
  Object.assign(platform.env, {
    PANEL_BACKUP_REPOSITORY: `sftp://${store.internalName}@127.0.0.1:${store.sshPort}/backups/`,
    PANEL_BACKUP_SSH_KEY_FILE: key.path,
    PANEL_BACKUP_TIME: new Date(Date.now() - 3_600_000).toISOString().slice(11, 16),
  });
  await platform.serve();
  expect((await platform.panel(`platform backup --no-sites --data ${platform.data}`)).code).toBe(0);
  const backup = await backUp(platform, site);
  await setVersion(platform, site, 'two');
  await platform.json(`backups restore ${backup.id} --yes --skip-backup`);
  expect(await versionsOf(platform, site)).toEqual(['one', 'one']);
  await expect.poll(() => existsSync(join(platform.data, 'platform-backup.at'))).toBe(true);
  expect(await platform.shell(store, 'ls ~/backups/platform-*/snapshots | wc -l')).toBe('2\n');
  expect(platform.loggedErrors()).toEqual([]);
});
