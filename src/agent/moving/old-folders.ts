import type { RowDataPacket } from 'mysql2/promise';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { quoted } from '../mariadb/table-copies.ts';
import type { Move } from '../rewrite/moves.ts';
import { asOwner } from '../rewrite/session.ts';
import type { Stack } from '../stack.ts';

// Nothing records where a WordPress was installed, but plug-ins store paths below that folder.

/** Where hosts keep sites. Any other path is more likely part of a URL. */
const TOPS =
  'home[0-9]*|homepages|var|srv|www|usr|opt|data|mnt|nas|app|bitnami|customers|hermes|Users|Applications';
const BEFORE = String.raw`(?<![\w./-])`;
/** For both JavaScript and MariaDB. It finds a site's folder at a host like us, or else WordPress's. */
const OLD_FOLDER = String.raw`${BEFORE}(/cust/0/\w+/\w+|/kunder/\w+/\w+|/(${TOPS})(/[\w.@+-]+)+?(?=/wp-content\b))`;
const MOST = 10;

export function foldersInText(texts: readonly string[]): string[] {
  const found = texts.flatMap((text) => new RegExp(OLD_FOLDER).exec(text)?.[0] ?? []);
  return [...new Set(found)].slice(0, MOST);
}

/** Posts are not searched: a path in one is more likely an example. */
export function foldersInOptions(
  stack: Stack,
  name: string,
  tablePrefix: string,
  signal: AbortSignal,
): Promise<string[]> {
  return asOwner(stack, name, signal, async (sql) => {
    const value = `REPLACE(CONVERT(option_value USING latin1), ${sql.escape('\\/')}, '/')`;
    const [rows] = await sql.query<RowDataPacket[]>(
      `SELECT DISTINCT LEFT(REGEXP_SUBSTR(${value}, ${sql.escape(OLD_FOLDER)}), 500) AS folder
       FROM ${quoted(`${tablePrefix}options`)} HAVING folder != '' LIMIT ${MOST}`,
    );
    return rows.map(({ folder }) => String(folder));
  });
}

/** `core` is WordPress's folder below the web root, or empty. */
export function pathMoves(spec: SiteSpec, core: string, olds: readonly string[]): Move['paths'] {
  const { root, site, webRoot } = sitePaths(spec.key);
  const placeOf = (old: string): string =>
    old.startsWith('/cust/') ? root : old.startsWith('/kunder/') ? site : webRoot + core;
  return [...new Set(olds)].map((from) => ({ from, to: placeOf(from) }));
}
