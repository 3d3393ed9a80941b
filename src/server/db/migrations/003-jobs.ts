import { belongsTo, goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await db.schema
    .createTable('leases')
    .addColumn('name', 'text', (name) => name.primaryKey())
    .addColumn('holder', 'text', required)
    .addColumn('expires_at', 'text', required)
    .execute();

  await recordTable(db, 'jobs')
    .addColumn('kind', 'text', required)
    .addColumn('title', 'text', required)
    .addColumn('title_key', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('input', 'text', required)
    .addColumn('steps', 'text', required)
    .addColumn('locks', 'text', required)
    .addColumn('cancelable', 'integer', required)
    .addColumn('cancel_requested', 'integer', required)
    .addColumn('removes', 'integer', required)
    .addColumn('crashes', 'integer', required)
    .addColumn('error', 'text')
    .addColumn('server_id', 'integer', belongsTo('servers'))
    .addColumn('customer_id', 'integer', required)
    .addColumn('bolt_id', 'integer', required)
    .addColumn('site_id', 'integer')
    .addColumn('run_after', 'text', required)
    .addColumn('finished_at', 'text')
    .execute();
  for (const column of ['status', 'customer_id', 'bolt_id', 'site_id']) {
    await index(db, 'jobs', column);
  }

  await recordTable(db, 'job_logs')
    .addColumn('job_id', 'integer', goesWith('jobs'))
    .addColumn('line', 'text', required)
    .execute();
  await index(db, 'job_logs', 'job_id');
}
