import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { waitUntil } from '../../src/system/waiting.ts';
import { databaseOn } from '../support/databases.ts';
import { connectedOn, hook, page } from '../support/deploys.ts';
import { folderWith, isRoot } from '../support/folders.ts';
import { packed, WINDOWS_ZIP } from '../support/old-sites.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const SMALL = {
  ...{ id: 'small', name: 'Small', price: 0, sites: 5, storage: 10, phpMemoryLimit: 64 },
  ...{ siteMemory: 192, siteCpu: 50, siteProcesses: 40, databaseConnections: 3 },
};
const ROOMY = { ...SMALL, id: 'roomy', name: 'Roomy', siteMemory: 512 };
const platform = usePlatform({ PANEL_PLANS: JSON.stringify([SMALL, ROOMY]) });
const call = (operation, input) => platform.admin.client.call(operation, input);
const exec = (site, ...command) =>
  platform.panel(['exec', '--site', `${site.id}`, '--', ...command]);

/** PHP that takes so many MB, whatever its own limit says. */
const take = (megabytes) =>
  `ini_set("memory_limit", "-1"); $held = str_repeat("x", ${megabytes} << 20); echo "took it";`;

async function groupsOf(site) {
  return (await platform.cgroups()).map((folder) => join(folder, site.internalName));
}

/** The text of the first of these files that the site's cgroups have. v1 and v2 name them differently. */
async function reading(site, ...files) {
  const paths = (await groupsOf(site)).flatMap((group) => files.map((file) => join(group, file)));
  return readFileSync(paths.find(existsSync), 'utf8').trim();
}

describe.runIf(isRoot)('a site', () => {
  const FILES = {
    ...page('served'),
    'greedy.php': `<?php ${take(300)}`,
    // Each shell leaves a sleeper behind.
    'spawn.php': '<?php for ($i = 0; $i < 100; $i++) @exec("sleep 600 >/dev/null 2>&1 &");',
  };
  const processes = async (site) => Number(await reading(site, 'pids.current'));
  const fill = async (site) => {
    const before = await reading(site, 'pids.events');
    await visit(`${site.internalUrl}/spawn.php`);
    // It counts the forks that were refused.
    expect(await reading(site, 'pids.events')).not.toBe(before);
    expect(await processes(site)).toBeLessThanOrEqual(40);
  };
  let site, neighbour;
  beforeAll(async () => {
    site = await platform.createSite({ files: FILES });
    neighbour = await platform.createSite({ files: page('next door') });
  });

  it('is held to its memory in requests, exec, cron, logins and builds, while a neighbour serves on', async () => {
    const [greedy, next] = await Promise.all([
      visit(`${site.internalUrl}/greedy.php`),
      textAt(neighbour.internalUrl),
    ]);
    expect([greedy.status, next]).toEqual([502, 'next door']);
    expect(await textAt(site.internalUrl)).toBe('served');
    expect(await exec(site, 'php', '-r', take(50))).toMatchObject({ stdout: 'took it' });
    expect(await exec(site, 'php', 'greedy.php')).toMatchObject({ code: 137, stdout: '' });

    const command = `php ${site.webRoot}/greedy.php`;
    const job = await call(api.cronjobs.create, {
      siteId: site.id,
      schedule: '0 0 1 1 *',
      command,
    });
    expect((await platform.panel(`cron run ${job.id}`)).stderr).toContain('runs out of memory');

    const key = makeKey(platform.folder);
    await platform.panel(`ssh-keys add ${key.path}.pub --site ${site.id}`);
    const login = await sshClient(site, key).run('ssh', `${command}; echo $?; ls /sys`);
    expect(login.stdout).toBe('137\n');

    const { git } = await connectedOn(platform, FILES, { build: 'php greedy.php' });
    expect((await git('deploy')).stderr).toContain('runs out of memory');
  });

  it('has half of its memory for /tmp', async () => {
    const write = (bytes) => exec(site, 'sh', '-c', `head -c ${bytes} /dev/zero >/tmp/a`);
    const half = (SMALL.siteMemory / 2) * 1024 ** 2;
    expect((await write(half)).code).toBe(0);
    expect((await write(half + 1)).stderr).toContain('No space left');
  });

  it("follows its Bolt's plan up and down", async () => {
    const switchTo = (plan) => call(api.subscriptions.update, { boltId: site.boltId, plan });
    await switchTo('roomy');
    expect(await textAt(`${site.internalUrl}/greedy.php`)).toBe('took it');
    await switchTo('small');
    expect(await reading(site, 'memory.max', 'memory.limit_in_bytes')).toBe(`${192 << 20}`);
  });

  it('is slowed to its share of a core', async () => {
    const slowed = async () =>
      Number(/nr_throttled (\d+)/.exec(await reading(neighbour, 'cpu.stat'))[1]);
    const before = await slowed();
    await exec(neighbour, 'php', '-r', 'while (getrusage()["ru_utime.tv_usec"] < 400000);');
    expect(await reading(neighbour, 'cpu.max', 'cpu.cfs_quota_us')).toMatch(/^50000\b/);
    expect(await slowed()).toBeGreaterThan(before);
  });

  it('gets room for the PHP memory that staff give it, and a lower limit reaches what is running', async () => {
    await call(api.sites.update, { siteId: site.id, phpMemoryLimit: 512 });
    expect(await textAt(`${site.internalUrl}/greedy.php`)).toBe('took it');
    expect((await platform.panel(`sites usage ${site.id}`)).stdout).toContain(
      '640 MB of memory, 50% of a core, 40 processes',
    );

    const holder = exec(site, 'php', '-r', `${take(300)} touch("holding"); sleep(600);`);
    await waitUntil(() => existsSync(join(platform.data, site.webRoot, 'holding')), 20_000);
    await call(api.sites.update, { siteId: site.id, phpMemoryLimit: 64 });
    expect(await holder).toMatchObject({ code: 137, stdout: 'took it' });
    expect(await textAt(site.internalUrl)).toBe('served');
  });

  it('is held to its processes while a neighbour serves on, and can be restarted, disabled and deleted', async () => {
    const siteId = site.id;
    await fill(site);
    expect(await textAt(neighbour.internalUrl)).toBe('next door');
    expect((await exec(neighbour, 'true')).code).toBe(0);
    expect(await textAt(site.internalUrl)).toBe('served');

    await call(api.php.reload, { siteId });
    expect(await textAt(site.internalUrl)).toBe('served');
    expect((await exec(site, 'true')).code).toBe(0);

    await fill(site);
    await call(api.sites.update, { siteId, enabled: false });
    await expect.poll(() => processes(site)).toBe(0);
    await call(api.sites.update, { siteId, enabled: true });

    await fill(site);
    await watchJob(
      platform.admin.client,
      (await platform.admin.client.send(api.sites.delete, { siteId })).jobId,
    );
    expect((await groupsOf(site)).filter(existsSync)).toEqual([]);
  });

  it('takes changes while a command has all of its processes, and serves again when that ends', async () => {
    const forks = `$n = 0; while ($n++ < 200 && ($pid = @pcntl_fork()) > 0);
      if ($pid === 0) sleep(600); touch("full"); while (!file_exists("enough")) usleep(20000);`;
    const flag = (name) => join(platform.data, neighbour.webRoot, name);
    const hog = exec(neighbour, 'php', '-r', forks);
    await waitUntil(() => existsSync(flag('full')), 20_000);
    expect(await processes(neighbour)).toBe(40);
    expect((await exec(neighbour, 'true')).stderr).toContain('Resource temporarily unavailable');

    await call(api.sites.update, { siteId: neighbour.id, phpUploadLimit: 32 });
    expect((await visit(neighbour.internalUrl)).status).toBe(502);
    writeFileSync(flag('enough'), '');
    await hog;
    await expect.poll(() => textAt(neighbour.internalUrl)).toBe('next door');
  });
});

it("a database's user is held to its connections, which keeps neither an export nor an import out", async () => {
  const { id, site, sql, load } = await databaseOn(platform);
  await sql('CREATE TABLE kept (a int); CREATE VIEW seen AS SELECT * FROM kept;');
  const connect = `mysqli_report(MYSQLI_REPORT_OFF); $held = [];
    [$db] = json_decode(file_get_contents("/etc/panel/databases.json"));
    $open = fn() => @mysqli_connect("localhost", $db->user, $db->password);`;
  const most = async () =>
    (
      await exec(
        site,
        'php',
        '-r',
        `${connect} while (count($held) < 20 && $held[] = $open());
      echo count(array_filter($held)), " ", mysqli_connect_errno();`,
      )
    ).stdout;
  expect(await most()).toBe('3 1226');

  // It takes every connection that comes free, as the workers of a busy site do.
  const flag = (name) => join(platform.data, site.webRoot, name);
  const hog = exec(
    site,
    'php',
    '-r',
    `${connect} while (!file_exists("enough")) {
    $held = array_filter($held, fn($link) => $link && @$link->query("DO 1"));
    if (count($held) < 20 && !($held[] = $open())) { touch("full"); usleep(2000); } }`,
  );
  await waitUntil(() => existsSync(flag('full')), 20_000);
  expect((await platform.panel(`db export ${id}`)).stdout).toContain('CREATE TABLE `kept`');
  expect((await load('DROP VIEW seen; nonsense;')).stderr).toContain('The database is as it was.');
  writeFileSync(flag('enough'), '');
  await hog;
  await expect.poll(most).toBe('3 1226');

  await call(api.php.workers, { siteId: site.id, phpMaxWorkers: 50 });
  await expect.poll(most).toBe('5 1226');
});

it('an import must fit its Bolt, as it is sent and unpacked', async () => {
  const site = await platform.createSite();
  const refusalOf = async (script) => {
    const archive = packed(platform, { 'index.html': 'new' }, script);
    return (await platform.panel(`sites import ${archive} --site ${site.id}`)).stderr;
  };
  expect(await refusalOf('truncate -s 11M $0')).toContain(
    'The upload has 11 MB, and this Bolt has 10 MB free',
  );
  for (const script of [
    `truncate -s 11M zeros; ${WINDOWS_ZIP}`,
    `yes "SELECT '$(seq -s, 999)';" | head -n 3000 | gzip >a.sql.gz; tar -cf $0 .`,
  ])
    expect(await refusalOf(script)).toContain('larger than the 10 MB that this Bolt has free');
});

it('a full Bolt is refused what would add to it, loses nothing, and is let on once it has room', async () => {
  const { site, repository, git, history, settled, live } = await connectedOn(
    platform,
    page('one'),
  );
  const database = await platform.json(`db create first --site ${site.id}`);
  const empty = await call(api.sites.create, { boltId: site.boltId, title: 'Left empty' });
  await git('deploy');
  await platform.shell(site, 'head -c 12M /dev/urandom > ~/big');
  // A deploy has the site measured.
  await repository.commit(page('two'));
  await git('deploy');
  const usage = () => platform.panel(`bolts usage ${site.boltId}`);
  await expect.poll(async () => (await usage()).stderr).toContain('used all of its storage');

  const folder = folderWith(platform.folder, { ...page('three'), 'a.sql': 'SELECT 1;' });
  const FULL = /storage is full: it uses 12 MB of 10 MB/;
  for (const words of [
    `sites create another --bolt ${site.boltId}`,
    `db create second --site ${site.id}`,
    `db import ${database.id} ${folder}/a.sql`,
    `deploy ${folder} --site ${site.id}`,
    `sites import ${folder} --site ${site.id} --yes`,
    `git deploy --site ${site.id}`,
  ])
    expect((await platform.panel(words)).stderr, words).toMatch(FULL);
  await expect(call(api.sites.installWordpress, { siteId: empty.id })).rejects.toThrow(FULL);
  await hook(repository.git.deploymentUrl);
  await settled();
  expect((await history())[0]).toMatchObject({
    source: 'push',
    error: expect.stringMatching(FULL),
  });
  expect(await live()).toBe('two');
  // There is one for 80% too, if the site was measured while the file was being written.
  const { rows } = await call(api.mail.list, { q: `${site.title} has used 100%` });
  expect(rows.map(({ subject }) => subject)).toEqual([
    `${site.title} has used 100% of its storage`,
  ]);

  for (const words of [
    `git rollback --site ${site.id}`,
    `db export ${database.id}`,
    `db delete ${database.id} --confirm first`,
  ])
    expect(await platform.panel(words), words).toMatchObject({ code: 0 });
  expect(await live()).toBe('one');

  const { id: addonId } = await call(api.addons.add, { siteId: site.id, addon: 'storage' });
  const spec = join(platform.data, `agent/bolts/${site.boltId}.json`);
  await expect.poll(() => JSON.parse(readFileSync(spec, 'utf8')).storage).toBe(10_250);
  expect((await platform.panel(`db create second --site ${site.id}`)).code).toBe(0);
  await call(api.addons.remove, { siteId: site.id, addonId });

  expect((await platform.panel(`db create third --site ${site.id}`)).stderr).toMatch(FULL);
  await platform.shell(site, 'rm ~/big');
  expect((await platform.panel(`db create third --site ${site.id}`)).code).toBe(0);
});

it('doctor says which limits are enforced and passes, and stopping removes the cgroups', async () => {
  const { code, stdout } = await platform.panel(`doctor --data ${platform.data}`);
  expect(code).toBe(0);
  for (const name of ['Memory', 'CPU', 'Process'])
    expect(stdout).toContain(
      isRoot ? `ok    ${name} limits: enforced` : `warn  ${name} limits: Not enforced. Only root`,
    );
  expect(stdout).toMatch(
    /^(ok {4}Storage quotas: enforced|warn {2}Storage quotas: Not enforced\. \w)/m,
  );

  const groups = await platform.cgroups();
  expect(groups.filter(existsSync)).toEqual(groups);
  await platform.server.end('SIGTERM');
  expect(groups.filter(existsSync)).toEqual([]);
});
