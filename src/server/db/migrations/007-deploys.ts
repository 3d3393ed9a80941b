import { sql } from 'kysely';
import { goesWith, index, recordTable, required, unique, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  const alter = (table: string): ReturnType<typeof db.schema.alterTable> =>
    db.schema.alterTable(table);
  await alter('sites').addColumn('deploy_key', 'text').execute();
  await alter('sites').addColumn('deploy_public_key', 'text').execute();
  await alter('job_logs').addColumn('step', 'integer').execute();
  await alter('databases').addColumn('size', 'double precision').execute();
  await alter('databases')
    .addColumn('name_key', 'text', (column) => column.notNull().defaultTo(''))
    .execute();
  await sql`update databases set name_key = lower(name)`.execute(db);

  await recordTable(db, 'repositories')
    .addColumn('site_id', 'integer', (column) => goesWith('sites')(column).unique())
    .addColumn('url', 'text', required)
    .addColumn('branch', 'text', required)
    .addColumn('autopull', 'integer', required)
    .addColumn('plan', 'text', required)
    .addColumn('host_keys', 'text', required)
    .addColumn('is_verified', 'integer', required)
    .addColumn('hook_token', 'text', required)
    .addColumn('hook_hash', 'text', unique)
    .addColumn('hook_secret', 'text', required)
    .addColumn('hook_signed', 'integer', required)
    .execute();

  await recordTable(db, 'deployments')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('job_id', 'integer', (column) => column.references('jobs.id').onDelete('set null'))
    .addColumn('source', 'text', required)
    .addColumn('plan', 'text', required)
    .addColumn('release_id', 'integer')
    .addColumn('branch', 'text')
    .addColumn('commit_hash', 'text')
    .addColumn('message', 'text')
    .addColumn('applied_at', 'text')
    .addColumn('is_complete', 'integer', required)
    .execute();
  await index(db, 'deployments', 'site_id', 'applied_at');
  await index(db, 'deployments', 'job_id');
}
