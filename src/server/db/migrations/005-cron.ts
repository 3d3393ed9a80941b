import { goesWith, index, recordTable, required, unique, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await db.schema
    .alterTable('sites')
    .addColumn('time_zone', 'text', (column) => column.notNull().defaultTo('UTC'))
    .execute();

  await recordTable(db, 'cronjobs')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('command', 'text', required)
    .addColumn('schedule', 'text', required)
    .addColumn('comment', 'text', required)
    .addColumn('notifications', 'text', required)
    .addColumn('active', 'integer', required)
    .addColumn('mailed_at', 'text')
    .execute();
  await index(db, 'cronjobs', 'site_id');

  await recordTable(db, 'cron_runs')
    .addColumn('cronjob_id', 'integer', goesWith('cronjobs'))
    .addColumn('run_key', 'text', unique)
    .addColumn('status', 'text', required)
    .addColumn('manual', 'integer', required)
    .addColumn('output', 'text', required)
    .addColumn('exit_code', 'integer')
    .addColumn('reason', 'text')
    .addColumn('ended_at', 'text')
    .execute();
  await index(db, 'cron_runs', 'cronjob_id');

  await recordTable(db, 'site_variables')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('name', 'text', required)
    .addColumn('value', 'text', required)
    .addUniqueConstraint('site_variables_name', ['site_id', 'name'])
    .execute();
}
