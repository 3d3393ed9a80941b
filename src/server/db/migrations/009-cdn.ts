import { goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await recordTable(db, 'cdn_orders')
    .addColumn('customer_id', 'integer', goesWith('customers'))
    .addColumn('type', 'text', required)
    .addColumn('provider', 'text', required)
    .addColumn('request_key', 'text')
    .execute();

  await recordTable(db, 'cdn_entries')
    .addColumn('order_id', 'integer', (column) =>
      column.references('cdn_orders.id').onDelete('set null'),
    )
    .addColumn('domain_id', 'integer', (column) => column.unique())
    .addColumn('site_id', 'integer', required)
    .addColumn('name', 'text', required)
    .addColumn('provider', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('steps', 'text', required)
    .addColumn('enabled', 'integer', required)
    .addColumn('claimed', 'integer', required)
    .addColumn('checks', 'integer', required)
    .addColumn('certificate_id', 'integer')
    .addColumn('due_at', 'text')
    .execute();
  for (const column of ['order_id', 'site_id', 'due_at']) await index(db, 'cdn_entries', column);

  await db.schema
    .createTable('cdn_traffic')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('name', 'text', required)
    .addColumn('month', 'text', required)
    .addColumn('bytes', 'double precision', required)
    .addPrimaryKeyConstraint('cdn_traffic_key', ['site_id', 'name', 'month'])
    .execute();

  await recordTable(db, 'cdn_purges')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('kind', 'text', required)
    .addColumn('item', 'text', required)
    .execute();

  await recordTable(db, 'edge_calls')
    .addColumn('method', 'text', required)
    .addColumn('path', 'text', required)
    .addColumn('request', 'text')
    .addColumn('http_status', 'integer')
    .addColumn('error', 'text')
    .execute();
}
