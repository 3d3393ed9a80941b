import { sql } from 'kysely';
import { addText, type AnyDb, index } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await addText(db, 'servers', 'backup_place', 'data_id');
  await db.schema
    .alterTable('backups')
    .addColumn('server_id', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
  await sql`update backups set server_id = (select server_id from bolts where bolts.id = backups.bolt_id)`.execute(
    db,
  );
  await index(db, 'backups', 'server_id');
}
