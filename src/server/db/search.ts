// Searching the large tables. PostgreSQL's planner uses its trigram indexes by itself. SQLite's are
// tables of their own, which triggers keep, and the choice of whether to use one is made here.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import type { ListInput } from '../../core/api/inputs.ts';
import { contains } from './lists.ts';
import { onPostgres, type AnyDb } from './migrations/builder.ts';
import type { Db } from './schema.ts';

/** So many matches are fetched and sorted without a look for a quicker way. */
const FEW = 1000;
/** So many rows are read in the list's order, in the hope that they fill the page. */
const AHEAD = 200;
/** Each write adds a segment to an index, and a look-up in twelve takes four times as long as in one. */
const MOST_SEGMENTS = 4;
const PAGES_AT_ONCE = 200;

const TABLES = ['sites', 'domains', 'bolts', 'users'] as const;

/** One question, put in two ways that give the same rows. */
export interface Search {
  readonly table: (typeof TABLES)[number];
  /** For the table's index, with each text as `phrase` puts it. */
  readonly match: (phrase: (text: string) => string) => string;
  /** For one of its rows. */
  readonly test: Expression<SqlBool>;
}

/** The text in the words of the index: its trigrams in a row, or the start of one. */
function phraseOf(text: string): string {
  const letters = Array.from(text);
  const hex = (at: number): string =>
    Buffer.from(letters.slice(at, at + 3).join('')).toString('hex');
  if (letters.length < 3) return `"${hex(0)}"*`;
  return `"${Array.from({ length: letters.length - 2 }, (_, at) => hex(at)).join(' ')}"`;
}

/** Finds at least as much. Most domains share their start and end, which are slow to look up. */
function roughPhraseOf(text: string): string {
  return phraseOf(/^(?:www\.)?([^.]{4,})\./.exec(text)?.[1] ?? text);
}

/** `columns` are all that the table's index has. */
export function searchIn(
  table: Search['table'],
  text: string | undefined,
  ...columns: string[]
): Search | undefined {
  const test = contains(text, ...columns.map((column) => `${table}.${column}`));
  return text ? { table, match: (phrase) => phrase(text), test } : undefined;
}

export function hasSearchTables(db: Db): boolean {
  return !onPostgres(db as AnyDb);
}

/** The ids that the index has for a search. */
export function matchesOf({ table, match }: Search, phrase = phraseOf): Expression<number> {
  return sql`(select rowid from ${sql.table(`${table}_search`)} (${match(phrase)}))`;
}

/** Ids among which are all that the search finds, unless they are many. */
async function fewCandidates(db: Db, search: Search): Promise<Expression<number> | undefined> {
  const { rows } = await sql<{ ids: string }>`select json_group_array(rowid) as ids
    from (select rowid from ${matchesOf(search, roughPhraseOf)} limit ${FEW})
    having count(*) < ${FEW}`.execute(db);
  return rows[0] && sql`(select value from json_each(${rows[0].ids}))`;
}

async function hasRows(db: Db, rows: Expression<unknown>, count: number): Promise<boolean> {
  const last = await sql`select 1 from ${rows} limit 1 offset ${count - 1}`.execute(db);
  return last.rows.length > 0;
}

/** Whether the list is short, or its first rows have enough matches to end the reading early. */
async function isQuickToRead<DB, Table extends keyof DB, Row>(
  db: Db,
  ordered: SelectQueryBuilder<DB, Table, Row>,
  { test }: Search,
  needed: number,
): Promise<boolean> {
  const rows = ordered.clearSelect();
  const first = rows.select(sql`${test}`.as('found')).limit(AHEAD);
  if (await hasRows(db, sql`(select 1 from ${first} where found)`, needed)) return true;
  return !(await hasRows(db, rows.clearOrderBy().select(sql`1`.as('one')), AHEAD));
}

/** Keeps the rows of an ordered list that the search finds, in the way that is quicker for this page. */
export async function searched<DB, Table extends keyof DB, Row>(
  db: Db,
  ordered: SelectQueryBuilder<DB, Table, Row>,
  { page, perPage }: ListInput,
  search: Search | undefined,
): Promise<SelectQueryBuilder<DB, Table, Row>> {
  if (!search) return ordered;
  if (!hasSearchTables(db)) return ordered.where(search.test);
  const id = sql.ref(`${search.table}.id`);
  const candidates = await fewCandidates(db, search);
  if (candidates) {
    const isExact = search.match(roughPhraseOf) === search.match(phraseOf);
    return (isExact ? ordered : ordered.where(search.test)).where(id, 'in', candidates);
  }
  // The plus has SQLite read the list in its order and stop early, rather than sort all matches.
  return (await isQuickToRead(db, ordered, search, page * perPage))
    ? ordered.where(search.test)
    : ordered.where(sql`+${id}`, 'in', matchesOf(search));
}

async function numberOf(db: Db, value: Expression<unknown>): Promise<number> {
  return Number(
    (await sql<{ value: number }>`select ${value} as value`.execute(db)).rows[0]?.value,
  );
}

/** In steps, between which requests are answered. */
export async function compactSearchTables(db: Db): Promise<void> {
  for (const table of hasSearchTables(db) ? TABLES : []) {
    const index = sql.table(`${table}_search`);
    const segments = sql`(select count(distinct segid) from ${sql.table(`${table}_search_idx`)})`;
    if ((await numberOf(db, segments)) <= MOST_SEGMENTS) continue;
    // A negative number starts a merge of all segments, and a step with no work counts as one change.
    for (let pages = -PAGES_AT_ONCE, changes = 2; changes > 1; pages = PAGES_AT_ONCE) {
      changes = await db.transaction().execute(async (trx) => {
        const before = await numberOf(trx, sql`total_changes()`);
        await sql`insert into ${index} (${index}, rank) values ('merge', ${sql.lit(pages)})`.execute(
          trx,
        );
        return (await numberOf(trx, sql`total_changes()`)) - before;
      });
      await letOthersRun();
    }
  }
}
