import { Writable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { escape, type Connection } from 'mysql2/promise';
import { pipeline } from 'node:stream/promises';
import type { TableDigests } from '../../host/relocation.ts';
import { errorCode } from '../../system/files.ts';
import { ALL_BUT_VIEWS, NOTHING_ELSE, settingsOf } from '../mariadb/snapshots.ts';
import { AS_IT_IS, quoted } from '../mariadb/table-copies.ts';
import { viewsIn } from '../mariadb/views.ts';
import type { Stack } from '../stack.ts';
import { definedIn, tablesToCopy } from './held-tables.ts';
import { literalOf, READ_AS_STORED, TableReader } from './table-reader.ts';

const STATEMENT_SIZE = 512 * 1024;

/** What a site's own statements cause while it serves. The next pass sees the table as it then is. */
const CHANGED_MEANWHILE = ['ER_NO_SUCH_TABLE', 'ER_BAD_FIELD_ERROR', 'ER_TABLE_DEF_CHANGED'];

type Held = TableDigests[number];

interface Pass {
  readonly isLast: boolean;
  readonly note: (line: string) => void;
}

async function* inserts(reader: TableReader, condition: string): AsyncGenerator<string> {
  const { columns, table } = reader;
  // While the site serves, a unique value can turn up in two ranges that are read one after the other.
  const verb = reader.hasRanges ? 'REPLACE' : 'INSERT';
  const start = `${verb} INTO ${quoted(table.name)} (${columns.map(({ name }) => quoted(name)).join()}) VALUES `;
  let values = '';
  for await (const row of reader.rows(condition)) {
    const literals = columns.map((column, at) => literalOf(column, row[at] ?? null));
    values += `${values && ','}(${literals.join()})`;
    if (values.length < STATEMENT_SIZE) continue;
    yield `${start}${values};\n`;
    values = '';
  }
  if (values) yield `${start}${values};\n`;
}

/** A range that was copied wrongly at any time differs in the last pass too, so this proves them all. */
function proof(reader: TableReader, condition: string, digest: string): string {
  const text = escape(`The copy of the table ${reader.table.name} differs from the original.`);
  const fail = escape(`SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = ${text}`);
  return `SELECT ${reader.digest()} INTO @digest FROM ${reader.source([])} WHERE ${condition};
EXECUTE IMMEDIATE IF(@digest = '${digest}', 'DO 0', ${fail});\n`;
}

/** `held` has the same definition, if it is given. */
async function* tableChanges(
  reader: TableReader,
  held: Held | undefined,
  isLast: boolean,
): AsyncGenerator<string> {
  const { name, nextId } = reader.table;
  const width = held?.width ?? (await reader.chooseWidth());
  const [had, has] = [held?.ranges ?? {}, await reader.digests(width)];
  const differing = Object.keys({ ...had, ...has }).filter((range) => had[range] !== has[range]);
  if (held && reader.hasRanges) {
    for (const range of differing)
      yield `DELETE FROM ${quoted(name)} WHERE ${reader.within(range, width)};\n`;
  } else if (!held || differing.length > 0) {
    yield `DROP TABLE IF EXISTS ${quoted(name)};\n${reader.creation};\n`;
  }
  for (const range of differing.filter((each) => each in has)) {
    yield* inserts(reader, reader.within(range, width));
    if (isLast) yield proof(reader, reader.within(range, width), has[range] ?? '');
  }
  // Or the ids of rows that were deleted would be given out again.
  if (nextId && (nextId !== held?.nextId || differing.length > 0) && isLast)
    yield `ALTER TABLE ${quoted(name)} AUTO_INCREMENT = ${BigInt(nextId)};\n`;
}

async function* tablesChanges(
  sql: Connection,
  name: string,
  held: TableDigests,
  isLast: boolean,
): AsyncGenerator<string> {
  const passOver = (error: unknown): undefined => {
    if (isLast || !CHANGED_MEANWHILE.includes(errorCode(error) ?? '')) throw error;
  };
  const readers: TableReader[] = [];
  for (const table of await tablesToCopy(sql, name))
    readers.push(...[(await TableReader.open(sql, name, table).catch(passOver)) ?? []].flat());
  const definitions = new Map(readers.map((reader) => [reader.table.name, reader.definition]));
  const kept = new Map<string, Held>();
  // All at once and first, since an old table's foreign key could refuse a new one.
  for (const table of held)
    if (definitions.get(table.name) === table.definition) kept.set(table.name, table);
    else yield `DROP TABLE ${quoted(table.name)};\n`;
  for (const reader of readers) {
    try {
      yield* tableChanges(reader, kept.get(reader.table.name), isLast);
    } catch (error) {
      passOver(error);
    }
  }
}

/** They come last, since a trigger would act on the rows that are copied. */
async function* definitions(
  { databaseClients }: Stack,
  sql: Connection,
  name: string,
  { note }: Pass,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  if ((await definedIn(sql, name)).length === 0) return;
  const { sound, broken } = await viewsIn(sql, name);
  for (const view of broken) note(`The view ${view} in ${name} does not work, and is left out.`);
  const ignored = broken.map((view) => `--ignore-table=${name}.${view}`);
  yield* databaseClients.dump(name, [...ALL_BUT_VIEWS, ...ignored], signal);
  if (sound.length > 0) yield* databaseClients.dump(name, NOTHING_ELSE, signal, sound);
}

/** The SQL that turns the tables in `held` into ours. */
export function sendTables(
  stack: Stack,
  name: string,
  held: TableDigests,
  pass: Pass,
  { output, signal }: { output: Writable; signal: AbortSignal },
): Promise<void> {
  async function* changes(sql: Connection): AsyncGenerator<string | Buffer> {
    await sql.query(`${READ_AS_STORED}, net_write_timeout = 3600`);
    yield `${AS_IT_IS}, foreign_key_checks = 0;\nALTER DATABASE ${await settingsOf(sql, name)};\n`;
    yield* tablesChanges(sql, name, held, pass.isLast);
    if (pass.isLast) yield* definitions(stack, sql, name, pass, signal);
  }
  return stack.databaseClients.withRoom(name, () =>
    stack.databases.atLength(signal, (sql) =>
      pipeline(changes(sql), createGzip({ level: 1 }), output),
    ),
  );
}
