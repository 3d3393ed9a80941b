import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Restic } from '../../agent/backups/restic.ts';
import { hostKeyPath, layoutOf } from '../../agent/layout.ts';
import { findPrograms } from '../../agent/programs.ts';
import { systemClock } from '../../core/rules/clock.ts';
import { identities } from '../../host/identities.ts';
import { checkSchema } from '../../server/db/migrate.ts';
import { openDatabase } from '../../server/db/open.ts';
import { Secrets } from '../../server/secrets.ts';
import type { Services } from '../../server/services.ts';
import { ensureFolder } from '../../system/files.ts';
import { createLog } from '../../system/log.ts';
import { agentSettingsOf, databaseOf, secretKeyPath, serverSettingsOf } from '../parts.ts';
import type { Settings } from '../settings.ts';

export const DUMP = 'database.jsonl';
export const SETTINGS = 'settings.yaml';

/** What is kept besides those two, by its name in the backup. */
export function keptFiles(settings: Settings): Record<string, string> {
  const layout = layoutOf(agentSettingsOf(settings));
  return {
    'secret.key': secretKeyPath(settings),
    ssh_host_key: hostKeyPath(layout),
    'ssh_host_key.pub': `${hostKeyPath(layout)}.pub`,
    tools: layout.tools,
  };
}

/** Runs `task` with a private folder, which is gone afterwards. */
export async function withScratch<T>(
  { data }: Settings,
  task: (folder: string) => Promise<T>,
): Promise<T> {
  const folder = join(data, 'platform-backup');
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true });
  await remove();
  await mkdir(folder, { mode: 0o700 });
  return task(folder).finally(remove);
}

export async function openRestic(settings: Settings): Promise<Restic> {
  const { programs, missing } = findPrograms(settings.programPath);
  if (!programs) throw new Error(`This machine lacks ${missing.join(', ')}. Run \`panel setup\`.`);
  const layout = layoutOf(agentSettingsOf(settings));
  for (const folder of [layout.state, layout.restic]) await ensureFolder(folder, { mode: 0o700 });
  return new Restic({ settings, layout, programs, ids: identities(settings.uidBase) });
}

/** For the server's own code, in a process that is no server. A running one finds new jobs by itself. */
export async function withServices<T>(
  settings: Settings,
  secretKey: string,
  task: (services: Services) => Promise<T>,
): Promise<T> {
  const log = createLog('platform');
  const db = await openDatabase(databaseOf(settings), log);
  const dispatch = { jobIsDue: () => undefined };
  try {
    await checkSchema(db);
    return await task({
      db,
      log,
      dispatch,
      clock: systemClock,
      secrets: new Secrets(secretKey),
      settings: serverSettingsOf(settings, secretKey),
    });
  } finally {
    await db.destroy();
  }
}
