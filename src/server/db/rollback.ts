import { sql } from 'kysely';
import { objectOf } from '../../core/client/envelope.ts';
import { parseJson } from '../../core/client/transport.ts';
import { messageOf } from '../../core/rules/text.ts';
import { linesOf } from '../../system/lines.ts';
import { refuseUnknown } from './migrate.ts';
import { type AnyDb, onPostgres } from './migrations/builder.ts';
import { loadRows, tableNames } from './rows.ts';
import type { Db } from './schema.ts';
import { readCopy, saveCopy, savedCopies } from './upgrade.ts';

async function refuseIfShared(db: Db): Promise<void> {
  const { rows } = await sql<{ others: string }>`select count(*) as others from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`.execute(
    db,
  );
  if (Number(rows[0]?.others) > 0)
    throw new Error(
      'Other programs are connected to the database. Stop every replica, and try again.',
    );
}

/** Reads it to its end, so that a damaged copy is refused while the database is still whole. */
async function checkCopy(path: string): Promise<void> {
  let first: unknown;
  try {
    for await (const line of linesOf(readCopy(path))) first ??= JSON.parse(line.toString());
  } catch (error) {
    throw new Error(`${path} cannot be read as a saved database: ${messageOf(error)}`, {
      cause: error,
    });
  }
  const { migration } = objectOf(first);
  if (typeof migration !== 'string') throw new Error(`${path} is no saved database.`);
  refuseUnknown(migration);
}

async function virtualTables(db: Db): Promise<string[]> {
  const query = sql<{ name: string }>`select name from pragma_table_list where type = 'virtual'`;
  return (await query.execute(db)).rows.map(({ name }) => name);
}

/** SQLite has no `cascade`, so its keys are off meanwhile. */
async function dropTables(db: Db, isOnPostgres: boolean): Promise<void> {
  if (!isOnPostgres) await sql`pragma foreign_keys = off`.execute(db);
  await db.transaction().execute(async (trx) => {
    const tables = [...(await tableNames(trx)), ...(isOnPostgres ? [] : await virtualTables(trx))];
    for (const table of [...tables, 'kysely_migration', 'kysely_migration_lock'])
      await sql`drop table if exists ${sql.table(table)} ${sql.raw(isOnPostgres ? 'cascade' : '')}`.execute(
        trx,
      );
  });
  if (!isOnPostgres) await sql`pragma foreign_keys = on`.execute(db);
}

/** The highest id of each table that any of these copies has given out. */
async function highestIds(paths: readonly string[]): Promise<Record<string, number>> {
  const highest: Record<string, number> = {};
  for (const path of paths) {
    for await (const line of linesOf(readCopy(path))) {
      for (const [table, id] of Object.entries(
        objectOf(objectOf(parseJson(line.toString())).lastIds),
      ))
        highest[table] = Math.max(highest[table] ?? 0, Number(id));
      break;
    }
  }
  return highest;
}

/**
 * Puts a saved copy in the place of what the database holds, which is saved in `folder` first.
 * Gives the path of that. One that is cut short can be repeated.
 */
export async function rollBack(db: Db, copy: string, folder: string): Promise<string | undefined> {
  const isOnPostgres = onPostgres(db as AnyDb);
  if (isOnPostgres) await refuseIfShared(db);
  await checkCopy(copy);
  const replaced =
    (await tableNames(db)).length > 0 ? await saveCopy(db, folder, 'rollback') : undefined;
  // The machines still hold what was made since, and a new site must not inherit its files.
  const usedIds = await highestIds(await savedCopies(folder, 'rollback'));
  await dropTables(db, isOnPostgres);
  await loadRows(db, readCopy(copy), usedIds);
  // An agent that has run all along holds later revisions, which only a comparison finds.
  await db.updateTable('servers').set({ synced_instance: null }).execute();
  return replaced;
}
