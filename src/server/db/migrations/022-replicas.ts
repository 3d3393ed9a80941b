import { addText, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await addText(db, 'jobs', 'request_id');
  await db.schema
    .alterTable('jobs')
    .addColumn('runs', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
}
