import { sql } from 'kysely';
import { addText, goesWith, index, recordTable, required, unique, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await db.schema
    .alterTable('sites')
    .addColumn('on_hold', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await addText(db, 'sites', 'lock_user', 'lock_password');

  await recordTable(db, 'site_mails')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('mail_key', 'text', unique)
    .addColumn('status', 'text', required)
    .addColumn('sender', 'text', required)
    .addColumn('bounce_to', 'text', required)
    .addColumn('recipients', 'text', required)
    .addColumn('unsent', 'text', required)
    .addColumn('rejected', 'text', required)
    .addColumn('subject', 'text', required)
    .addColumn('search_key', 'text', required)
    .addColumn('size', 'integer', required)
    .addColumn('attempts', 'integer', required)
    .addColumn('send_after', 'text', required)
    .addColumn('error', 'text')
    .addColumn('content', 'text')
    .execute();
  await index(db, 'site_mails', 'site_id');
  await index(db, 'site_mails', 'status', 'send_after');

  // The specs that the machines hold do not say which sites are not live.
  await sql`update desired_states set revision = revision + 1
    where kind = 'site' and record_id in (select id from sites where state != 'production')`.execute(
    db,
  );
}
