import { goesWith, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  const ofSite = (name: string): ReturnType<typeof recordTable> =>
    recordTable(db, name).addColumn('site_id', 'integer', goesWith('sites'));

  await db.schema
    .alterTable('servers')
    .addColumn('scans_malware', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
  await ofSite('security_addons')
    .addColumn('domain_id', 'integer', required)
    .addColumn('addon', 'text', required)
    .addColumn('is_on', 'integer', required)
    .addColumn('is_free', 'integer', required)
    .addUniqueConstraint('security_addons_once', ['site_id', 'addon', 'domain_id'])
    .execute();
  await ofSite('site_ip_blocks')
    .addColumn('ip_range', 'text', required)
    .addColumn('reason', 'text', required)
    .addColumn('created_by', 'text', required)
    .addUniqueConstraint('site_ip_blocks_once', ['site_id', 'ip_range'])
    .execute();
  await ofSite('exempt_paths')
    .addColumn('path', 'text', required)
    .addUniqueConstraint('exempt_paths_once', ['site_id', 'path'])
    .execute();
  await ofSite('country_lists')
    .addColumn('domain_id', 'integer', required)
    .addColumn('mode', 'text', required)
    .addColumn('codes', 'text', required)
    .addUniqueConstraint('country_lists_once', ['site_id', 'domain_id'])
    .execute();
  await ofSite('site_modules')
    .addColumn('module', 'text', required)
    .addUniqueConstraint('site_modules_once', ['site_id', 'module'])
    .execute();
}
