import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { PRIVATE_FILE } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import { checkPort } from '../../system/sockets.ts';
import { localAddress } from '../addresses.ts';
import { filesIn } from '../generated.ts';
import { hostKeyPath } from '../layout.ts';
import { LOGINS } from '../limits/groups.ts';
import type { Machine } from '../machine.ts';
import { Daemon } from '../processes/daemon.ts';
import { OPTIONS_FD } from '../processes/tracked.ts';
import { readOnly, writable } from '../sandbox/bubblewrap.ts';
import { loginShell, sshdConfig } from './config.ts';
import { machineFiles } from './machine-files.ts';

/** The public half. The key is made on first use. */
export async function hostKey(machine: Machine): Promise<string> {
  const [path, program] = [hostKeyPath(machine.layout), machine.programs['ssh-keygen']];
  if (!existsSync(path))
    await run({ program, args: ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', path] });
  return (await readFile(`${path}.pub`, 'utf8')).trim();
}

async function answers({ settings }: Machine): Promise<boolean> {
  const socket = connect({ host: localAddress(settings.host), port: settings.sshPort });
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** sshd sees the machine as it is, but for /etc and /run. It must, since logins start their sandboxes from there. */
export function sshDaemon(machine: Machine): Daemon {
  const { layout, programs, settings, groups } = machine;
  const shared = {
    login: loginShell(machine),
    'nsswitch.conf': 'passwd: files\ngroup: files\nshadow: files\n',
  };
  const ofMachine = machineFiles(layout.sshConfig);
  const sandboxOptions = [
    ...[
      '--dev-bind',
      '/',
      '/',
      '--perms',
      '755',
      '--tmpfs',
      '/run',
      '--perms',
      '755',
      '--dir',
      '/run/sshd',
    ],
    ...writable(layout.sshConfig, '/etc'),
    ...readOnly(hostKeyPath(layout), '/etc/host_key'),
    ...ofMachine.mounts,
  ];
  return new Daemon(machine, {
    name: 'sshd',
    command: groups.inside(LOGINS, {
      program: programs.bwrap,
      args: ['--args', `${OPTIONS_FD}`, '--', programs.sshd, '-D', '-e', '-f', '/etc/sshd_config'],
      sandboxOptions,
    }),
    files: [
      ...filesIn(
        layout.sshConfig,
        { sshd_config: sshdConfig(machine, '/etc/host_key') },
        PRIVATE_FILE,
      ),
      ...filesIn(layout.sshConfig, shared, { mode: 0o755 }),
    ],
    mountsFolder: true,
    async prepare() {
      await checkPort(settings.host, settings.sshPort, '--ssh-port');
      await ofMachine.prepare();
    },
    isReady: () => answers(machine),
  });
}
