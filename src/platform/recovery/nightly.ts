import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { JsonObject } from '../../core/client/envelope.ts';
import { lastBackupTime } from '../../core/rules/backups.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import { finish, launch, outputOf } from '../../system/launch.ts';
import { createLog } from '../../system/log.ts';
import { repeat } from '../../system/waiting.ts';
import type { Lifetime } from '../lifetime.ts';
import { lockHolder } from '../lock.ts';
import { variableFor, type Settings } from '../settings.ts';
import { recoveryKeyPath } from './key.ts';

const PAUSE = 10 * SECOND;
const RETRY_PAUSE = 30 * MINUTE;

/** Once a recovery key has been shown, the platform is backed up each night. A process of its own does that, so that this one stays small. */
export function backUpPlatformNightly(
  lifetime: Lifetime,
  settings: Settings,
  values: JsonObject,
): void {
  const [mark, log] = [join(settings.data, 'platform-backup.at'), createLog('serve')];
  const variables = Object.entries(values).map(
    ([name, value]) =>
      [variableFor(name), typeof value === 'string' ? value : JSON.stringify(value)] as const,
  );

  let notBefore = 0;

  async function round(): Promise<void> {
    const due = lastBackupTime(settings.backupTime, Date.now());
    if (
      due === undefined ||
      Date.now() < notBefore ||
      // On PostgreSQL another replica may have made the key.
      !(settings.databaseUrl || existsSync(recoveryKeyPath(settings))) ||
      (await readIfExists(mark)) === due
    )
      return;
    if (await lockHolder(settings.data, 'backup')) return;
    const command = {
      program: process.execPath,
      args: [
        resolve(process.argv[1] ?? ''),
        'platform',
        'backup',
        '--no-sites',
        '--nightly',
        '--data',
        settings.data,
        '--config',
        '/dev/null',
      ],
      env: Object.fromEntries(variables),
      cwd: process.cwd(),
    };
    const child = launch(command, { stdio: 'pipe' });
    const end = (): void => void child.kill();
    lifetime.signal.addEventListener('abort', end);
    const finished = await finish(child).finally(() =>
      lifetime.signal.removeEventListener('abort', end),
    );
    if (lifetime.signal.aborted) return;
    notBefore = Date.now() + RETRY_PAUSE;
    outputOf('It', finished);
    await writeWhole(mark, due, PRIVATE_FILE);
  }

  const loop = repeat(PAUSE, round, (error) =>
    log.error("The platform's nightly backup failed", error),
  );
  lifetime.onEnd(() => loop.stop());
}
