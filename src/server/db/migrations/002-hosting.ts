import { sql } from 'kysely';
import {
  belongsTo,
  goesWith,
  index,
  recordTable,
  required,
  unique,
  type AnyDb,
} from './builder.ts';

/** A name is free again as soon as its holder is being deleted. */
async function uniqueName(db: AnyDb, table: string, columns: string[]): Promise<void> {
  await db.schema
    .createIndex(`${table}_unique_name`)
    .on(table)
    .unique()
    .columns(columns)
    .where(sql.ref('deleted_at'), 'is', null)
    .execute();
}

export async function up(db: AnyDb): Promise<void> {
  await recordTable(db, 'servers')
    .addColumn('hostname', 'text', required)
    .addColumn('location', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('remedy', 'text')
    .addColumn('synced_instance', 'text')
    .addColumn('was_ready', 'integer', required)
    .addColumn('ip', 'text')
    .addColumn('ipv6', 'text')
    .addColumn('http_port', 'integer', required)
    .addColumn('https_port', 'integer', required)
    .addColumn('php_version', 'text')
    .addColumn('is_legacy', 'integer', required)
    .addColumn('dedicated', 'integer', required)
    .execute();

  await recordTable(db, 'bolts')
    .addColumn('customer_id', 'integer', belongsTo('customers'))
    .addColumn('server_id', 'integer', belongsTo('servers'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('internal_name', 'text', required)
    .addColumn('plan', 'text', required)
    .addColumn('period', 'text', required)
    .addColumn('term_anchor', 'text', required)
    .addColumn('request_key', 'text')
    .addColumn('deleted_at', 'text')
    .execute();
  await uniqueName(db, 'bolts', ['customer_id', 'name_key']);
  await index(db, 'bolts', 'customer_id', 'request_key');
  await index(db, 'bolts', 'name_key');

  await recordTable(db, 'bolt_members')
    .addColumn('bolt_id', 'integer', goesWith('bolts'))
    .addColumn('user_id', 'integer', (column) => column.references('users.id').onDelete('cascade'))
    .addColumn('invited_email', 'text')
    .addColumn('expires_at', 'text')
    .addColumn('role', 'text', required)
    .addColumn('site_ids', 'text')
    .addUniqueConstraint('bolt_members_once', ['user_id', 'bolt_id'])
    .addUniqueConstraint('bolt_members_invited_once', ['invited_email', 'bolt_id'])
    .execute();
  await index(db, 'bolt_members', 'bolt_id');

  await recordTable(db, 'sites')
    .addColumn('bolt_id', 'integer', belongsTo('bolts'))
    .addColumn('title', 'text', required)
    .addColumn('title_key', 'text', required)
    .addColumn('internal_name', 'text', required)
    .addColumn('state', 'text', required)
    .addColumn('cache_mode', 'text', required)
    .addColumn('php_memory_limit', 'integer', required)
    .addColumn('api_key', 'text', required)
    .addColumn('api_key_hash', 'text', unique)
    .addColumn('cms', 'text')
    .addColumn('wordpress_login', 'text')
    .addColumn('deleted_at', 'text')
    .execute();
  await uniqueName(db, 'sites', ['bolt_id', 'title_key']);
  for (const column of ['bolt_id', 'title_key', 'internal_name']) await index(db, 'sites', column);

  await db.schema
    .createTable('internal_certificates')
    .addColumn('site_id', 'integer', (column) => goesWith('sites')(column).primaryKey())
    .addColumn('hostname', 'text', required)
    .addColumn('bundle', 'text', required)
    .addColumn('renew_at', 'text', required)
    .execute();

  await recordTable(db, 'databases')
    .addColumn('bolt_id', 'integer', belongsTo('bolts'))
    .addColumn('name', 'text', required)
    .addColumn('db_name', 'text', required)
    .addColumn('password', 'text', required)
    .execute();
  await index(db, 'databases', 'bolt_id');

  await db.schema
    .createTable('site_databases')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('database_id', 'integer', goesWith('databases'))
    .addPrimaryKeyConstraint('site_databases_key', ['database_id', 'site_id'])
    .execute();
  await index(db, 'site_databases', 'site_id');

  await db.schema
    .createTable('desired_states')
    .addColumn('kind', 'text', required)
    .addColumn('record_id', 'integer', required)
    .addColumn('server_id', 'integer', belongsTo('servers'))
    .addColumn('revision', 'integer', required)
    .addColumn('applied_revision', 'integer', required)
    .addColumn('before_image', 'text')
    .addColumn('refusal', 'text')
    .addColumn('undone', 'text')
    .addColumn('retry_at', 'text')
    .addPrimaryKeyConstraint('desired_states_key', ['kind', 'record_id'])
    .execute();
}
