import type { RowDataPacket } from 'mysql2/promise';
import { errorCode } from '../../system/files.ts';
import { quoted } from '../mariadb/table-copies.ts';
import type { Stack } from '../stack.ts';
import { asOwner } from './session.ts';

/** Those that are there, of WordPress's options. */
function wordpressOptions(
  stack: Stack,
  databaseName: string,
  tablePrefix: string,
  names: readonly string[],
): Promise<Partial<Record<string, string>>> {
  return asOwner(stack, databaseName, undefined, async (sql) => {
    try {
      const [rows] = await sql.query<RowDataPacket[]>(
        `SELECT option_name AS name, LEFT(option_value, 65536) AS value FROM ${quoted(`${tablePrefix}options`)}
         WHERE option_name IN (${sql.escape([...names])}) LIMIT 100`,
      );
      return Object.fromEntries(rows.map(({ name, value }) => [String(name), String(value)]));
    } catch (error) {
      if (['ER_NO_SUCH_TABLE', 'ER_BAD_FIELD_ERROR'].includes(errorCode(error) ?? '')) return {};
      throw error;
    }
  });
}

export function isWebAddress(text: string | undefined): text is string {
  return text !== undefined && /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** What the database takes for its address. Undefined if it holds no WordPress with this prefix. */
export async function wordpressAddress(
  stack: Stack,
  databaseName: string,
  tablePrefix: string,
): Promise<{ home: string; siteurl: string } | undefined> {
  const options = await wordpressOptions(stack, databaseName, tablePrefix, ['home', 'siteurl']);
  // WordPress itself falls back on one for the other.
  const [home, siteurl = home] = [options.home, options.siteurl].filter(isWebAddress);
  return home && siteurl ? { home, siteurl } : undefined;
}
