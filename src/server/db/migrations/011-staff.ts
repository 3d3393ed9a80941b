import { sql, type RawBuilder } from 'kysely';
import {
  addText,
  goesWith,
  index,
  onPostgres,
  recordTable,
  required,
  type AnyDb,
} from './builder.ts';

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
}

/** The id that an entry's input has under this name, as a number or as text. */
function idInInput(db: AnyDb, name: string): RawBuilder<unknown> {
  const path = `"${name}":"?([0-9]{1,9})[",}]`;
  return onPostgres(db)
    ? sql`cast(substring(input from ${sql.lit(path)}) as integer)`
    : sql`nullif(cast(input ->> ${sql.lit(name)} as integer), 0)`;
}

async function addAuditSubjects(db: AnyDb): Promise<void> {
  for (const column of ['customer_id', 'site_id'])
    await db.schema.alterTable('audit_entries').addColumn(column, 'integer').execute();
  await sql`update audit_entries
    set site_id = ${idInInput(db, 'siteId')}, customer_id = case when operation like 'users.%'
      then (select customer_id from users where users.id = ${idInInput(db, 'userId')})
      else ${idInInput(db, 'customerId')} end
    where input like '%Id":%'`.execute(db);
}

/** Those with many columns let a list be counted, searched and paged without reading its table. */
const INDEXES = [
  ['bolts', 'server_id'],
  ['users', 'role', 'name_key'],
  ['users', 'signup_state'],
  ['sites', 'title_key', 'id', 'bolt_id'],
  ['sites', 'internal_name', 'bolt_id'],
  ['domains', 'name', 'id', 'site_id', 'is_internal'],
  ['databases', 'db_name', 'name_key', 'bolt_id'],
  ['certificates', 'domain', 'id', 'type'],
  ['certificates', 'expires_at'],
  ['jobs', 'finished_at'],
  ['mails', 'created_at'],
  ['site_figures', 'span', 'period'],
  ['audit_entries', 'operation', 'created_at'],
  ['audit_entries', 'created_at'],
  ['audit_entries', 'user_id'],
  ['audit_entries', 'status'],
] as const;

/** Each holds the few rows that meet its condition. */
const PARTIAL_INDEXES = [
  ['bolts', 'deleted_at', 'deleted_at is not null'],
  ['sites', 'deleted_at', 'deleted_at is not null'],
  ['sites', 'disabled_reason', 'disabled_reason is not null'],
  ['sites', 'php_version', 'php_version is null'],
  ['desired_states', 'server_id', 'applied_revision < revision'],
  ['audit_entries', 'acting_for', 'acting_for is not null'],
  ['audit_entries', 'customer_id', 'customer_id is not null'],
  ['audit_entries', 'site_id', 'site_id is not null'],
] as const;

async function addIndexes(db: AnyDb): Promise<void> {
  for (const name of ['sites_title_key', 'sites_internal_name', 'domains_name'])
    await db.schema.dropIndex(name).execute();
  for (const [table, ...columns] of INDEXES) await index(db, table, ...columns);
  for (const [table, column, condition] of PARTIAL_INDEXES)
    await sql
      .raw(`create index ${table}_${column} on ${table} (${column}) where ${condition}`)
      .execute(db);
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
  await addAuditSubjects(db);
  await addIndexes(db);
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
