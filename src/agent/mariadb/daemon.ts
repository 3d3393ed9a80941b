import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MINUTE } from '../../core/rules/dates.ts';
import { ensureFolder } from '../../system/files.ts';
import { run, SYSTEM_PATH, type Command } from '../../system/launch.ts';
import { accepts } from '../../system/sockets.ts';
import { asUser, type Machine } from '../machine.ts';
import { Daemon } from '../processes/daemon.ts';

export const MARIADB_STOP_GRACE = MINUTE;

export function mariadbSocket({ layout }: Machine): string {
  return join(layout.databaseSocket, 'mysqld.sock');
}

function asDatabase(machine: Machine, program: string, args: string[]): Command {
  const command = { program, args: ['--no-defaults', ...args], env: { PATH: SYSTEM_PATH } };
  return asUser(machine.programs, machine.ids.database, {
    ...command,
    cwd: machine.layout.database,
  });
}

const SIZES = ['--innodb-buffer-pool-size=128M', '--innodb-log-file-size=32M'];

/** Made aside and renamed, so that a start that is cut short leaves no half-made folder in use. */
export async function initialise(machine: Machine): Promise<void> {
  const { database } = machine.layout;
  await rm(join(database, 'new'), { recursive: true, force: true });
  // A relative folder, because the installer is a shell script that splits paths at spaces.
  const args = ['--datadir=./new', '--skip-test-db', '--skip-name-resolve', ...SIZES];
  // Relative to that. In /tmp, MariaDB would delete the temporary tables of any other MariaDB.
  args.push('--tmpdir=../tmp');
  const install = asDatabase(machine, machine.programs['mariadb-install-db'], [
    ...args,
    '--auth-root-authentication-method=normal',
  ]);
  await run(install, 'mariadb-install-db');
  await rename(join(database, 'new'), join(database, 'data'));
}

/** The installer leaves root without a password, and every site can reach the socket. */
function lockRootAccount(password: string): string {
  return `DELETE FROM mysql.global_priv WHERE User = '' OR (User = 'root' AND Host <> 'localhost');
FLUSH PRIVILEGES;
ALTER USER 'root'@'localhost' IDENTIFIED BY '${password}';
`;
}

export function mariadbDaemon(machine: Machine, rootPassword: string): Daemon {
  const { layout, programs, ids } = machine;
  const [data, temp] = [join(layout.database, 'data'), join(layout.database, 'tmp')];
  const initFile = join(layout.databaseConfig, 'init.sql');
  return new Daemon(machine, {
    name: 'mariadb',
    command: asDatabase(machine, programs.mariadbd, [
      ...[`--datadir=${data}`, `--tmpdir=${temp}`, `--socket=${mariadbSocket(machine)}`],
      ...[`--init-file=${initFile}`, `--secure-file-priv=${temp}`, '--local-infile=0'],
      ...['--skip-networking', '--skip-name-resolve', '--max-allowed-packet=128M'],
      // MariaDB's own 151 would let two or three sites within their limits shut out all others.
      '--max-connections=2000',
      ...['--character-set-server=utf8mb4', '--collation-server=utf8mb4_unicode_ci'],
      ...['--key-buffer-size=8M', '--aria-pagecache-buffer-size=16M', ...SIZES],
    ]),
    files: [
      { path: initFile, text: lockRootAccount(rootPassword), mode: 0o640, gid: ids.database },
    ],
    stopGrace: MARIADB_STOP_GRACE,
    waitsForRestart: true,
    async prepare() {
      await ensureFolder(temp, { mode: 0o700, uid: ids.database, gid: ids.database });
      if (!existsSync(data)) await initialise(machine);
    },
    isReady: () => accepts(mariadbSocket(machine)),
  });
}
