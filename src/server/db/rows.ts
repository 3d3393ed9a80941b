import { Kysely, sql, type RawBuilder } from 'kysely';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';
import { parseJson } from '../../core/client/transport.ts';
import { messageOf } from '../../core/rules/text.ts';
import { linesOf } from '../../system/lines.ts';
import { migrate } from './migrate.ts';
import { onPostgres, type AnyDb } from './migrations/builder.ts';
import type { Db } from './schema.ts';
import { serially } from './serially.ts';

// The whole database as lines of JSON, in one form for SQLite and PostgreSQL: a header, and then
// batches of rows, each table after those that it refers to.

const BATCH = 200;

type Rows = Record<string, unknown>[];

const header = z.object({
  migration: z.string(),
  /** The highest id that each table has given out. Sites' user ids are made from these, so none may come twice. */
  lastIds: z.record(z.string(), z.number()),
});
const batch = z.object({ table: z.string(), rows: z.array(z.record(z.string(), z.unknown())) });

async function rowsOf<Row>(db: Db, query: RawBuilder<Row>): Promise<Row[]> {
  return (await query.execute(db)).rows;
}

function isOnPostgres(db: Db): boolean {
  return onPostgres(db as AnyDb);
}

/** Ours alone, without the record of migrations and the search tables, which triggers fill. */
export async function tableNames(db: Db): Promise<string[]> {
  const tables = await rowsOf<{ name: string }>(
    db,
    isOnPostgres(db)
      ? sql`select tablename as name from pg_tables where schemaname = current_schema()`
      : sql`select name from sqlite_master where name in (select name from pragma_table_list where type = 'table')`,
  );
  return tables.map(({ name }) => name).filter((name) => !/^(sqlite|kysely)_/.test(name));
}

async function parentsFirst(db: Db): Promise<string[]> {
  const links = await rowsOf<{ child: string; parent: string }>(
    db,
    isOnPostgres(db)
      ? sql`select conrelid::regclass::text as child, confrelid::regclass::text as parent from pg_constraint where contype = 'f' and connamespace = current_schema()::regnamespace`
      : sql`select t.name as child, k."table" as parent from sqlite_master t, pragma_foreign_key_list(t.name) k where t.type = 'table'`,
  );
  const [seen, ordered] = [new Set<string>(), [] as string[]];
  const visit = (table: string): void => {
    if (seen.has(table)) return;
    seen.add(table);
    for (const { child, parent } of links) if (child === table) visit(parent);
    ordered.push(table);
  };
  (await tableNames(db)).forEach(visit);
  return ordered;
}

async function lastIdsOf(db: Db): Promise<Record<string, number>> {
  const counters = await rowsOf<{ name: string; seq: unknown }>(
    db,
    isOnPostgres(db)
      ? sql`select replace(sequencename, '_id_seq', '') as name, last_value as seq from pg_sequences where schemaname = current_schema() and last_value is not null`
      : sql`select name, seq from sqlite_sequence`,
  );
  return Object.fromEntries(counters.map(({ name, seq }) => [name, Number(seq)]));
}

async function* batchesFromPostgres(trx: Db, table: string): AsyncGenerator<Rows> {
  await sql`declare dump cursor for select * from ${sql.table(table)} order by 1`.execute(trx);
  for (
    let rows;
    (rows = await rowsOf<Rows[number]>(trx, sql`fetch ${sql.lit(BATCH)} from dump`)).length > 0;
  )
    yield rows;
  await sql`close dump`.execute(trx);
}

async function* batchesFromSqlite(trx: Db, table: string): AsyncGenerator<Rows> {
  for (let last: unknown = -1; ;) {
    const rows = await rowsOf<Rows[number]>(
      trx,
      sql`select rowid as dump_position, * from ${sql.table(table)} where rowid > ${last} order by rowid limit ${BATCH}`,
    );
    if (rows.length === 0) return;
    last = rows.at(-1)?.dump_position;
    for (const row of rows) delete row.dump_position;
    yield rows;
  }
}

export async function* linesFrom(trx: Db): AsyncGenerator<string> {
  const [last] = await rowsOf<{ name: string }>(
    trx,
    sql`select max(name) as name from kysely_migration`,
  );
  yield `${JSON.stringify({ migration: last?.name, lastIds: await lastIdsOf(trx) })}\n`;
  for (const table of await parentsFirst(trx)) {
    for await (const rows of (isOnPostgres(trx) ? batchesFromPostgres : batchesFromSqlite)(
      trx,
      table,
    ))
      yield `${JSON.stringify({ table, rows })}\n`;
  }
}

/** As of one moment, while the server goes on working. */
export function dumpRows(db: Db, output: Writable): Promise<void> {
  const transaction = isOnPostgres(db)
    ? db.transaction().setIsolationLevel('repeatable read')
    : db.transaction();
  return transaction.execute((trx) => pipeline(linesFrom(trx), output));
}

async function setLastId(trx: Db, table: string, id: number): Promise<void> {
  if (isOnPostgres(trx))
    return void (await sql`select setval(pg_get_serial_sequence(${table}, 'id'), ${id})`.execute(
      trx,
    ));
  await sql`delete from sqlite_sequence where name = ${table}`.execute(trx);
  await sql`insert into sqlite_sequence (name, seq) values (${table}, ${id})`.execute(trx);
}

export async function skipIds(trx: Db, tables: readonly string[], count: number): Promise<void> {
  const lastIds = await lastIdsOf(trx);
  for (const table of tables) await setLastId(trx, table, (lastIds[table] ?? 0) + count);
}

/** Into a database with no tables. An older dump is migrated as its database would have been. No id up to `usedIds` is given out again. */
export async function loadRows(
  db: Db,
  dump: AsyncIterable<Buffer>,
  usedIds: Readonly<Record<string, number>> = {},
): Promise<void> {
  const lines = linesOf(dump);
  const { migration, lastIds } = header.parse(parseJson(String((await lines.next()).value)));
  await migrate(db, migration);
  await serially(db, 'load', async (trx) => {
    for await (const line of lines) {
      const { table, rows } = batch.parse(JSON.parse(line.toString()));
      await (trx as unknown as Kysely<Record<string, Rows[number]>>)
        .insertInto(table)
        .values(rows)
        .execute()
        .catch((error: unknown) => {
          throw new Error(`The table ${table} cannot be loaded: ${messageOf(error)}`, {
            cause: error,
          });
        });
    }
    for (const table of await tableNames(trx)) {
      const id = Math.max(lastIds[table] ?? 0, usedIds[table] ?? 0);
      if (id > 0) await setLastId(trx, table, id);
    }
  });
  await migrate(db);
}
