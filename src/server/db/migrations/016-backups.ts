import { addText, goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await recordTable(db, 'backups')
    .addColumn('site_id', 'integer', required)
    .addColumn('bolt_id', 'integer', goesWith('bolts'))
    .addColumn('kind', 'text', required)
    .addColumn('site_title', 'text', required)
    .addColumn('origin', 'text', required)
    .addColumn('databases', 'text', required)
    .addColumn('snapshot', 'text')
    .addColumn('file_size', 'double precision')
    .addColumn('dump_size', 'double precision')
    .addColumn('note', 'text')
    .addColumn('problem', 'text')
    .addColumn('job_id', 'integer')
    .addColumn('expires_at', 'text', required)
    .execute();
  await index(db, 'backups', 'site_id', 'created_at');
  await index(db, 'backups', 'bolt_id');
  await index(db, 'backups', 'expires_at');
  await addText(db, 'sites', 'backed_up_at', 'backup_problem', 'lost_at');
  await db.schema
    .alterTable('sites')
    .addColumn('nightly_backup_at', 'text', (column) => column.notNull().defaultTo(''))
    .execute();
  await index(db, 'sites', 'backed_up_at');
  await index(db, 'sites', 'backup_problem');
  await index(db, 'sites', 'nightly_backup_at');
  await recordTable(db, 'site_copies')
    .addColumn('job_id', 'integer', goesWith('jobs'))
    .addColumn('source_id', 'integer', required)
    .addColumn('target_id', 'integer', required)
    .addColumn('source_title', 'text', required)
    .addColumn('target_title', 'text', required)
    .addColumn('started_by', 'text', required)
    .addColumn('undo_job_id', 'integer')
    .execute();
  await index(db, 'site_copies', 'job_id');
  await index(db, 'site_copies', 'source_id');
  await index(db, 'site_copies', 'target_id');
}
