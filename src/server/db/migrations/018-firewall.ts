import { goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  const ofDomain = (name: string): ReturnType<typeof recordTable> =>
    recordTable(db, name)
      .addColumn('site_id', 'integer', goesWith('sites'))
      .addColumn('domain_id', 'integer', required);

  await ofDomain('firewall_modes')
    .addColumn('mode', 'text', required)
    .addUniqueConstraint('firewall_modes_once', ['site_id', 'domain_id'])
    .execute();
  await ofDomain('firewall_exceptions')
    .addColumn('rule', 'integer', required)
    .addColumn('message', 'text', required)
    .addColumn('path', 'text', required)
    .addColumn('created_by', 'text', required)
    .addUniqueConstraint('firewall_exceptions_once', ['site_id', 'domain_id', 'path', 'rule'])
    .execute();

  await ofDomain('firewall_events')
    .addColumn('outcome', 'text', required)
    .addColumn('rules', 'text', required)
    .addColumn('address', 'text', required)
    .addColumn('method', 'text', required)
    .addColumn('path', 'text', required)
    .addColumn('is_exact_path', 'integer', required)
    .addColumn('count', 'integer', required)
    .execute();
  await index(db, 'firewall_events', 'site_id', 'id');
  await index(db, 'firewall_events', 'created_at');

  await db.schema
    .createTable('firewall_counts')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('hour', 'text', required)
    .addColumn('domain_id', 'integer', required)
    .addColumn('blocked', 'integer', required)
    .addColumn('logged', 'integer', required)
    .addPrimaryKeyConstraint('firewall_counts_key', ['site_id', 'hour', 'domain_id'])
    .execute();
  await index(db, 'firewall_counts', 'hour');
}
