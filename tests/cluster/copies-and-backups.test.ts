import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import {
  backUp,
  fingerprint,
  inWordpress,
  refusal,
  setVersion,
  sqlIn,
  versionedSite,
  versionsOf,
} from '../support/backups.ts';
import { useCluster } from '../support/cluster.ts';
import { run } from '../support/commands.ts';
import { itWhenLong } from '../support/long.ts';
import { Platform } from '../support/platform.ts';
import { runSql } from '../support/relocation.ts';
import { S3_KEY, s3Bucket } from '../support/s3.ts';

// Each test goes on with the cloud that the one before has left.
const cluster = useCluster({ PANEL_ALERT_SECONDS: '1' });
let panel, north, south, source, target, onS3, closeBucket;

const call = (op, input) => panel.admin.client.call(op, input);
const jobOf = ({ id }) => call(api.jobs.show, { jobId: id });
const unfinished = async () => (await call(api.jobs.list, { status: 'unfinished' })).rows;
const filesIn = ({ platform }, folder) => readdirSync(join(platform.data, 'agent', folder));
const restore = (backup, more) =>
  panel.json(`backups restore ${backup.id} --yes --skip-backup ${more}`.trim());

beforeAll(async () => {
  ({ panel } = cluster);
  [north, south] = cluster.machines;
  const bucket = await s3Bucket(cluster.network.ip, (close) => (closeBucket = close));
  onS3 = {
    PANEL_BACKUP_REPOSITORY: bucket.repository,
    PANEL_BACKUP_S3_ACCESS_KEY: S3_KEY,
    PANEL_BACKUP_S3_SECRET_KEY: 'secret',
  };
  source = await versionedSite(panel, 'north', { location: 'north' });
  target = await versionedSite(panel, 'south', { location: 'south' });
});
afterAll(() => closeBucket?.());

it('copies a WordPress to another machine, which keeps none of its secrets', async () => {
  const wp = (site, code) => inWordpress(panel, site, code);
  const live = await panel.createSite({ wordpress: true, location: 'north' });
  const staging = await call(api.sites.create, { boltId: target.boltId, title: 'Staging copy' });
  const post = (name) =>
    `wp_insert_post(['post_name' => '${name}', 'post_title' => 'Café 🙂', 'post_status' => 'publish', 'post_content' => home_url('/menu/')]);`;
  await wp(live, post('cake'));
  await panel.json(`sites copy ${live.id} ${staging.id} --yes --skip-backup`);
  const page = (await south.visit(`${staging.internalUrl}/cake/`)).bytes.toString();
  expect(page).toContain('Café 🙂');
  expect(page).toContain(`${staging.internalUrl}/menu/`);
  expect(page).not.toContain(live.hostname);

  const password = await wp(live, 'echo DB_PASSWORD;');
  const holds = async ({ platform: { data } }) =>
    (
      await run('grep', [
        '-rqF',
        '-D',
        'skip',
        '-e',
        password,
        '-e',
        live.apikey,
        join(data, 'agent'),
        join(data, 'cust'),
      ])
    ).code === 0;
  expect([await holds(north), await holds(south)]).toEqual([true, false]);

  await wp(staging, post('bun'));
  expect(await refusal(panel, `sites copy ${live.id} ${staging.id}`)).toContain(
    'and lost: 1 post.',
  );
  for (const { id } of [live, staging])
    await call(api.sites.delete, { siteId: id, skipBackup: true });
  await expect.poll(unfinished).toEqual([]);
});

it('undoes such a copy', async () => {
  const before = await fingerprint(panel, target);
  const made = await panel.json(`sites copy ${source.id} ${target.id} --yes`);
  expect(await versionsOf(panel, target)).toEqual(['north', 'north']);
  await panel.json(`sites copies undo ${made.id} --yes --skip-backup`);
  expect(await fingerprint(panel, target)).toBe(before);
});

it("restores a backup from another machine's folder, whole or one path", async () => {
  await panel.shell(source, "mkdir -m 500 'ré ad'; ln -s version.txt link; echo kept > one.txt");
  const backup = await backUp(panel, source);
  await restore(backup, `--site ${target.id} --path one.txt`);
  expect(await panel.shell(target, 'cat one.txt version.txt')).toBe('kept\nsouth');
  await restore(backup, `--site ${target.id}`);
  expect(await fingerprint(panel, target)).toBe(await fingerprint(panel, source));
  expect(readdirSync(`${south.platform.data}-backups`)).toEqual([
    expect.stringMatching(`^bolt-${target.boltId}-`),
  ]);
});

itWhenLong(
  'keeps the backups of a Bolt that has moved in use, until they expire or it is erased',
  async () => {
    const site = await versionedSite(panel, 'old', { location: 'north' });
    await panel.shell(site, 'touch ~/at-home');
    const [first, second] = [await backUp(panel, site), await backUp(panel, site)];
    const whole = await fingerprint(panel, site);
    const snapshots = () =>
      [north, south].map(
        ({ platform: { data } }) =>
          readdirSync(`${data}-backups`, { recursive: true }).filter((path) =>
            path.match(`^bolt-${site.boltId}-.*/snapshots/`),
          ).length,
      );
    // The records alone move, so that only the backup can bring the contents.
    await runSql(
      cluster,
      `update bolts set server_id = ${south.id} where id = ${site.boltId};
    update desired_states set server_id = ${south.id}, applied_revision = 0
    where (kind, record_id) in (('bolt', ${site.boltId}), ('site', ${site.id}))`,
    );
    await restore(first, '');
    expect(await fingerprint(panel, site)).toBe(whole);
    const file = join(panel.folder, 'moved.tar.gz');
    await panel.panel(`backups download ${first.id} --output ${file}`);
    expect((await run('tar', ['-xzOf', file, 'files/site/public/version.txt'])).stdout).toBe('old');

    await call(api.bolts.delete, { boltId: site.boltId, cancelImmediately: true });
    await expect.poll(unfinished).toEqual([]);
    expect(snapshots()).toEqual([2, 1]);
    await runSql(cluster, `update backups set expires_at = '2020' where id = ${second.id}`);
    await expect
      .poll(async () => (await call(api.backups.list, { siteId: site.id })).rows)
      .toHaveLength(2);
    expect(snapshots()).toEqual([1, 1]);
    await call(api.bolts.erase, { boltId: site.boltId });
    await expect.poll(unfinished).toEqual([]);
    expect(snapshots()).toEqual([0, 0]);
  },
);

itWhenLong(
  "changes nothing when the source's machine dies in mid-stream, and waits when the target's does",
  async () => {
    await setVersion(panel, target, 'south');
    // The dump stops at this table, for as long as a session holds it.
    await sqlIn(panel, source, 'CREATE TABLE zz AS SELECT 1');
    const hold = async () => {
      await panel.shell(source, 'rm -f ~/free');
      const held = panel
        .shell(
          source,
          `(echo 'LOCK TABLES zz WRITE; SELECT 1;'; until [ -e ~/free ]; do sleep 0.1; done) | mariadb -n > ~/held`,
        )
        .catch(() => undefined);
      await panel.shell(source, 'until [ -s ~/held ]; do sleep 0.1; done; rm ~/held');
      return { held };
    };
    const dieInMidStream = async (machine) => {
      const { held } = await hold();
      const job = await call(api.copies.start, {
        siteId: source.id,
        targetId: target.id,
        files: true,
        database: true,
        skipBackup: true,
      });
      await expect.poll(() => filesIn(south, 'uploads')).toHaveLength(1);
      await machine.agent.end('SIGKILL');
      await expect.poll(async () => (await jobOf(job)).status).not.toBe('in_progress');
      const left = await jobOf(job);
      const served = (await south.visit(`${target.internalUrl}/version.txt`)).bytes.toString();
      await machine.start();
      await machine.becomes('online');
      await panel.shell(source, 'touch ~/free');
      await held;
      return { ...left, served };
    };

    const before = await fingerprint(panel, target);
    expect(await dieInMidStream(north)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('north.example.com, does not answer. Nothing was changed'),
    });
    expect(await fingerprint(panel, target)).toBe(before);
    expect(filesIn(south, 'uploads')).toEqual([]);

    const waiting = await dieInMidStream(south);
    expect(waiting).toMatchObject({
      status: 'pending',
      waitingForServer: expect.any(String),
      served: 'south',
    });
    await expect.poll(unfinished).toEqual([]);
    expect(await versionsOf(panel, target)).toEqual(['north', 'north']);
    expect(filesIn(south, 'uploads')).toEqual([]);
  },
);

it("brings back a lost machine's sites from a shared repository, elsewhere and on its replacement", async () => {
  for (const machine of [north, south]) {
    await machine.agent.end('SIGTERM');
    Object.assign(machine.platform.env, onS3);
    await machine.start();
    await expect
      .poll(() => machine.show())
      .toMatchObject({ status: 'online', backupPlace: 'remote' });
  }
  await setVersion(panel, target, 'last');
  const [backup, whole] = [await backUp(panel, target), await fingerprint(panel, target)];
  expect(await refusal(panel, `staff servers recover ${south.id} --yes`)).toContain(
    'has lost no site',
  );
  const { env, options } = south.platform;
  await south.platform.remove();
  await south.becomes('offline');

  await restore(backup, `--site ${source.id}`);
  expect(await versionsOf(panel, source)).toEqual(['last', 'last']);

  south.platform = new Platform(env, options);
  const { joinToken } = await panel.json(`staff servers token ${south.id}`);
  await south.start('--url', panel.url, '--join', joinToken);
  const alerts = async () =>
    (await call(api.alerts.list, {})).rows.filter(({ kind }) => kind === 'sites_lost');
  await expect
    .poll(alerts)
    .toMatchObject([{ subjectId: south.id, text: expect.stringContaining('1 site') }]);
  await panel.json(`staff servers recover ${south.id} --yes`);
  await expect.poll(unfinished).toEqual([]);
  expect(await fingerprint(panel, target)).toBe(whole);
  expect((await south.visit(`${target.internalUrl}/version.txt`)).bytes.toString()).toBe('last');
  expect(await south.show()).toMatchObject({ lostSites: 0, backupPlace: 'remote' });
  expect(cluster.loggedErrors()).toEqual([]);
});

itWhenLong(
  'restores the platform without overwriting the machines that have served on',
  async () => {
    const { recoveryKey, failedSites } = await panel.json(`platform backup --data ${panel.data}`, {
      env: onS3,
    });
    expect(failedSites).toBe(0);
    await setVersion(panel, target, 'since');
    const unknown = await call(api.sites.create, { boltId: target.boltId, title: 'Made since' });
    for (const { server } of cluster.replicas) await server.end('SIGTERM');

    panel = new Platform({ ...panel.env, ...onS3, PANEL_DATABASE_URL: '' });
    cluster.replicas.push(panel);
    await panel.json(`platform restore --key-stdin --data ${panel.data}`, { input: recoveryKey });
    cluster.panel = await panel.serve('--no-agent');
    const made = await call(api.sites.create, { boltId: target.boltId, title: 'Made after' });
    expect(made.id).toBeGreaterThan(unknown.id);
    await backUp(panel, target);
    expect([await unfinished(), (await south.show()).lostSites]).toEqual([[], 0]);
    expect(await versionsOf(panel, target)).toEqual(['since', 'since']);
  },
);
