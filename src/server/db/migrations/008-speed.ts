import { goesWith, recordTable, required, unique, type AnyDb } from './builder.ts';

/** Each is a sum over its period, but for the storage, which is the last measure. */
const FIGURES = [
  ...['requests', 'dynamic', 'hits', 'misses', 'bytes', 'ttfb', 'timed', 'probes', 'probes_up'],
  ...['html', 'css', 'js', 'image', 'font', 'json', 'other'],
];

export async function up(db: AnyDb): Promise<void> {
  for (const column of ['php_version', 'php_settings', 'dev_mode_until'])
    await db.schema.alterTable('sites').addColumn(column, 'text').execute();
  await db.schema.alterTable('sites').addColumn('files_size', 'double precision').execute();
  await db.schema
    .alterTable('sites')
    .addColumn('cloudflare_lock', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await db.schema.alterTable('servers').addColumn('php_runtimes', 'text').execute();

  const figures = db.schema
    .createTable('site_figures')
    .addColumn('bolt_id', 'integer', goesWith('bolts'))
    .addColumn('site_id', 'integer', required)
    .addColumn('span', 'text', required)
    .addColumn('period', 'text', required)
    .addColumn('storage', 'double precision')
    .addPrimaryKeyConstraint('site_figures_key', ['bolt_id', 'span', 'period', 'site_id']);
  await FIGURES.reduce(
    (table, name) =>
      table.addColumn(name, 'double precision', (column) => column.notNull().defaultTo(0)),
    figures,
  ).execute();

  await recordTable(db, 'counted_batches').addColumn('batch_key', 'text', unique).execute();
}
