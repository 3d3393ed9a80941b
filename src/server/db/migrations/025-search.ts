import { sql } from 'kysely';
import { onPostgres, type AnyDb } from './builder.ts';

/**
 * A word for each place in a text: its next three characters, or the last two or one, in hex. FTS5's
 * own trigram tokenizer finds no text shorter than three, while here those are prefixes of words.
 */
function trigrams(column: string): string {
  return `(with recursive rest (tail) as
      (select lower(${column}) union all select substr(tail, 2) from rest where length(tail) > 1)
    select group_concat(hex(substr(tail, 1, 3)), ' ') from rest)`;
}

interface Searched {
  readonly table: string;
  readonly columns: readonly string[];
  /** Columns of the index that come from another table. */
  readonly further?: Readonly<Record<string, string>>;
  readonly only?: string;
}

const SITES: Searched = {
  table: 'sites',
  columns: ['title_key'],
  further: {
    domains: `(select group_concat(${trigrams('name')}, ' ') from domains where site_id = sites.id)`,
  },
  // As in the list, whose total the index can then count by itself.
  only: '(select deleted_at from bolts where bolts.id = sites.bolt_id) is null',
};

const SEARCHED: readonly Searched[] = [
  SITES,
  { table: 'domains', columns: ['name'], only: 'is_internal = 0' },
  { table: 'bolts', columns: ['name_key', 'internal_name'] },
  { table: 'users', columns: ['name_key', 'email', 'mobile'] },
];

function fieldsOf({ columns, further = {} }: Searched): string {
  return [...columns, ...Object.keys(further)].join();
}

function adding(searched: Searched, condition: string): string {
  const { table, columns, further = {}, only = 'true' } = searched;
  const values = [...columns.map(trigrams), ...Object.values(further)];
  return `insert into ${table}_search (rowid, ${fieldsOf(searched)})
    select id, ${values.join()} from ${table} where ${only} and ${condition}`;
}

/** They index a record anew when a row of `source` comes, goes or changes. `key` has the record's id. */
function triggers(searched: Searched, source: Searched, key: string): string[] {
  const index = `${searched.table}_search`;
  const renew = (id: string): string =>
    `delete from ${index} where rowid = ${id}; ${adding(searched, `id = ${id}`)};`;
  const on = (event: string, columns = ''): string =>
    `create trigger ${index}_${source.table}_${event} after ${event} ${columns} on ${source.table}`;
  return [
    `${on('insert')} begin ${renew(`new.${key}`)} end`,
    `${on('update', `of ${source.columns.join()}`)} begin ${renew(`new.${key}`)} end`,
    `${on('delete')} begin ${renew(`old.${key}`)} end`,
  ];
}

export function sqliteIndex(searched: Searched): string[] {
  // A contentless table would be smaller, but its record of deletions makes searches six times slower.
  const options = `tokenize = 'ascii', prefix = '2 4', columnsize = 0`;
  return [
    `create virtual table ${searched.table}_search using fts5 (${fieldsOf(searched)}, ${options})`,
    adding(searched, 'true'),
    ...triggers(searched, searched, 'id'),
  ];
}

function forSqlite(): string[] {
  return [
    ...SEARCHED.flatMap(sqliteIndex),
    ...triggers(SITES, { table: 'domains', columns: ['name'] }, 'site_id'),
    `create trigger sites_search_bolts_update after update of deleted_at on bolts begin
      delete from sites_search where rowid in (select id from sites where bolt_id = new.id);
      ${adding(SITES, 'bolt_id = new.id')}; end`,
  ];
}

/** Where pg_trgm is not installed, not allowed or in another schema, searches read the tables. */
export function forPostgres(searched = SEARCHED): string[] {
  const indexes = searched.map(({ table, columns }) => {
    const indexed = columns.map((column) => `${column} gin_trgm_ops`).join();
    return `create index ${table}_search on ${table} using gin (${indexed});`;
  });
  return [
    `do $$ begin
      create extension if not exists pg_trgm; ${indexes.join(' ')}
    exception when feature_not_supported or undefined_file or insufficient_privilege or undefined_object
      then null;
    end $$`,
  ];
}

export async function up(db: AnyDb): Promise<void> {
  for (const statement of onPostgres(db) ? forPostgres() : forSqlite())
    await sql.raw(statement).execute(db);
  await sql`create index sites_lost_at on sites (lost_at) where lost_at is not null`.execute(db);
}
