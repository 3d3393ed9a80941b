import type { Connection, RowDataPacket } from 'mysql2/promise';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { quoted, tablesIn } from '../mariadb/table-copies.ts';
import type { Stack } from '../stack.ts';
import { Finder, type Move } from './moves.ts';
import { asOwner } from './session.ts';
import { TableRewrite, type Sessions } from './table.ts';

export interface Rewrite {
  changedRows: number;
  /** Tables in which a value stays, since the new one is too long for its column or is another row's unique key. */
  incomplete: string[];
}

export function incompleteText(tables: readonly string[]): string {
  return `Some old addresses stay in ${tables.join(', ')}, since the new value is too long for its column or is in another row already.`;
}

const ONLY_TRIGGERS = ['--no-data', '--no-create-info', '--skip-routines', '--skip-events'];

/** Both ends of a foreign key are rewritten, each in its turn. Dates are neither judged nor shifted. */
const AS_IT_IS = `SET foreign_key_checks = 0, sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'`;

/** A trigger is the site's code, and would change more than the address. */
async function withoutTriggers<T>(
  { databaseClients }: Stack,
  { sql, name, table }: { sql: Connection; name: string; table: string },
  signal: AbortSignal,
  task: () => Promise<T>,
): Promise<T> {
  const [triggers] = await sql.query<RowDataPacket[]>(
    'SELECT trigger_name AS name FROM information_schema.triggers WHERE trigger_schema = ? AND event_object_table = BINARY ?',
    [name, table],
  );
  if (triggers.length === 0) return task();
  const definitions = await buffer(databaseClients.dump(name, ONLY_TRIGGERS, signal, [table]));
  for (const trigger of triggers) await sql.query(`DROP TRIGGER ${quoted(String(trigger.name))}`);
  const result = await task();
  await databaseClients.load(name, Readable.from([definitions]), signal);
  return result;
}

/** Rewrites every text in the database, in place. A failure leaves it half done, so the caller holds a snapshot. */
export function rewriteDatabase(
  stack: Stack,
  name: string,
  move: Move,
  signal: AbortSignal,
): Promise<Rewrite> {
  const finder = new Finder(move);
  async function rewriteTables(sessions: Sessions): Promise<Rewrite> {
    const { reader, writer: sql } = sessions;
    await sql.query(AS_IT_IS);
    await reader.query('SET net_write_timeout = 3600');
    const result: Rewrite = { changedRows: 0, incomplete: [] };
    for (const { name: table, type, engine } of await tablesIn(sql, name)) {
      // A merge table's rows are those of other tables.
      if (type === 'VIEW' || type === 'SEQUENCE' || engine === 'MRG_MyISAM') continue;
      const rewrite = await TableRewrite.of(sessions, finder, table);
      if ((await rewrite.gather()) === 0) continue;
      const done = await withoutTriggers(stack, { sql, name, table }, signal, () =>
        rewrite.apply(),
      );
      result.changedRows += done.changedRows;
      if (!done.isWhole) result.incomplete.push(table);
    }
    return result;
  }
  return asOwner(stack, name, signal, (reader) =>
    asOwner(stack, name, signal, (writer) => rewriteTables({ reader, writer })),
  );
}
