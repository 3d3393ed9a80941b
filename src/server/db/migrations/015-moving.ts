import type { AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  for (const column of ['primary_url', 'last_import', 'waiting_dump'])
    await db.schema.alterTable('sites').addColumn(column, 'text').execute();
}
