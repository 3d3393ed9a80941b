import {
  belongsTo,
  goesWith,
  index,
  recordTable,
  required,
  unique,
  type AnyDb,
} from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await db.schema
    .createTable('platform_values')
    .addColumn('name', 'text', (name) => name.primaryKey())
    .addColumn('value', 'text', required)
    .execute();

  await recordTable(db, 'customers')
    .addColumn('name', 'text', required)
    .addColumn('is_provider', 'integer', required)
    .execute();

  await recordTable(db, 'users')
    .addColumn('customer_id', 'integer', belongsTo('customers'))
    .addColumn('email', 'text', unique)
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('role', 'text', required)
    .addColumn('password_hash', 'text', required)
    .execute();
  await index(db, 'users', 'customer_id');
  await index(db, 'users', 'name_key');

  await recordTable(db, 'credentials')
    .addColumn('kind', 'text', required)
    .addColumn('hash', 'text', unique)
    .addColumn('user_id', 'integer', goesWith('users'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('read_only', 'integer', required)
    .addColumn('bolt_id', 'integer')
    .addColumn('site_id', 'integer')
    .addColumn('expires_at', 'text', required)
    .addColumn('last_used_at', 'text')
    .execute();
  await index(db, 'credentials', 'user_id');

  await db.schema
    .createTable('drafts')
    .addColumn('user_id', 'integer', goesWith('users'))
    .addColumn('flow', 'text', required)
    .addColumn('state', 'text', required)
    .addPrimaryKeyConstraint('drafts_key', ['user_id', 'flow'])
    .execute();

  await db.schema
    .createTable('rate_limits')
    .addColumn('name', 'text', (name) => name.primaryKey())
    .addColumn('count', 'integer', required)
    .addColumn('resets_at', 'text', required)
    .execute();

  await recordTable(db, 'audit_entries')
    .addColumn('actor', 'text', required)
    .addColumn('user_id', 'integer')
    .addColumn('acting_for', 'integer')
    .addColumn('operation', 'text', required)
    .addColumn('status', 'integer', required)
    .addColumn('input', 'text', required)
    .addColumn('ip', 'text', required)
    .execute();
}
