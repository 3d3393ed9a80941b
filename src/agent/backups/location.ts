import { existsSync } from 'node:fs';
import { mkdir, readFile, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { decodeText, messageOf } from '../../core/rules/text.ts';
import type { Identities } from '../../host/identities.ts';
import { errorCode, readIfExists, writeWhole } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import type { Layout } from '../layout.ts';
import type { Programs } from '../programs.ts';
import { readOnly, readOnlyIfPresent, writable } from '../sandbox/bubblewrap.ts';
import type { BackupSettings } from '../settings.ts';

const INSIDE = '/run/repository';
const STATE = '/run/state';

// The key goes into an agent's memory and into no file, since restic reads folders whose links a site can change under it.
const WITH_SSH_AGENT = `set -e
eval "$(ssh-agent -s)" >/dev/null 2>&1
printf '%s\\n' "$SSH_KEY" | ssh-add -q -
unset SSH_KEY
exec "$@"`;

const SSH_CONFIG = `BatchMode yes
StrictHostKeyChecking accept-new
UserKnownHostsFile ${STATE}/known_hosts
UpdateHostKeys no
ConnectTimeout 20
ServerAliveInterval 30
`;

const NETWORK_FILES = ['/etc/resolv.conf', '/etc/hosts', '/etc/ssl/certs'];

/** What a sandbox needs in order to reach one repository. */
export interface Reach {
  readonly options: string[];
  readonly env: Record<string, string | undefined>;
  /** Comes before restic on the command line. */
  readonly prefix: string[];
  /** The repository's folder, if it is on this machine. */
  readonly folder?: string;
}

export interface BackupMachine {
  readonly settings: BackupSettings;
  readonly layout: Pick<Layout, 'restic'>;
  readonly programs: Pick<Programs, 'bwrap' | 'setpriv' | 'restic' | 'nice'>;
  readonly ids: Identities;
}

/** A repository that was copied here, or made with other ids, must become ours. No site can write in it. */
async function own(folder: string, uid: number | undefined): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (uid === undefined || (await stat(folder)).uid === uid) return;
  await run({ program: '/bin/chown', args: ['-hR', `${uid}:${uid}`, folder] });
}

async function local(
  { settings, ids }: BackupMachine,
  name: string,
  writes: boolean,
): Promise<Reach> {
  const folder = join(settings.backupRepository, name);
  if (writes || existsSync(folder))
    await own(folder, ids.backup).catch((error: unknown) => {
      throw new Error(
        `The backup folder cannot be used (${errorCode(error) ?? messageOf(error)}).`,
      );
    });
  return {
    options: ['--unshare-net', writes ? '--bind' : '--ro-bind-try', folder, INSIDE],
    env: { RESTIC_REPOSITORY: INSIDE },
    prefix: [],
    folder,
  };
}

/** ssh refuses to run as a user who has no name. */
async function sshFiles({ layout }: BackupMachine, uid = process.getuid?.()): Promise<string[]> {
  const text = (path: string, content: string): Promise<void> =>
    writeWhole(path, content, { mode: 0o644 });
  const [passwd, config] = [
    join(layout.restic, `passwd-${uid}`),
    join(layout.restic, 'ssh_config'),
  ];
  if (!existsSync(passwd)) await text(passwd, `backup:x:${uid}:${uid}::/tmp:/bin/sh\n`);
  if ((await readIfExists(config)) !== SSH_CONFIG) await text(config, SSH_CONFIG);
  return [...readOnly(passwd, '/etc/passwd'), ...readOnly(config, '/etc/ssh/ssh_config')];
}

async function readKey({ backupSshKeyFile = '' }: BackupSettings): Promise<string> {
  const key = await readFile(backupSshKeyFile).catch((error: unknown) => {
    throw new Error(`The key that "backupSshKeyFile" names cannot be read (${errorCode(error)}).`);
  });
  return decodeText(key).replaceAll('\r', '').trim();
}

async function remote(
  machine: BackupMachine,
  name: string,
  writes: boolean,
  uid?: number,
): Promise<Reach> {
  const { settings, layout, ids } = machine;
  const state = join(layout.restic, 'state');
  await own(state, ids.backup);
  const isSftp = settings.backupRepository.startsWith('sftp:');
  return {
    options: [
      ...NETWORK_FILES.flatMap(readOnlyIfPresent),
      ...(writes ? writable(state, STATE) : readOnly(state, STATE)),
      ...(isSftp ? await sshFiles(machine, uid) : []),
    ],
    env: {
      RESTIC_REPOSITORY: `${settings.backupRepository}/${name}`,
      ...(writes && { RESTIC_CACHE_DIR: `${STATE}/cache` }),
      ...(isSftp
        ? { SSH_KEY: await readKey(settings) }
        : {
            AWS_ACCESS_KEY_ID: settings.backupS3AccessKey,
            AWS_SECRET_ACCESS_KEY: settings.backupS3SecretKey,
            AWS_DEFAULT_REGION: settings.backupS3Region,
          }),
    },
    prefix: isSftp ? ['/bin/sh', '-c', WITH_SSH_AGENT, 'restic'] : [],
  };
}

/** For a restic that runs as `uid`. */
export function reachRepository(
  machine: BackupMachine,
  name: string,
  writes: boolean,
  uid?: number,
): Promise<Reach> {
  return isAbsolute(machine.settings.backupRepository)
    ? local(machine, name, writes)
    : remote(machine, name, writes, uid);
}
