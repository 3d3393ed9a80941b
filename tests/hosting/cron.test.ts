import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { processesUsing } from '../support/processes.ts';
import { ownPlatform, usePlatform } from '../support/use-platform.ts';

const platform = usePlatform();

async function create(on, site, command, ...more) {
  const { json, stderr } = await on.panel([
    'cron',
    'create',
    '--site',
    `${site.id}`,
    '--schedule',
    '0 0 1 1 *',
    '--command',
    command,
    '--json',
    ...more,
  ]);
  expect(json, stderr).toMatchObject({ command });
  return json;
}

const history = async (on, { id }) => (await on.panel(`cron history ${id} --json`)).json;
const mails = async (on, { title }) =>
  (await on.panel(`staff outbox --search ${title} --json`)).json;

it(
  'fires by itself while the server is down, and its failure then reaches the outbox',
  { timeout: 240_000 },
  async () => {
    const own = await ownPlatform().serve('--no-agent');
    await own.launch('agent');
    const site = await own.createSite();
    await expect.poll(async () => (await own.show(site)).status).toBe('online');
    const everyMinute = ['--schedule', '* * * * *'];
    const off = await create(own, site, 'touch off');
    await own.panel(`cron disable ${off.id}`);
    await own.panel(['cron', 'update', `${off.id}`, ...everyMinute]);
    const job = await create(
      own,
      site,
      'date | tee -a ran.txt; echo no luck; exit 3',
      ...everyMinute,
      '--notifications',
      'errors',
    );
    await own.server.end('SIGTERM');

    const file = join(own.hostFolder(site), 'home/ran.txt');
    const runs = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
    const before = runs();
    await expect.poll(runs, { timeout: 90_000 }).not.toBe(before);
    await own.serve('--no-agent');
    await expect
      .poll(() => mails(own, site))
      .toMatchObject([
        {
          subject: expect.stringContaining('has failed'),
          body: expect.stringMatching(/code 3[^]*no luck/),
        },
      ]);
    expect((await history(own, job))[0]).toMatchObject({ manual: false });
    expect(await history(own, off)).toEqual([]);
  },
);

it("runs the whole command as typed, in the sandbox, with the site's variables", async () => {
  const site = await platform.createSite();
  await platform.panel(`env set WORD --site ${site.id} --value-stdin`, { input: 'hello\n' });
  const job = await create(
    platform,
    site,
    'touch "backup-$(date +%Y-%m-%d).txt"; echo $WORD $PWD; ls /cust/0',
  );
  const { code, stdout } = await platform.panel(`cron run ${job.id}`);
  expect([code, stdout]).toEqual([
    0,
    `hello ${join(site.webRoot, '../../home')}\n${site.webRoot.split('/')[3]}\n`,
  ]);
  expect(await platform.shell(site, 'ls ~')).toMatch(/^backup-\d{4}-\d\d-\d\d\.txt$/m);
  expect((await platform.panel(`logs --site ${site.id} --type cron`)).stdout).toMatch(
    /started: touch[^]*hello[^]*completed/,
  );
});

it.each([
  ['all', 3],
  ['errors', 1],
  ['none', 0],
])(
  'with notifications for %s, a success and two failures in a row give %i mails',
  async (notifications, count) => {
    const site = await platform.createSite();
    const job = await create(platform, site, 'mkdir once', '--notifications', notifications);
    const codes = [];
    for (let run = 0; run < 3; run++) codes.push((await platform.panel(`cron run ${job.id}`)).code);
    expect(codes).toEqual([0, 1, 1]);
    expect(await mails(platform, site)).toHaveLength(count);
  },
);

it('has one run at a time, shows the skipped turn, and ends with its site', async () => {
  const site = await platform.createSite();
  const job = await create(platform, site, 'sleep 150');
  expect((await platform.panel(`cron run ${job.id} --timeout 0`)).code).toBe(8);
  expect(await platform.panel(`cron run ${job.id}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('still going'),
  });
  expect((await history(platform, job)).map(({ status }) => status)).toEqual([
    'skipped',
    'in_progress',
  ]);

  await expect.poll(() => processesUsing(platform.hostFolder(site))).toContain('sleep 150 ');
  await platform.panel(['sites', 'delete', `${site.id}`, '--confirm', site.title]);
  expect(processesUsing(platform.hostFolder(site))).toEqual([]);
  expect(existsSync(join(platform.data, `logs/sites/${site.id}`))).toBe(false);
});

it('is stopped at the time limit, keeps the end of its output, and is never left running by a crash', async () => {
  const own = await ownPlatform({ PANEL_CRON_SECONDS: '3' }).serve();
  const job = await create(own, await own.createSite(), 'seq 200000; sleep 150');
  expect((await own.panel(`cron run ${job.id}`)).stderr).toContain('limit of 3 seconds');
  const [{ output }] = await history(own, job);
  expect([output.length, output.slice(-7)]).toEqual([16 * 1024, '200000\n']);

  await own.panel(`cron run ${job.id} --timeout 0`);
  await own.server.end('SIGKILL');
  await own.serve();
  await expect.poll(async () => (await history(own, job))[0].status).toBe('failed');
});

it("follows the site's time zone, and changes only what is named", async () => {
  const site = await platform.createSite();
  const job = await create(platform, site, 'true', '--comment', 'New year');
  await platform.panel(`sites update ${site.id} --time-zone asia/tokyo`);
  const { json } = await platform.panel([
    'cron',
    'update',
    'new year',
    '--notifications',
    'none',
    '--json',
  ]);
  expect(json).toMatchObject({
    id: job.id,
    comment: 'New year',
    schedule: job.schedule,
    nextRunAt: expect.stringContaining('-12-31T15:00'),
  });
});
