import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { messageOf } from '../../core/rules/text.ts';
import { renameForGood } from '../../system/files.ts';
import type { Log } from '../../system/log.ts';
import { checkSchema, migrate } from './migrate.ts';
import { dumpRows } from './rows.ts';
import type { Db } from './schema.ts';
import { alone } from './serially.ts';

const KEPT = 3;
const SUFFIX = '.jsonl.gz';

/** What each saved copy was taken before. */
type Occasion = 'upgrade' | 'rollback';

/** Oldest first. */
export async function savedCopies(folder: string, occasion: Occasion): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => name.startsWith(`before-${occasion}-`) && name.endsWith(SUFFIX))
    .sort()
    .map((name) => join(folder, name));
}

/** It gets its name only when it is whole and on the disk. */
export async function saveCopy(db: Db, folder: string, occasion: Occasion): Promise<string> {
  const path = join(
    folder,
    `before-${occasion}-${new Date().toISOString().replace(/[-:.]/g, '')}${SUFFIX}`,
  );
  const aside = join(folder, `${occasion}.tmp`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await rm(aside, { force: true });
  const packing = createGzip({ level: 1 });
  try {
    const written = pipeline(
      packing,
      createWriteStream(aside, { flags: 'wx', mode: 0o600, flush: true }),
    );
    await Promise.all([dumpRows(db, packing), written]);
    await renameForGood(aside, path);
  } finally {
    packing.destroy();
    await rm(aside, { force: true });
  }
  return path;
}

export function readCopy(path: string): AsyncIterable<Buffer> {
  // An error of either reaches the reader through the last stream.
  const unpacked = createGunzip();
  pipeline(createReadStream(path), unpacked).catch(() => undefined);
  return unpacked;
}

async function saveAndMigrate(db: Db, folder: string, log: Log): Promise<void> {
  const path = await saveCopy(db, folder, 'upgrade').catch((error: unknown) => {
    throw new Error(
      `The database was not upgraded, since no copy of it could be saved in ${folder}: ${messageOf(error)}`,
      { cause: error },
    );
  });
  log.info(`The database is saved in ${path}, and will now be upgraded`);
  // A start that fails is repeated, and its copies must not push out those of earlier upgrades.
  await migrate(db).catch(async (error: unknown) => {
    if ((await checkSchema(db)) === 'older') await rm(path);
    throw error;
  });
  for (const old of (await savedCopies(folder, 'upgrade')).slice(0, -KEPT)) await rm(old);
}

/**
 * Migrates, but a database that holds anything only once a copy of it has been saved in `folder`.
 * Replicas take turns, or one would copy tables that another is changing.
 */
export function upgradeDatabase(db: Db, folder: string, log: Log): Promise<void> {
  return alone(db, 'upgrade', async (own) => {
    if ((await checkSchema(own)) === 'older') await saveAndMigrate(own, folder, log);
    else await migrate(own);
  });
}
