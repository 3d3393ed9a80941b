import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { start } from './commands.ts';
import { unique } from './people.ts';

export function makeKey(folder, comment = unique('key'), type = ['ed25519']) {
  const path = join(folder, unique('id'));
  execFileSync('ssh-keygen', ['-q', '-t', ...type, '-N', '', '-C', comment, '-f', path]);
  return { path, comment, publicKey: readFileSync(`${path}.pub`, 'utf8') };
}

/** Well formed, and nobody has its private half. */
export function randomPublicKey() {
  return `ssh-ed25519 ${Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), randomBytes(32)]).toString('base64')}`;
}

/** The real clients, with one key's `path` or a `password`, and nothing of the machine's own settings. */
export function sshClient(site, { path, password }) {
  const settings = [
    ...[
      `Port=${site.sshPort}`,
      `User=${site.internalName}`,
      'IdentitiesOnly=yes',
      'LogLevel=ERROR',
    ],
    ...['StrictHostKeyChecking=no', 'UserKnownHostsFile=/dev/null'],
    ...(path
      ? [`IdentityFile=${path}`, 'BatchMode=yes']
      : ['PubkeyAuthentication=no', 'NumberOfPasswordPrompts=1']),
  ];
  const options = ['-F', '/dev/null', ...settings.flatMap((setting) => ['-o', setting])];
  const words = {
    ssh: (...command) => ['ssh', ...options, site.sshHost, ...command],
    sftp: () => ['sftp', ...options, site.sshHost],
    scp: (from, to) => ['scp', ...options, from, `${site.sshHost}:${to}`],
    rsync: (from, to) => [
      'rsync',
      '-a',
      '-e',
      ['ssh', ...options].join(' '),
      from,
      `${site.sshHost}:${to}`,
    ],
  };
  const begin = (tool, ...args) => {
    const [program, ...rest] = [...(path ? [] : ['sshpass', '-e']), ...words[tool](...args)];
    return start(program, rest, { env: { SSHPASS: password } });
  };
  const run = (tool, ...args) => {
    const { child, done } = begin(tool, ...args);
    child.stdin.end(tool === 'sftp' ? args[0] : '');
    return done;
  };
  return { begin, run, getsIn: async () => (await run('ssh', 'echo in')).stdout === 'in\n' };
}
