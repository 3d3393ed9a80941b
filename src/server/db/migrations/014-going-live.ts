import { type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await db.schema
    .alterTable('sites')
    .addColumn('on_hold', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
}
