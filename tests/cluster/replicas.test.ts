import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { watchJob } from '../../src/core/client/jobs.ts';
import { useCluster } from '../support/cluster.ts';
import { folderWith } from '../support/folders.ts';
import { Postgres } from '../support/postgres.ts';
import { ownPlatform } from '../support/use-platform.ts';

const METRICS = 'a token for the metrics';
// Of its own, since these tests take it away.
const postgres = await new Postgres().start();
afterAll(() => postgres.remove());
const backups = join(postgres.folder, 'backups');
const cluster = useCluster({
  PANEL_DATABASE_URL: postgres.url,
  PANEL_TAKEOVER_SECONDS: '5',
  PANEL_ALERT_SECONDS: '2',
  PANEL_LOG_LEVEL: 'debug',
  PANEL_METRICS_TOKEN: METRICS,
  PANEL_BACKUP_REPOSITORY: backups,
  PANEL_BACKUP_TIME: new Date(Date.now() - 3_600_000).toISOString().slice(11, 16),
});
let site;

function logged({ processes }, message) {
  const lines = processes.flatMap(({ output }) => output.stderr.split('\n').slice(0, -1));
  return lines
    .filter((line) => line.includes(`"message":"${message}"`))
    .map((line) => JSON.parse(line));
}

const north = () => cluster.machines[0];
const page = async () => (await north().visit(site.internalUrl)).text;
const inHome = (name) => join(north().platform.hostFolder(site), 'home', name);
const marks = () => readFileSync(inHome('marks'), 'utf8');
const health = async ({ url }) => (await (await fetch(`${url}/healthz`)).json()).status;

/** Orders a deploy whose build waits for `finish`, and gives the replica that is in the middle of it. */
async function heldDeploy(text) {
  await cluster.panel.shell(site, 'rm -f ~/go; : > ~/marks');
  const build =
    'echo begun >> ~/marks; until [ -e ~/go ]; do sleep 0.1; done; echo built >> ~/marks';
  const folder = folderWith(cluster.panel.folder, { 'index.html': text });
  await cluster.panel.json([
    'deploy',
    folder,
    '--site',
    `${site.id}`,
    '--build',
    build,
    '--no-wait',
  ]);
  await expect.poll(marks).toBe('begun\n');
  const [{ jobId }] = await postgres.query('select max(id) as "jobId" from jobs');
  const runs = (replica) => logged(replica, 'A job runs').some((line) => line.jobId === jobId);
  await expect.poll(() => cluster.replicas.some(runs)).toBe(true);
  const runner = cluster.replicas.find(runs);
  const other = cluster.replicas.find((replica) => replica !== runner);
  const finish = async () => {
    writeFileSync(inHome('go'), '');
    expect((await watchJob(other.admin.client, jobId)).status).toBe('completed');
    expect(await page()).toBe(text);
    const ends = cluster.replicas.flatMap((replica) => logged(replica, 'A job has ended'));
    expect(ends.filter((line) => line.jobId === jobId)).toHaveLength(1);
  };
  return { jobId, runner, other, runs, finish };
}

it('shares sessions, and refuses a replica that has another key', async () => {
  const [first, second] = cluster.replicas;
  site = await first.createSite({ location: 'north' });
  expect((await second.panelAs(first.admin, `sites show ${site.id}`)).code).toBe(0);
  const stranger = ownPlatform(cluster.env);
  await expect(stranger.serve('--no-agent')).rejects.toThrow('Every replica needs the same');
  stranger.env.PANEL_SECRET_KEY_FILE = join(stranger.folder, 'none');
  await expect(stranger.serve('--no-agent')).rejects.toThrow('is missing');
});

it('stops a job in a replica that hangs, before another goes on with it', async () => {
  const { jobId, runner, other, runs, finish } = await heldDeploy('after a pause');
  const pid = Number(runner.apiPid());
  process.kill(pid, 'SIGSTOP');
  try {
    await expect.poll(marks).toBe('begun\nbegun\n');
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  await expect
    .poll(() => logged(runner, 'A lease was lost, and its work is left to others'))
    .toContainEqual(expect.objectContaining({ lease: `job ${jobId}` }));
  await finish();
  expect([runs(other), marks()]).toEqual([true, 'begun\nbegun\nbuilt\n']);
});

it("takes the platform's nightly backup once, on whichever replica", async () => {
  const backUp = (replica, flags) =>
    replica.panel(`platform backup --no-sites ${flags} --data ${replica.data}`);
  // Without a recovery key, each replica's own attempt of this night finds nothing to do.
  for (const { data } of cluster.replicas)
    await expect.poll(() => existsSync(join(data, 'platform-backup.at'))).toBe(true);
  expect((await backUp(cluster.panel, '--json')).json.recoveryKey).toMatch(/^\w{4}-/);
  const nightly = await Promise.all(
    cluster.replicas.map((replica) => backUp(replica, '--nightly')),
  );
  expect(nightly.map(({ code }) => code)).toEqual([0, 0]);
  const repositories = readdirSync(backups).filter((name) => name.startsWith('platform-'));
  expect(repositories.map((name) => readdirSync(join(backups, name, 'snapshots')).length)).toEqual([
    2,
  ]);
});

it('lets the other replica finish the job of one that is killed, once', async () => {
  const { jobId, runner, other, runs, finish } = await heldDeploy('after a kill');
  process.kill(Number(runner.apiPid()), 'SIGKILL');
  await runner.server.end('SIGKILL');
  await expect.poll(marks).toBe('begun\nbegun\n');
  await finish();
  const { log, requestId } = await other.admin.client.call(api.jobs.show, { jobId });
  expect([runs(other), marks()]).toEqual([true, 'begun\nbegun\nbuilt\n']);
  expect(log.filter(({ line }) => line.startsWith('Resuming'))).toHaveLength(1);
  expect(logged(north().platform, 'Operation')).toContainEqual(
    expect.objectContaining({ requestId, jobId, run: 2, operation: 'publishRelease' }),
  );
  const fired = logged(other, 'A schedule fires').length;
  await expect.poll(() => logged(other, 'A schedule fires').length).toBeGreaterThan(fired);
  await runner.serve('--no-agent');
});

it('has fired each schedule once in a period, and ordered one backup of a site for the night', async () => {
  await postgres.query("update sites set created_at = '2020', nightly_backup_at = ''");
  const nightly = () => postgres.query("select status from jobs where kind = 'nightly-backup'");
  await expect.poll(nightly).toEqual([{ status: 'completed' }]);

  const lines = cluster.replicas.flatMap((replica) => logged(replica, 'A schedule fires'));
  const tickets = await postgres.query(
    "select id, singleton_key as duty, singleton_on as period from pgboss.job where name = 'schedules'",
  );
  const periods = lines.map((line) =>
    JSON.stringify({ ...tickets.find(({ id }) => id === line.ticket), id: undefined }),
  );
  expect(new Set(periods).size).toBe(lines.length);
  expect([...new Set(lines.map(({ duty }) => duty))].sort()).toEqual([
    'alerts',
    'backup expiry',
    'billing',
    'inventories',
    'machine certificates',
    'updates',
  ]);
  expect(cluster.loggedErrors()).toEqual([]);
});

it.each([
  ['frozen', () => postgres.freeze(), () => postgres.thaw()],
  ['stopped', () => postgres.stop(), () => postgres.start()],
])(
  'answers 503 while PostgreSQL is %s, serves sites, and recovers with its job',
  async (state, takeAway, bringBack) => {
    const { finish } = await heldDeploy(`after it was ${state}`);
    const pids = cluster.replicas.map((replica) => replica.apiPid());
    const errors = () => cluster.replicas.map((replica) => replica.loggedErrors().length);
    const before = errors();
    await takeAway();
    for (const replica of cluster.replicas) {
      await expect(replica.admin.client.call(api.bolts.list, {})).rejects.toMatchObject({
        status: 503,
        message: expect.stringContaining("The panel's database is not available"),
      });
      expect(await health(replica)).toBe('database away');
      const metrics = await fetch(`${replica.url}/metrics`, {
        headers: { authorization: `Bearer ${METRICS}` },
      });
      expect(await metrics.text()).toContain('\npanel_database_up 0\n');
    }
    expect((await north().visit(site.internalUrl)).status).toBe(200);
    // The build ends while nobody can record that.
    writeFileSync(inHome('go'), '');
    await expect.poll(errors).toEqual(before.map((count) => count + 1));
    await bringBack();
    for (const replica of cluster.replicas) await expect.poll(() => health(replica)).toBe('ok');
    await finish();
    expect(cluster.replicas.map((replica) => replica.apiPid())).toEqual(pids);
    expect(errors()).toEqual(before.map((count) => count + 1));
  },
);
