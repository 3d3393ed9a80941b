import { existsSync } from 'node:fs';
import { lchown, stat } from 'node:fs/promises';
import { formatDateTime } from '../../core/rules/dates.ts';
import { identities } from '../../host/identities.ts';
import { openDatabase } from '../../server/db/open.ts';
import { rollBack } from '../../server/db/rollback.ts';
import { savedCopies } from '../../server/db/upgrade.ts';
import { createLog } from '../../system/log.ts';
import { UsageError } from '../../terminal/errors.ts';
import type { Io } from '../../terminal/io.ts';
import { type Given, textOf } from '../../terminal/joined.ts';
import { requireYes } from '../confirm.ts';
import { lockPart, refuseIfRunning } from '../lock.ts';
import { databaseOf, upgradesFolderOf } from '../parts.ts';
import { loadSettings, type Settings } from '../settings.ts';

async function confirm(given: Given, io: Io, copy: string): Promise<void> {
  const { mtimeMs } = await stat(copy).catch(() => {
    throw new UsageError(`There is no file ${copy}.`);
  });
  io.stderr.write(
    `The panel's records go back to ${copy}, of ${formatDateTime(mtimeMs)} UTC.\nWhat has changed in them since is lost. Sites' files and databases stay as they are.\n`,
  );
  await requireYes(given, io, 'Go back?');
}

/** We are root, and the server is not. */
async function handToServer(settings: Settings): Promise<void> {
  const uid = identities(settings.uidBase).server;
  const folder = upgradesFolderOf(settings);
  if (uid !== undefined && existsSync(folder)) await lchown(folder, uid, uid);
}

/** The way back from an upgrade, run with the earlier release installed again. */
export async function rollBackPlatform(given: Given, io: Io): Promise<number> {
  const settings = loadSettings(given, io.env);
  const folder = upgradesFolderOf(settings);
  const copy = textOf(given, 'file') ?? (await savedCopies(folder, 'upgrade')).at(-1);
  if (!copy)
    throw new Error(
      `No upgrade has saved the database in ${folder}. With several replicas, it is on the one that was upgraded first.`,
    );
  if (!settings.databaseUrl && !existsSync(databaseOf(settings)))
    throw new Error(
      `${settings.data} has no database. If it is PostgreSQL, give the setting databaseUrl.`,
    );
  await refuseIfRunning(settings.data, 'server');
  await confirm(given, io, copy);
  const release = await lockPart(settings.data, 'server');
  try {
    const db = await openDatabase(databaseOf(settings), createLog('platform'));
    const replaced = await rollBack(db, copy, folder).finally(() => db.destroy());
    io.stderr.write(
      `The records are back.${replaced ? ` What they replaced is in ${replaced}.` : ''}\n`,
    );
    if (given.json)
      io.stdout.write(`${JSON.stringify({ restored: copy, replaced: replaced ?? null })}\n`);
    return 0;
  } finally {
    await handToServer(settings).finally(release);
  }
}
