// MariaDB's installer runs once for all of a run's platforms, and each gets a copy of its result.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { initialise } from '../../src/agent/mariadb/daemon.ts';
import { findPrograms } from '../../src/agent/programs.ts';
import { identities } from '../../src/host/identities.ts';
import { loadSettings } from '../../src/platform/settings.ts';
import { ensureFolder } from '../../src/system/files.ts';
import { SYSTEM_PATH } from '../../src/system/launch.ts';
import { removeFolder, scratchFolder } from './folders.ts';

/** Call before the workers start, which inherit its place. Gives what removes it. */
export async function makeEmptyMariadb() {
  if (process.env.TEST_EMPTY_MARIADB) return undefined;
  const { programs, missing } = findPrograms(SYSTEM_PATH);
  if (!programs) throw new Error(`Run \`panel setup --tests\`. Missing: ${missing.join(', ')}.`);
  const folder = scratchFolder();
  const database = join(folder, 'mariadb');
  const ids = identities(loadSettings({ data: folder }, {}).uidBase);
  for (const path of [database, join(database, 'tmp')])
    await ensureFolder(path, { mode: 0o700, uid: ids.database, gid: ids.database });
  await initialise({ programs, ids, layout: { database } });
  process.env.TEST_EMPTY_MARIADB = database;
  return () => removeFolder(folder);
}

export function copyEmptyMariadb(data) {
  const empty = process.env.TEST_EMPTY_MARIADB;
  if (!empty || existsSync(join(data, 'mariadb'))) return;
  mkdirSync(data, { recursive: true, mode: 0o711 });
  execFileSync('cp', ['-a', '--sparse=always', empty, data]);
}
