import { createWriteStream } from 'node:fs';
import { mkdtemp, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SECOND } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { BackupContents, StoredBackup } from '../../host/backups.ts';
import type { AgentInput, AgentOutput, Report } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { waitUntil } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import { wholeDump } from '../mariadb/whole-dump.ts';
import { STAGES } from '../replace/stage.ts';
import type { Stack } from '../stack.ts';
import {
  checkStored,
  DATABASES,
  dumpPath,
  FILES,
  listSnapshots,
  takeSnapshot,
} from './snapshots.ts';

/** What a site can do without: sessions, compiled scripts and logs. */
const LEFT_OUT = ['tmp', 'logs', STAGES].map((name) => `${FILES}/${name}`);

function hostOf(siteId: number): string {
  return `site-${siteId}`;
}

/** What an agent that died has left. */
export async function removeDumps({ layout }: Machine): Promise<void> {
  for (const name of await readdir(layout.dumps))
    await rm(join(layout.dumps, name), { recursive: true });
}

export async function hasFiles({ sandboxes }: Stack, spec: SiteSpec): Promise<boolean> {
  const { site, home, deploy } = sitePaths(spec.key);
  const args = [site, home, deploy, '-type', 'f', '-print', '-quit'];
  return (
    (await sandboxes.tryRun(spec, { chore: true, program: '/usr/bin/find', args })).stdout !== ''
  );
}

/** Reads each dump back from the repository. Gives their size together. */
async function checkDumps(
  { restic }: Stack,
  stored: StoredBackup,
  folder: string,
  names: readonly string[],
  signal: AbortSignal,
): Promise<number> {
  let bytes = 0;
  for (const name of names) {
    const file = join(folder, `${name}.sql`);
    await checkStored(restic, stored, dumpPath(name), file, signal);
    bytes += (await stat(file)).size;
  }
  return bytes;
}

export async function takeBackup(
  stack: Stack,
  spec: SiteSpec,
  { repository, databases, unlessEmpty }: AgentInput<'takeBackup'>,
  signal: AbortSignal,
  report: (report: Report) => void,
): Promise<AgentOutput<'takeBackup'>> {
  const { machine, restic, journal, sandboxes, maintenance } = stack;
  if (unlessEmpty && databases.length === 0 && !(await hasFiles(stack, spec)))
    return { taken: null };
  await waitUntil(() => !maintenance.isClosed(spec.id), 10 * SECOND);
  if (maintenance.isClosed(spec.id))
    throw new Error('The site is closed for maintenance, so it may not be whole.');
  const [takenAt, warnings] = [new Date().toISOString(), [] as string[]];
  const folder = await mkdtemp(join(machine.layout.dumps, `${spec.id}-`));
  const dump = (name: string): Promise<void> =>
    pipeline(
      wholeDump(stack, name, signal, (warning) => warnings.push(warning)),
      createWriteStream(join(folder, `${name}.sql`), { mode: 0o600 }),
    );
  try {
    for (const name of databases) await journal.inTurn(name, () => dump(name));
    const { snapshot, bytes, unread } = await takeSnapshot(restic, repository, {
      host: hostOf(spec.id),
      folders: { [FILES]: sandboxes.hostFolder(spec), [DATABASES]: folder },
      tags: databases,
      exclude: LEFT_OUT,
      signal,
      report,
    });
    if (unread) warnings.push('Some files went away during the backup, or could not be read.');
    const dumpBytes = await checkDumps(stack, { repository, snapshot }, folder, databases, signal);
    return {
      taken: { snapshot, takenAt, databases, fileBytes: bytes - dumpBytes, dumpBytes, warnings },
    };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function listBackups(
  { restic }: Stack,
  { repository, siteId }: AgentInput<'listBackups'>,
  signal: AbortSignal,
): Promise<BackupContents[]> {
  return (await listSnapshots(restic, repository, signal))
    .filter(({ hostname }) => hostname === hostOf(siteId))
    .map(({ short_id, time, tags }) => ({ snapshot: short_id, takenAt: time, databases: tags }));
}
