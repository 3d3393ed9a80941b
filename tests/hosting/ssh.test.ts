import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sshApi } from '../../src/core/api/ssh.ts';
import { isRoot } from '../support/folders.ts';
import { IS_LONG } from '../support/long.ts';
import { createUser } from '../support/people.ts';
import { processesUsing } from '../support/processes.ts';
import { makeKey, sshClient } from '../support/ssh.ts';
import { openTerminal } from '../support/terminal.ts';
import { ownPlatform, usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform();

async function openSite(on = platform) {
  const [site, key] = [await on.createSite(), makeKey(on.folder)];
  const panel = (words) => on.panel(`${words} --site ${site.id}`);
  await panel(`ssh-keys add ${key.path}.pub`);
  const { json: login } = await panel('access reset-password --yes --json');
  return {
    site,
    key,
    panel,
    clients: { key: sshClient(site, key), password: sshClient(site, login) },
  };
}

async function openSession(client) {
  const session = client.begin('ssh', 'echo open; exec sleep 600');
  await expect.poll(() => session.output.stdout).toContain('open');
  return session;
}

describe.each(['key', 'password'])('by %s', (way) => {
  it('ssh, sftp, scp and rsync land in the sandbox, and what they write is served', async () => {
    const { site, clients } = await openSite();
    const file = join(platform.folder, `${way}.txt`);
    writeFileSync(file, 'uploaded');
    await clients[way].run('sftp', `put ${file} site/public/sftp.txt\n`);
    await clients[way].run('scp', file, 'site/public/scp.txt');
    await clients[way].run('rsync', file, 'site/public/rsync.txt');
    await clients[way].run('ssh', 'printf uploaded > site/public/ssh.txt');
    for (const tool of ['sftp', 'scp', 'rsync', 'ssh'])
      expect(await textAt(`${site.internalUrl}/${tool}.txt`), tool).toBe('uploaded');
  });

  it("no other site's files are seen, and no other site is opened", async () => {
    const [{ site, key, clients }, other] = [await openSite(), await openSite()];
    const paths = [other.site.webRoot, platform.data, '/etc/shadow', '/etc/site-keys'];
    expect((await clients[way].run('ssh', `ls -d /cust/0/*/* ${paths.join(' ')}`)).stdout).toBe(
      `${join(site.webRoot, '../..')}\n`,
    );
    expect(
      (await clients[way].run('sftp', paths.map((path) => `ls ${path}\n`).join(''))).stderr.match(
        /not found/g,
      ),
    ).toHaveLength(4);
    expect(
      await sshClient(other.site, way === 'key' ? key : { password: 'a guess' }).getsIn(),
    ).toBe(false);
  });
});

it('each method is obeyed, and taking a way in away ends the sessions', async () => {
  const { panel, clients } = await openSite();
  const session = await openSession(clients.password);
  for (const [method, ways] of [
    ['keys', [true, false]],
    ['none', [false, false]],
    ['password_and_keys', [true, true]],
  ]) {
    expect((await panel(`access set ${method}`)).code).toBe(0);
    expect([await clients.key.getsIn(), await clients.password.getsIn()], method).toEqual(ways);
  }
  expect((await session.done).code).toBe(255);
});

it("a deleted user key stops at once on every site, and a neighbour's session goes on", async () => {
  const key = makeKey(platform.folder, 'my laptop');
  await platform.panel('ssh-keys add -', { input: key.publicKey });
  const [sites, neighbour] = [
    [await platform.createSite(), await platform.createSite()],
    await openSite(),
  ];
  const clients = sites.map((site) => sshClient(site, key));
  expect(await clients[0].getsIn()).toBe(false);
  for (const { id } of sites)
    await platform.panel([
      'access',
      'grant',
      '--site',
      `${id}`,
      '--key',
      'my laptop',
      '--expires',
      '3h',
    ]);
  const [kept, ...ended] = await Promise.all([neighbour.clients.key, ...clients].map(openSession));

  await platform.panel(['ssh-keys', 'delete', 'my laptop', '--yes']);
  await Promise.all(ended.map(({ done }) => done));
  expect(await Promise.all(clients.map((client) => client.getsIn()))).toEqual([false, false]);
  expect(kept.child.exitCode).toBeNull();
  await neighbour.panel(`sites delete --confirm ${neighbour.site.title}`);
  await kept.done;
  expect(processesUsing(platform.hostFolder(neighbour.site))).toEqual([]);
});

it('a grant that expires ends its session', async () => {
  const [site, key] = [await platform.createSite(), makeKey(platform.folder)];
  const { client } = platform.admin;
  const grant = {
    siteId: site.id,
    sshkey_id: (await client.call(sshApi.addKey, { sshkey: key.publicKey })).id,
  };
  await client.call(sshApi.grant, grant);
  const session = await openSession(sshClient(site, key));
  await client.call(sshApi.grant, { ...grant, expiration: 2 });
  await session.done;
  expect(await sshClient(site, key).getsIn()).toBe(false);
  expect((await platform.panel(`access show --site ${site.id} --json`)).json.grants).toMatchObject([
    { status: 'expired', type: 'staff' },
  ]);
  const stranger = await createUser(platform);
  const own = await platform.createSite({ person: stranger });
  await expect(stranger.client.call(sshApi.grant, { ...grant, siteId: own.id })).rejects.toThrow(
    'your own SSH keys',
  );
});

it("a revocation holds though the site's spec cannot be kept, and SIGTERM ends all sessions", async () => {
  const own = await ownPlatform().serve();
  const { site, key, panel, clients } = await openSite(own);
  const spec = join(own.data, `agent/sites/${site.id}.json`);
  rmSync(spec);
  mkdirSync(spec);
  await panel(`ssh-keys delete ${key.comment} --yes`);
  expect(await clients.key.getsIn()).toBe(false);

  const session = await openSession(clients.password);
  await own.server.end('SIGTERM');
  await session.done;
  expect(processesUsing(own.data)).toEqual([]);
});

it('a private key is refused, and kept nowhere', async () => {
  const { path } = makeKey(platform.folder);
  const sshkey = readFileSync(path, 'utf8');
  const answers = [
    await platform.panel(`ssh-keys add ${path}`),
    await platform.panel('api POST ssh-keys --input -', { input: JSON.stringify({ sshkey }) }),
  ];
  expect(answers.map(({ stderr }) => stderr)).toEqual(
    Array(2).fill(expect.stringContaining('.pub file')),
  );
  const traces = JSON.stringify([
    answers,
    await platform.panel('staff audit --json'),
    platform.server.output,
  ]);
  expect(traces).not.toContain(sshkey.split('\n')[2]);
});

it("`panel ssh` opens a shell with a terminal and the site's variables", async () => {
  const { site, key } = await openSite();
  await platform.panel(`env set WORD --site ${site.id} --value-stdin`, { input: 'hello' });
  const terminal = openTerminal(platform);
  terminal.panel(`ssh --site ${site.id} -i ${key.path}`);
  await terminal.sees(`${site.internalName}:~$`);
  terminal.enter('test -t 0 && echo "$WORD from $USER"; exit 7');
  await terminal.sees(new RegExp(`hello from ${site.internalName}[^]*exit 7`));
  expect(terminal.screen()).not.toContain('job control');
});

it.runIf(isRoot && IS_LONG)(
  "logins go on after apt or DHCP has replaced the machine's files",
  async () => {
    const own = ownPlatform();
    const etc = join(own.folder, 'etc');
    execFileSync('cp', ['-a', '/etc', etc]);
    const replace = (name, content) => {
      writeFileSync(join(etc, 'new'), content);
      renameSync(join(etc, 'new'), join(etc, name));
    };
    replace('resolv.conf', '# first\n');
    own.options.within = ['unshare', '-m', 'sh', '-ec', 'mount --bind "$0" /etc; exec "$@"', etc];
    const { clients } = await openSite(await own.serve());
    const resolvers = () =>
      clients.key.run('ssh', 'cat /etc/resolv.conf; test -s /etc/ld.so.cache');
    expect(await resolvers()).toMatchObject({ code: 0, stdout: '# first\n' });

    replace('resolv.conf', '# second\n');
    for (const name of ['ld.so.cache', 'ssl/openssl.cnf'])
      replace(name, readFileSync(join(etc, name)));
    expect(await resolvers()).toMatchObject({ code: 0, stdout: '# second\n' });
  },
);
