import type { Connection } from 'mysql2/promise';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { printable } from '../../core/rules/text.ts';
import { errorCode } from '../../system/files.ts';
import { CustomerFault } from '../faults.ts';
import type { Stack } from '../stack.ts';
import { LOCK_WAIT_SECONDS } from './databases.ts';
import { quoted, tablesIn } from './table-copies.ts';
import { viewsIn } from './views.ts';

const LAST_LINE = /\n-- Dump completed.*\n$/;
/** Their tables can be read as they were at one moment without a lock. */
const TRANSACTIONAL = ['InnoDB', null];

/**
 * Keeps writers from the tables that have no transactions, until the connection ends. The dump's own
 * way would lock InnoDB's too, and wait behind any open transaction with the whole site behind it.
 */
async function freezeOthers(sql: Connection, name: string): Promise<void> {
  const others = (await tablesIn(sql, name)).filter(
    ({ engine }) => !TRANSACTIONAL.includes(engine),
  );
  if (others.length === 0) return;
  await sql.query('SET lock_wait_timeout = ?', [LOCK_WAIT_SECONDS]);
  await sql
    .query(`FLUSH TABLES ${others.map((table) => quoted(name, table.name)).join()} WITH READ LOCK`)
    .catch((error: unknown) => {
      throw errorCode(error) === 'ER_LOCK_WAIT_TIMEOUT'
        ? new CustomerFault(
            `A session has held a table of ${name} for over a minute, so it cannot be dumped.`,
          )
        : error;
    });
}

async function* checked(dump: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  let end = '';
  for await (const piece of dump) {
    end = (end + piece.subarray(-200).toString('latin1')).slice(-200);
    yield piece;
  }
  if (!LAST_LINE.test(end)) throw new Error(`The dump of ${name} is cut off.`);
}

/** A database as it is at one moment. Throws after the last piece unless the dump has its last line. */
export async function* wholeDump(
  { databases, databaseClients }: Stack,
  name: string,
  signal: AbortSignal,
  warn: (warning: string) => void,
): AsyncGenerator<Buffer> {
  // Through a stream, since the lock and the room must last for as long as the reader takes.
  const stream = new PassThrough();
  const write = async (sql: Connection): Promise<void> => {
    const { broken } = await viewsIn(sql, name);
    for (const view of broken)
      warn(`The view ${printable(view)} in ${name} does not work, and is left out.`);
    await freezeOthers(sql, name);
    const options = ['--dump-history', ...broken.map((view) => `--ignore-table=${name}.${view}`)];
    const left = new AbortController();
    const dump = databaseClients.dump(name, options, AbortSignal.any([signal, left.signal]));
    await pipeline(checked(dump, name), stream).finally(() => left.abort());
  };
  databaseClients
    .withRoom(name, () => databases.atLength(signal, write))
    .catch((error: unknown) => stream.destroy(error as Error));
  yield* stream as AsyncIterable<Buffer>;
}
