import { Readable } from 'node:stream';
import { sql } from 'kysely';
import { sha256 } from '../../system/hash.ts';
import { withoutNul } from './postgres-text.ts';
import { linesFrom, loadRows, tableNames } from './rows.ts';
import type { Db } from './schema.ts';

interface Tally {
  rows: number;
  /** The sum of the rows' hashes, which no order changes. */
  sum: bigint;
}

interface Contents {
  readonly migration: string;
  readonly lastIds: Record<string, number>;
  readonly tables: Map<string, Tally>;
}

function hashOf(row: object): bigint {
  const columns = Object.entries(row).sort(([a], [b]) => (a < b ? -1 : 1));
  const text = JSON.stringify(columns, (_key, value) => withoutNul(value));
  return BigInt(`0x${sha256(text)}`);
}

async function contentsOf(trx: Db): Promise<Contents> {
  const tables = new Map((await tableNames(trx)).map((name) => [name, { rows: 0, sum: 0n }]));
  const lines = linesFrom(trx);
  const header = JSON.parse(String((await lines.next()).value)) as Omit<Contents, 'tables'>;
  for await (const line of lines) {
    const { table, rows } = JSON.parse(line) as { table: string; rows: object[] };
    const tally = tables.get(table) as Tally;
    tally.rows += rows.length;
    for (const row of rows) tally.sum += hashOf(row);
  }
  return { ...header, tables };
}

function compare(source: Contents, copy: Contents): void {
  if (source.migration !== copy.migration)
    throw new Error(
      'The SQLite file is of an older version. Start the server on it once, and stop it again.',
    );
  for (const [table, { rows, sum }] of source.tables) {
    const copied = copy.tables.get(table);
    if (copied?.rows !== rows || copied.sum !== sum)
      throw new Error(`The copy of the table ${table} differs from the original.`);
    if ((source.lastIds[table] ?? 0) !== (copy.lastIds[table] ?? 0))
      throw new Error(`The copy of the table ${table} would give out other ids than the original.`);
  }
}

async function checkTarget(trx: Db): Promise<void> {
  if ((await tableNames(trx)).length > 0)
    throw new Error('The PostgreSQL database has tables already. Give an empty one.');
  // Within a transaction the migrator would hide this cause behind its next query's error.
  const { rows } = await sql<{
    may: boolean | null;
  }>`select has_schema_privilege(current_schema(), 'create') as may`.execute(trx);
  if (!rows[0]?.may)
    throw new Error(
      'This PostgreSQL user may not create tables. Make it the owner of the database.',
    );
}

/**
 * From SQLite into an empty PostgreSQL database, in one transaction that is committed only once
 * every table has been read back and found the same. Gives the number of rows of each.
 */
export function copyDatabase(source: Db, target: Db): Promise<Record<string, number>> {
  return source.transaction().execute(async (from) => {
    const original = await contentsOf(from);
    await target.transaction().execute(async (to) => {
      await checkTarget(to);
      await loadRows(to, Readable.from(linesFrom(from), { objectMode: false }));
      compare(original, await contentsOf(to));
    });
    return Object.fromEntries([...original.tables].map(([table, { rows }]) => [table, rows]));
  });
}
