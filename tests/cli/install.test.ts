import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/server/db/open.ts';
import { readPlatformValue, setPlatformValue } from '../../src/server/db/platform-values.ts';
import { saveCopy } from '../../src/server/db/upgrade.ts';
import { run, runPanel } from '../support/commands.ts';
import { folderWith } from '../support/folders.ts';
import { ADMIN } from '../support/people.ts';
import { freePort } from '../support/ports.ts';
import { ownPlatform } from '../support/use-platform.ts';

const NAMES = ['--base-domain', 'example.net', '--panel-domain', 'panel.example.com'];

/** A machine with no systemd running, whose /etc holds these files. */
async function machine(files = {}, env = {}) {
  const platform = ownPlatform({ PANEL_HOST: '127.0.0.1', ...env });
  await platform.choosePorts();
  const root = folderWith(platform.folder, files);
  const units = join(root, 'etc/systemd/system');
  const data = join(platform.folder, 'my data 100%');
  const install = (words, options) =>
    platform.panel(['install', '--root', root, '--data', data, ...words], options);
  return {
    platform,
    root,
    units,
    data,
    install,
    settings: () => readFileSync(join(data, 'settings.yaml'), 'utf8'),
  };
}

it("shows its plan, leaves sshd's ports alone, and changes nothing without a yes", async () => {
  const { install, data, units } = await machine(
    {
      'etc/ssh/sshd_config': 'Include sshd_config.d/*.conf\n#Port 2224\nPort 2222\n',
      'etc/ssh/sshd_config.d/own.conf': 'ListenAddress [::]:2223\n',
      'etc/systemd/system/multi-user.target.wants/nginx.service': '',
    },
    { PANEL_SSH_PORT: '', PANEL_SMTP_URL: 'smtp://me:hunter2@127.0.0.1' },
  );
  const dry = await install([...NAMES, '--dry-run']);
  expect(dry.code, dry.stderr).toBe(0);
  expect(dry.stdout).toMatch(/sshPort 2224.*smtpUrl[^]*Warning: Debian's own nginx/);
  expect(dry.stdout).not.toContain('hunter2');

  expect(await install(NAMES)).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect((await install([...NAMES, '--ssh-port', '2223', '-y'])).stderr).toContain(
    "belongs to this machine's own sshd",
  );
  expect([existsSync(data), readdirSync(units)]).toEqual([false, ['multi-user.target.wants']]);
});

it('names what is missing, and the program that holds a port', async () => {
  const { install, platform, data } = await machine();
  const holder = createServer();
  await once(holder.listen(platform.env.PANEL_HTTP_PORT, '127.0.0.1'), 'listening');
  onTestFinished(() => void holder.close());
  const refusals = [
    [[], 'Give --base-domain and --panel-domain.'],
    [['--role', 'edge'], 'There is no role "edge"'],
    [['--role', 'server', '--base-domain', 'example.net'], 'Set PANEL_DATABASE_URL'],
    [['--base-domain', 'example.net', '--panel-domain', '192.0.2.1'], 'must be a domain name'],
    [['--base-domain', '192.0.2.1'], 'a domain name, and not an address'],
    [['--role', 'all', '--join', 'bpj_0'], 'are for a further hosting machine'],
    [NAMES, `(process ${process.pid}). Stop it, or choose another port with --http-port.`],
  ];
  for (const [words, reason] of refusals)
    expect((await install([...words, '-y'])).stderr).toContain(reason);
  expect(existsSync(data)).toBe(false);
});

it('does not wait for a PostgreSQL that is away', async () => {
  const PANEL_DATABASE_URL = `postgres://panel:hunter2@127.0.0.1:${await freePort()}/panel`;
  const { install, data } = await machine({}, { PANEL_DATABASE_URL });
  const { code, stderr } = await install([...NAMES, '-y']);
  expect([code, existsSync(data)]).toEqual([1, false]);
  expect(stderr).toContain('PostgreSQL cannot be used: connect ECONNREFUSED');
});

it("writes units that systemd accepts, keeps the operator's settings, and can go back after an upgrade", async () => {
  const { install, platform, data, units, settings } = await machine();
  mkdirSync(data);
  writeFileSync(
    join(data, 'settings.yaml'),
    '# Ours\nbrand_name: 007 # keep\nbase-domain: old.example.net\n',
  );
  const first = await install([...NAMES, '-y']);
  expect(first.stdout, first.stderr).toContain('https://panel.example.com');
  expect(settings()).toMatch(/^# Ours\nbrand_name: 007 # keep\nbase-domain: example.net\n/);
  expect(settings()).not.toContain(ADMIN.password);

  const enabled = readdirSync(join(units, 'multi-user.target.wants'));
  expect(enabled).toHaveLength(3);
  expect(
    await run('systemd-analyze', ['verify', ...enabled.map((name) => join(units, name))]),
  ).toMatchObject({ code: 0, stderr: '' });
  expect((await install([])).stdout).toContain('Everything is as it should be.');
  expect((await install(['--role', 'agent'])).stderr).toContain('installed with the role all');

  const rollback = (...more) => platform.panel(['platform', 'rollback', '--data', data, ...more]);
  expect((await rollback('-y')).stderr).toContain('No upgrade has saved the database');
  const db = await openDatabase(join(data, 'server/panel.db'), console);
  onTestFinished(() => db.destroy());
  await db.updateTable('servers').set({ synced_instance: 'still running' }).execute();
  await saveCopy(db, join(data, 'server/upgrades'), 'upgrade');
  await setPlatformValue(db, 'later', 'yes');
  await sql`insert into kysely_migration values ('999-later', '9999-01-01T00:00:00Z')`.execute(db);
  for (const refused of [
    await install(['--dry-run']),
    await platform.panel(['platform', 'backup', '--data', data]),
    await runPanel(['staff', 'users', 'reset-password', ADMIN.email, '--data', data]),
  ])
    expect(refused.stderr).toContain('written by a newer Bolt Panel');
  expect((await rollback()).code).toBe(2);
  expect((await rollback('-y', '--json')).json.replaced).toContain('before-rollback');
  expect(await readPlatformValue(db, 'later')).toBeUndefined();
  expect(await db.selectFrom('servers').select('synced_instance').execute()).toEqual([
    { synced_instance: null },
  ]);
});

it('a further hosting machine joins, and gets no server', async () => {
  const panel = await ownPlatform().serve('--no-agent');
  const { joinToken } = await panel.json(
    'staff servers create second.example.net --location local',
  );
  const { install, units, settings } = await machine(
    {},
    { PANEL_AGENT_PORT: `${await freePort()}` },
  );
  expect((await install(['--role', 'agent', '-y'])).stderr).toContain('needs --join and --url');

  const words = ['--url', panel.url, '--join', '-', '-y'];
  expect((await install(words, { input: joinToken })).stdout).toContain('point *.s2.');
  expect(readdirSync(join(units, 'multi-user.target.wants'))).toEqual([
    'bolt-panel-agent.service',
    'bolt-panel-daemons.service',
  ]);
  expect(settings()).not.toContain(joinToken);
  expect((await install(words, { input: joinToken })).stdout).toContain(
    'Everything is as it should be.',
  );
});
