import type { Connection, RowDataPacket } from 'mysql2/promise';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import { NEWER_KINDS } from '../../host/overwrite.ts';
import { quoted } from '../mariadb/table-copies.ts';
import { asOwner } from '../rewrite/session.ts';
import type { Stack } from '../stack.ts';

/** Of each kind, so that a large shop gets a quick answer. */
const LOOKED_AT = 5000;

type Kind = (typeof NEWER_KINDS)[number];

interface Content {
  readonly kind: Kind;
  readonly table: string;
  /** Its id, when it was made and when it was last changed. */
  readonly columns: readonly [id: string, made: string, changed: string];
  readonly where: string;
}

const POST = ['ID', 'post_date', 'post_modified_gmt'] as const;
const BY_PRODUCTS =
  "'revision', 'oembed_cache', 'customize_changeset', 'scheduled-action', 'wp_global_styles'";

const CONTENTS: readonly Content[] = [
  {
    kind: 'posts',
    table: 'posts',
    columns: POST,
    where: `post_status != 'auto-draft' AND post_type NOT LIKE 'shop\\_order%' AND post_type NOT IN (${BY_PRODUCTS})`,
  },
  {
    kind: 'comments',
    table: 'comments',
    columns: ['comment_ID', 'comment_date_gmt', 'comment_date_gmt'],
    where: "comment_approved IN ('0', '1') AND comment_type != 'order_note'",
  },
  // WooCommerce keeps orders among the posts, in a table of their own, or in both under one id.
  {
    kind: 'orders',
    table: 'posts',
    columns: POST,
    where: "post_type = 'shop_order' AND post_status != 'auto-draft'",
  },
  {
    kind: 'orders',
    table: 'wc_orders',
    columns: ['id', 'date_created_gmt', 'date_updated_gmt'],
    where: "type = 'shop_order' AND status != 'auto-draft'",
  },
];

interface Item {
  readonly id: string;
  readonly made: string;
  readonly changed: string;
}

/** The last changed first. A table that is missing or wrecked has none. */
async function itemsOf(
  sql: Connection,
  prefix: string,
  { table, columns, where }: Content,
  ids?: string[],
): Promise<Item[]> {
  const [id, made, changed] = columns;
  const query = `SELECT CAST(${id} AS CHAR) AS id, IFNULL(CAST(${made} AS CHAR), '') AS made, IFNULL(CAST(${changed} AS CHAR), '') AS changed
    FROM ${quoted(prefix + table)} WHERE ${ids ? `${id} IN (${sql.escape([0, ...ids.map(Number)])})` : where} ORDER BY ${changed} DESC LIMIT ${LOOKED_AT}`;
  return sql.query<RowDataPacket[]>(query).then(
    ([rows]) => rows as Item[],
    (error: unknown) => {
      if ((error as { fatal?: boolean }).fatal) throw error;
      return [];
    },
  );
}

export function readItems(
  stack: Stack,
  { name, tablePrefix, ids }: AgentInput<'readItems'>,
  signal: AbortSignal,
): Promise<Item[][]> {
  return asOwner(stack, name, signal, async (sql) => {
    const all = [];
    for (const [index, content] of CONTENTS.entries())
      all.push(await itemsOf(sql, tablePrefix, content, ids?.[index]));
    return all;
  });
}

export async function findNewer(
  stack: Stack,
  { name, tablePrefix, than }: AgentInput<'findNewer'>,
  signal: AbortSignal,
): Promise<AgentOutput<'findNewer'>> {
  const own = await readItems(stack, { name, tablePrefix }, signal);
  const ids = own.map((items) => items.map(({ id }) => id));
  const theirs =
    'name' in than
      ? await readItems(stack, { ...than, ids }, signal)
      : 'items' in than
        ? than.items
        : [];

  function newerOf(items: Item[] = [], others: Item[] = []): Item[] {
    if ('time' in than)
      return items.filter(({ changed }) => changed >= than.time.slice(0, 19).replace('T', ' '));

    // Both sides give out the same ids, so an id alone does not make two rows the same thing.
    const known = new Map(others.map(({ id, made, changed }) => [`${id} ${made}`, changed]));
    return items.filter(({ id, made, changed }) => (known.get(`${id} ${made}`) ?? '') < changed);
  }

  const found = {
    posts: new Set<string>(),
    comments: new Set<string>(),
    orders: new Set<string>(),
  };
  let isPartial = false;
  for (const [index, content] of CONTENTS.entries()) {
    const newer = newerOf(own[index], theirs[index]);
    for (const { id } of newer) found[content.kind].add(id);
    isPartial ||= newer.length === LOOKED_AT;
  }
  return {
    counts: { posts: found.posts.size, comments: found.comments.size, orders: found.orders.size },
    isPartial,
  };
}
