import type { Connection } from 'mysql2/promise';
import { printable } from '../../core/rules/text.ts';
import type { Stack } from '../stack.ts';
import { tablesIn } from './table-copies.ts';
import { viewsIn } from './views.ts';

const LAST_LINE = /\n-- Dump completed.*\n$/;
/** Their tables can be read as they were at one moment without a lock. */
const TRANSACTIONAL = ['InnoDB', null];

async function survey(
  sql: Connection,
  name: string,
): Promise<{ needsLock: boolean; broken: string[] }> {
  const needsLock = (await tablesIn(sql, name)).some(
    ({ engine }) => !TRANSACTIONAL.includes(engine),
  );
  return { needsLock, broken: (await viewsIn(sql, name)).broken };
}

/** A database as it is at one moment. Throws after the last piece unless the dump has its last line. */
export async function* wholeDump(
  stack: Stack,
  name: string,
  signal: AbortSignal,
  warn: (warning: string) => void,
): AsyncGenerator<Buffer> {
  const { needsLock, broken } = await stack.databases.atLength(signal, (sql) => survey(sql, name));
  for (const view of broken)
    warn(`The view ${printable(view)} in ${name} does not work, and is left out.`);
  const options = [
    '--dump-history',
    ...(needsLock ? ['--skip-single-transaction', '--lock-tables'] : []),
    ...broken.map((view) => `--ignore-table=${name}.${view}`),
  ];
  let end = '';
  for await (const piece of stack.databaseClients.dump(name, options, signal)) {
    end = (end + piece.subarray(-200).toString('latin1')).slice(-200);
    yield piece;
  }
  if (!LAST_LINE.test(end)) throw new Error(`The dump of ${name} is cut off.`);
}
