import { sql } from 'kysely';
import { addText, goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

async function addColumns(db: AnyDb): Promise<void> {
  await addText(db, 'sites', 'disabled_reason', 'reverse_proxy');
  await addText(db, 'ssh_grants', 'reason');
  await addText(db, 'servers', 'data_center', 'facts', 'facts_at');
  for (const [column, value] of Object.entries({ is_public: 1, hidden: 0 }))
    await db.schema
      .alterTable('servers')
      .addColumn(column, 'integer', (each) => each.notNull().defaultTo(value))
      .execute();
  await sql`insert into desired_states (kind, record_id, server_id, revision, applied_revision)
    select 'machine', id, id, 1, 0 from servers`.execute(db);
  await index(db, 'bolts', 'server_id');
  await index(db, 'users', 'role', 'name_key');
  await index(db, 'users', 'signup_state');
  await index(db, 'audit_entries', 'operation', 'created_at');
}

async function addMonths(db: AnyDb): Promise<void> {
  await db.schema
    .createTable('bolt_months')
    .addColumn('bolt_id', 'integer', goesWith('bolts'))
    .addColumn('month', 'text', required)
    .addColumn('dynamic', 'double precision', required)
    .addPrimaryKeyConstraint('bolt_months_key', ['bolt_id', 'month'])
    .execute();
  await sql`insert into bolt_months (bolt_id, month, dynamic)
    select bolt_id, substr(period, 1, 7), sum(dynamic) from site_figures
    where span = 'day' group by bolt_id, substr(period, 1, 7)`.execute(db);
}

export async function up(db: AnyDb): Promise<void> {
  await addColumns(db);
  await addMonths(db);
  await recordTable(db, 'lockdowns')
    .addColumn('customer_id', 'integer', (column) => goesWith('customers')(column).unique())
    .addColumn('lock_type', 'text', required)
    .addColumn('comment', 'text', required)
    .addColumn('created_by', 'text', required)
    .execute();
  await recordTable(db, 'edge_blocks')
    .addColumn('kind', 'text', required)
    .addColumn('value', 'text', required)
    .addColumn('value_key', 'text', required)
    .addColumn('reason', 'text', required)
    .addColumn('created_by', 'text', required)
    .addColumn('server_id', 'integer', (column) =>
      column.references('servers.id').onDelete('cascade'),
    )
    .addColumn('expires_at', 'text')
    .execute();
  await index(db, 'edge_blocks', 'kind', 'value_key');
  await recordTable(db, 'site_addons')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('addon', 'text', required)
    .addColumn('enabled', 'integer', required)
    .addUniqueConstraint('site_addons_once', ['site_id', 'addon'])
    .execute();
  await recordTable(db, 'alerts')
    .addColumn('cause', 'text', (column) => column.unique())
    .addColumn('kind', 'text', required)
    .addColumn('subject_id', 'integer', required)
    .addColumn('text', 'text', required)
    .addColumn('text_key', 'text', required)
    .addColumn('path', 'text', required)
    .addColumn('acknowledged_by', 'text')
    .addColumn('acknowledged_at', 'text')
    .addColumn('note', 'text')
    .addColumn('resolved_at', 'text')
    .addColumn('post_after', 'text')
    .addColumn('post_attempts', 'integer', required)
    .execute();
  for (const column of ['resolved_at', 'post_after']) await index(db, 'alerts', column);
}
