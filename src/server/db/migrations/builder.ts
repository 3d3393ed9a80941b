import {
  PostgresAdapter,
  type ColumnDefinitionBuilder as Column,
  type CreateTableBuilder,
  type Kysely,
} from 'kysely';

/** A migration sees the tables as they were in its day, so it takes no table types. */
export type AnyDb = Kysely<unknown>;

export const required = (column: Column): Column => column.notNull();
export const unique = (column: Column): Column => column.notNull().unique();

export function belongsTo(table: string): (column: Column) => Column {
  return (column) => column.notNull().references(`${table}.id`);
}

export function goesWith(table: string): (column: Column) => Column {
  return (column) => belongsTo(table)(column).onDelete('cascade');
}

export function onPostgres(db: AnyDb): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** A table with `created_at` and an id that is never used twice, since uids are made from ids. */
export function recordTable(db: AnyDb, name: string): CreateTableBuilder<string, string> {
  return db.schema
    .createTable(name)
    .addColumn('id', 'integer', (id) =>
      onPostgres(db)
        ? id.primaryKey().generatedByDefaultAsIdentity()
        : id.primaryKey().autoIncrement(),
    )
    .addColumn('created_at', 'text', required);
}

export async function index(db: AnyDb, table: string, ...columns: string[]): Promise<void> {
  await db.schema
    .createIndex([table, ...columns].join('_'))
    .on(table)
    .columns(columns)
    .execute();
}

export async function addText(db: AnyDb, table: string, ...columns: string[]): Promise<void> {
  for (const column of columns)
    await db.schema.alterTable(table).addColumn(column, 'text').execute();
}
