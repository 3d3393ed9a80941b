import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  symlinkSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { run } from '../support/commands.ts';
import { TEST_STRING } from '../support/firewall.ts';
import { isRoot, ROOT } from '../support/folders.ts';
import { itWhenLong } from '../support/long.ts';
import { signIn } from '../support/people.ts';
import { processesUsing } from '../support/processes.ts';
import { sshClient } from '../support/ssh.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const firstPlatform = (env, options) => ownPlatform(env, { ...options, fromNothing: true });

const NOBODY = 65534;
const SYSTEM_FOLDERS = ['/usr/sbin', '/usr/bin'];

/** The built program, with its native modules and its font, below a folder that only its owner can enter. */
function privateClone(platform, uid) {
  const home = join(platform.folder, 'home');
  const unbundled = [
    'better-sqlite3',
    'bindings',
    'file-uri-to-path',
    '@node-rs',
    'dejavu-fonts-ttf',
  ];
  for (const path of [
    'package.json',
    'bin',
    'dist',
    ...unbundled.map((n) => `node_modules/${n}`),
  ]) {
    const filter = (source) => !/\/(deps|obj|obj\.target)$/.test(source);
    cpSync(join(ROOT, path), join(home, 'clone', path), { recursive: true, filter });
  }
  chmodSync(home, 0o700);
  if (uid) for (const folder of [platform.folder, home]) chownSync(folder, uid, uid);
  Object.assign(platform.options, { bin: join(home, 'clone/bin/panel.js'), cwd: home });
  return home;
}

async function expectHosting(platform) {
  const { code, json, stderr } = await platform.panel('bolts create my-shop --wordpress --json');
  expect(code, stderr).toBe(0);
  expect(await textAt(json.internalUrl)).toContain('<title>my-shop');
  return platform.show(json.environments[0]);
}

async function takePort(port = 0) {
  const holder = createServer().listen(port, '127.0.0.1');
  await once(holder, 'listening');
  onTestFinished(() => void holder.close());
  return holder.address().port;
}

describe('the first start', () => {
  it('works as an ordinary user, and says what that mode is for', async () => {
    const platform = firstPlatform({}, isRoot ? { uid: NOBODY, gid: NOBODY } : {});
    platform.data = join(privateClone(platform, isRoot && NOBODY), 'data');
    await platform.serve();
    expect(platform.server.output.stderr).toContain('Running as an ordinary user');
    expect(platform.server.output.stderr).toContain('Memory limits are not enforced. Only root');
    const site = await expectHosting(platform);
    expect(await platform.shell(site, `ls '${platform.data}' 2>&1 || true`)).toContain(
      'No such file',
    );

    await platform.json(`security checkout ${site.hostname} --addons firewall`);
    expect((await visit(`${site.internalUrl}/?${TEST_STRING}`)).status).toBe(403);

    const { json: login } = await platform.panel(
      `access reset-password --site ${site.id} --yes --json`,
    );
    expect(
      (await sshClient(site, login).run('ssh', 'ls site/public/wp-load.php')).stdout,
    ).toContain('wp-load');

    await platform.server.end('SIGTERM');
    expect(processesUsing(platform.data)).toEqual([]);
  });

  itWhenLong('works from a clone under a 0700 folder, with spaces in the data path', async () => {
    const platform = firstPlatform();
    privateClone(platform);
    platform.data = join(platform.folder, "Ada's data #1");
    await expectHosting(await platform.serve());
    expect((await fetch(platform.url)).status).toBe(200);
  });

  it('works with no stack: the site waits, the remedy is named, and it goes live later', async () => {
    const platform = firstPlatform();
    const programs = join(platform.folder, 'programs');
    mkdirSync(programs);
    const offer = (wanted) => {
      for (const folder of SYSTEM_FOLDERS) {
        const names = readdirSync(folder).filter(
          (n) => wanted(n) && !existsSync(join(programs, n)),
        );
        for (const name of names) symlinkSync(join(folder, name), join(programs, name));
      }
    };
    offer((name) => ['unshare', 'setpriv'].includes(name));
    platform.env.PANEL_PROGRAM_PATH = programs;
    await platform.serve();
    expect(platform.server.output.stderr).toMatch(/haproxy.*panel setup/);

    const waiting = await platform.panel('bolts create my-shop --wordpress');
    expect(waiting).toMatchObject({ code: 8, stderr: expect.stringMatching(/panel setup/) });
    expect(await platform.panel('sites show my-shop')).toMatchObject({
      stdout: expect.stringMatching(/waiting for a server/),
      stderr: expect.stringMatching(/panel setup/),
    });
    expect(await platform.panel(`doctor --data ${platform.data}`)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/FAIL.*panel setup/),
    });

    offer(() => true);
    expect((await platform.panel('jobs wait 1')).code).toBe(0);
    const { json: site } = await platform.panel('sites show my-shop --json');
    expect(await textAt(site.internalUrl)).toContain('<title>my-shop');
  });

  it('installs nothing where namespaces are denied, and names the remedy', async () => {
    const platform = firstPlatform();
    const denied = ['--unshare-user', '--disable-userns', '--uid', '1000', '--dev-bind', '/', '/'];
    const setup = await run(
      'bwrap',
      [...denied, process.execPath, join(ROOT, 'bin/panel.js'), 'setup'],
      { env: platform.env },
    );
    expect(setup).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Nothing was installed.*denies the namespaces.*--privileged/),
    });
  });

  it('prints a random admin password once, and signs the CLI in', async () => {
    const platform = firstPlatform({ PANEL_ADMIN_PASSWORD: '' });
    await platform.serve('--no-agent');
    const [, password] = /Password +(\S+)/.exec(platform.server.output.stderr);
    await signIn(platform.url, { email: platform.env.PANEL_ADMIN_EMAIL, password });
    expect((await platform.panel('whoami --json')).json.role).toBe('admin');

    await platform.server.end('SIGTERM');
    await platform.serve('--no-agent');
    expect(platform.server.output.stderr).not.toContain('Password');
  });
});

describe('a start that cannot work', () => {
  it.each(['--port', '--http-port', '--https-port', '--ssh-port'])(
    'names a taken %s and makes nothing',
    async (flag) => {
      const platform = firstPlatform();
      await platform.choosePorts();
      const port = await takePort();
      const { code, stderr } = await platform.panel(
        `serve --data ${platform.data} ${flag} ${port}`,
      );
      expect(code).toBe(1);
      expect(stderr).toMatch(new RegExp(`${port}.*is taken.*${flag}`));
      expect(existsSync(platform.data)).toBe(false);
    },
  );

  it('names the process that has the data folder, and leaves that one serving', async () => {
    const platform = await firstPlatform().serve();
    const site = await platform.createSite();
    const second = await platform.panel(
      `serve --data ${platform.data} --port 0 --http-port 0 --https-port 0`,
    );
    expect(second.code).toBe(1);
    expect(second.stderr).toContain(
      `already running on ${platform.data}, as process ${platform.server.child.pid}`,
    );
    expect((await visit(site.internalUrl)).status).toBe(200);
    expect((await platform.panel(`doctor --data ${platform.data}`)).code).toBe(0);
  });
});

describe('the demo', () => {
  it('prints logins and commands that work, keeps everything, and gives up a busy port', async () => {
    const platform = firstPlatform(
      {
        PANEL_ADMIN_PASSWORD: '',
        PANEL_WORDPRESS_SOURCE: '',
        PANEL_PORT: '',
        PANEL_HTTP_PORT: '',
        PANEL_HTTPS_PORT: '',
        PANEL_SSH_PORT: '',
      },
      { cwd: ROOT },
    );
    await platform.serve('--demo');
    const banner = platform.server.output.stderr;
    const logins = [...banner.matchAll(/^ {2}(admin|staff|customer) +(\S+) \/ (\S+)$/gm)];
    expect(logins).toHaveLength(3);
    for (const [, , email, password] of logins) await signIn(platform.url, { email, password });
    const commands = banner.match(/node .*(list|create.*)$/gm);
    expect(commands).toHaveLength(2);
    const env = { ...platform.env };
    for (const command of commands)
      expect((await run('sh', ['-c', command], { cwd: ROOT, env })).code).toBe(0);

    await platform.server.end('SIGTERM');
    const busy = await takePort(platform.server.ready.http);
    await platform.serve('--demo');
    const again = platform.server.output.stderr;
    expect(platform.server.ready.http).not.toBe(busy);
    for (const [line] of logins) expect(again).toContain(line);
    expect(await textAt(/^ {2}Site +(\S+)/m.exec(again)[1])).toContain('<title>demo-shop');
    expect((await platform.panel('bolts list --json')).json).toHaveLength(2);
  });
});
