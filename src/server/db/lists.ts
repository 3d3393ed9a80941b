import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import type { ListInput, SortedListInput } from '../../core/api/inputs.ts';
import type { Page, PageMeta } from '../../core/api/output.ts';

/** Whether any of these lower-case columns holds the text, taken literally. */
export function contains(
  text: string | undefined,
  ...columns: (string | Expression<unknown>)[]
): Expression<SqlBool> {
  if (!text) return sql`1 = 1`;
  const pattern = `%${text.replace(/[!%_]/g, '!$&')}%`;
  const tests = columns.map(
    (column) =>
      sql`${typeof column === 'string' ? sql.ref(column) : column} like ${pattern} escape '!'`,
  );
  return sql`(${sql.join(tests, sql` or `)})`;
}

/** "date" is the id; the id also breaks ties, so that pages never overlap. */
export function sorted<DB, Table extends keyof DB, Row>(
  query: SelectQueryBuilder<DB, Table, Row>,
  { sort, direction }: SortedListInput,
  columns: { title: string | Expression<unknown>; id: string },
): SelectQueryBuilder<DB, Table, Row> {
  const order = sort === 'title' ? [columns.title, columns.id] : [columns.id];
  return order.reduce<typeof query>(
    (ordered, column) =>
      ordered.orderBy(typeof column === 'string' ? sql.ref(column) : column, direction),
    query,
  );
}

export async function countRows<DB, Table extends keyof DB, Row>(
  query: SelectQueryBuilder<DB, Table, Row>,
): Promise<number> {
  const counting = query
    .clearSelect()
    .clearOrderBy()
    .select(sql`count(*)`.as('total'));
  return Number(((await counting.executeTakeFirstOrThrow()) as { total: unknown }).total);
}

function metaOf({ page, perPage }: ListInput, shown: number, total: number): PageMeta {
  const skipped = (page - 1) * perPage;
  return {
    current_page: page,
    from: shown > 0 ? skipped + 1 : null,
    last_page: Math.max(1, Math.ceil(total / perPage)),
    per_page: perPage,
    to: shown > 0 ? skipped + shown : null,
    total,
  };
}

/** For a short list that is not in the database. */
export function pageIn<Row>(all: readonly Row[], input: ListInput): Page<Row> {
  const rows = all.slice((input.page - 1) * input.perPage, input.page * input.perPage);
  return { rows, meta: metaOf(input, rows.length, all.length) };
}

interface Paging extends ListInput {
  /** For a caller that reads the rows alone. */
  readonly uncounted?: boolean;
  /** A quicker way to the total than counting the query's rows. */
  readonly count?: () => Promise<number>;
}

export async function pageOf<DB, Table extends keyof DB, Row, Shown>(
  query: SelectQueryBuilder<DB, Table, Row>,
  { page, perPage, uncounted, count = () => countRows(query) }: Paging,
  present: (rows: Row[]) => Shown[] | Promise<Shown[]>,
): Promise<Page<Shown>> {
  const skipped = (page - 1) * perPage;
  const rows = (await query.limit(perPage).offset(skipped).execute()) as Row[];
  // A page with room left is the last, which spares a search its second pass.
  const isLast = rows.length < perPage && (rows.length > 0 || page === 1);
  const total = isLast || uncounted ? skipped + rows.length : await count();
  return {
    rows: await present(rows),
    meta: metaOf({ page, perPage }, rows.length, total),
  };
}

/** For rows that take many joins: `ids` is counted and paged without them, and `load` has them. */
export function pageByIds<DB, Table extends keyof DB, Shown extends { id: number }>(
  ids: SelectQueryBuilder<DB, Table, { id: number }>,
  input: Paging,
  load: (ids: number[]) => Promise<Shown[]>,
): Promise<Page<Shown>> {
  return pageOf(ids, input, async (rows) => {
    const order = rows.map(({ id }) => id);
    const loaded = order.length > 0 ? await load(order) : [];
    return loaded.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  });
}
