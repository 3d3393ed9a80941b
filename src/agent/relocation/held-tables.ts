import { pipeline as chain } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { TableDigests } from '../../host/relocation.ts';
import { endSessions } from '../mariadb/databases.ts';
import { quoted, type Table, tablesIn } from '../mariadb/table-copies.ts';
import type { Stack } from '../stack.ts';
import { requireArriving } from './residents.ts';
import { READ_AS_STORED, TableReader } from './table-reader.ts';

/** Sequences come first, since a column's default can name one. */
export async function tablesToCopy(sql: Connection, schema: string): Promise<Table[]> {
  return (await tablesIn(sql, schema))
    .filter(({ type }) => type !== 'VIEW')
    .sort((a, b) => Number(b.type === 'SEQUENCE') - Number(a.type === 'SEQUENCE'));
}

/** All that a database holds besides tables. */
export async function definedIn(
  sql: Connection,
  schema: string,
): Promise<{ kind: string; name: string }[]> {
  const [rows] = await sql.query<RowDataPacket[]>(
    `SELECT 'VIEW' AS kind, table_name AS name FROM information_schema.views WHERE table_schema = ?
     UNION ALL SELECT 'TRIGGER', trigger_name FROM information_schema.triggers WHERE event_object_schema = ?
     UNION ALL SELECT type, name FROM mysql.proc WHERE db = ?
     UNION ALL SELECT 'EVENT', name FROM mysql.event WHERE db = ?`,
    [schema, schema, schema, schema],
  );
  return rows as { kind: string; name: string }[];
}

/** In the database's turn, and without the sessions of a load that was broken off. */
function whileArriving<T>(stack: Stack, name: string, task: () => Promise<T>): Promise<T> {
  return stack.journal.inTurn(name, async () => {
    requireArriving(
      stack.bolts.all().find((bolt) => bolt.databases.some((db) => db.name === name)),
    );
    await stack.databases.asRoot((sql) => endSessions(sql, name));
    return task();
  });
}

export function digestTables(
  stack: Stack,
  name: string,
  signal: AbortSignal,
): Promise<TableDigests> {
  const digest = async (sql: Connection): Promise<TableDigests> => {
    await sql.query(READ_AS_STORED);
    for (const { kind, name: own } of await definedIn(sql, name))
      await sql.query(`DROP ${kind} IF EXISTS ${quoted(name, own)}`);
    const digests: TableDigests = [];
    for (const table of await tablesToCopy(sql, name)) {
      const reader = await TableReader.open(sql, name, table);
      const width = await reader.chooseWidth();
      const { definition } = reader;
      const ranges = await reader.digests(width);
      digests.push({ name: table.name, nextId: table.nextId, definition, width, ranges });
    }
    return digests;
  };
  return whileArriving(stack, name, () => stack.databases.atLength(signal, digest));
}

/** The other machine's SQL runs as the database's own user. */
export function receiveTables(
  stack: Stack,
  name: string,
  gzipped: AsyncIterable<Buffer>,
  signal: AbortSignal,
): Promise<void> {
  return whileArriving(stack, name, () =>
    // Every failure also ends the reading, and is dealt with there.
    stack.databaseClients.load(
      name,
      chain(gzipped, createGunzip(), () => undefined),
      signal,
    ),
  );
}
