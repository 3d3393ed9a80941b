import { addText, goesWith, index, recordTable, required, unique, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await addText(
    db,
    'users',
    'mobile',
    'country',
    'sms_code',
    'totp_secret',
    'totp_pending',
    'picture_key',
  );
  await addText(db, 'customers', 'account_type', 'currency', 'details');
  await addText(db, 'credentials', 'ip');
  await addText(db, 'bolts', 'delete_at', 'erase_at');
  for (const column of ['delete_at', 'erase_at']) await index(db, 'bolts', column);
  await db.schema
    .alterTable('users')
    .addColumn('signup_state', 'text', (column) => column.notNull().defaultTo('signup_complete'))
    .execute();
  for (const column of ['totp_step', 'phone_skipped'])
    await db.schema
      .alterTable('users')
      .addColumn(column, 'integer', (each) => each.notNull().defaultTo(0))
      .execute();
  await db.schema.alterTable('ssh_keys').addColumn('added_by', 'integer').execute();
  await db.schema.alterTable('sites').addColumn('ssh_password_by', 'integer').execute();

  await recordTable(db, 'signups')
    .addColumn('email', 'text', required)
    .addColumn('hash', 'text', unique)
    .addColumn('person', 'text', required)
    .addColumn('expires_at', 'text', required)
    .execute();
  await index(db, 'signups', 'email');

  await recordTable(db, 'recovery_codes')
    .addColumn('user_id', 'integer', goesWith('users'))
    .addColumn('hash', 'text', required)
    .execute();
  await index(db, 'recovery_codes', 'user_id');

  await recordTable(db, 'pictures')
    .addColumn('user_id', 'integer', goesWith('users'))
    .addColumn('name', 'text', unique)
    .addColumn('content', 'text', required)
    .execute();

  await recordTable(db, 'transfers')
    .addColumn('bolt_id', 'integer', goesWith('bolts'))
    .addColumn('from_customer_id', 'integer', required)
    .addColumn('from_email', 'text', required)
    .addColumn('to_user_id', 'integer', goesWith('users'))
    .addColumn('token', 'text', required)
    .addColumn('hash', 'text', unique)
    .addColumn('status', 'text', required)
    .addColumn('expires_at', 'text', required)
    .execute();
  await index(db, 'transfers', 'bolt_id');
}
