import type { RowDataPacket } from 'mysql2/promise';
import { printable } from '../../core/rules/text.ts';
import type { Stack } from '../stack.ts';
import { Databases } from './databases.ts';

const LAST_LINE = /\n-- Dump completed.*\n$/;
/** Their tables, sequences apart, can be read as they were at one moment without a lock. */
const TRANSACTIONAL = ['InnoDB', null];

async function survey(
  databases: Databases,
  name: string,
): Promise<{ needsLock: boolean; broken: string[] }> {
  const [tables] = await databases.asRoot((sql) =>
    sql.query<RowDataPacket[]>(
      'SELECT table_name AS name, table_type AS type, engine, table_comment AS note FROM information_schema.tables WHERE table_schema = ?',
      [name],
    ),
  );
  return {
    needsLock: tables.some(({ engine }) => !TRANSACTIONAL.includes(engine as string | null)),
    // A sound view's comment is "VIEW", and a broken one's the error.
    broken: tables
      .filter(({ type, note }) => type === 'VIEW' && note !== 'VIEW')
      .map((view) => String(view.name)),
  };
}

/** A database as it is at one moment. Throws after the last piece unless the dump has its last line. */
export async function* wholeDump(
  { databases, databaseClients }: Stack,
  name: string,
  signal: AbortSignal,
  warn: (warning: string) => void,
): AsyncGenerator<Buffer> {
  const { needsLock, broken } = await survey(databases, name);
  for (const view of broken)
    warn(`The view ${printable(view)} in ${name} does not work, and is left out.`);
  const options = [
    '--dump-history',
    ...(needsLock ? ['--skip-single-transaction', '--lock-tables'] : []),
    ...broken.map((view) => `--ignore-table=${name}.${view}`),
  ];
  let end = '';
  for await (const piece of databaseClients.dump(name, options, signal)) {
    end = (end + piece.subarray(-200).toString('latin1')).slice(-200);
    yield piece;
  }
  if (!LAST_LINE.test(end)) throw new Error(`The dump of ${name} is cut off.`);
}
