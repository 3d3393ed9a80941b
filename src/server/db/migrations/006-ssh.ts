import { goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  const alter = (table: string): ReturnType<typeof db.schema.alterTable> =>
    db.schema.alterTable(table);
  await alter('sites')
    .addColumn('ssh_access', 'text', (column) => column.notNull().defaultTo('password_and_keys'))
    .execute();
  await alter('sites').addColumn('ssh_password_hash', 'text').execute();
  await alter('servers').addColumn('ssh_port', 'integer').execute();
  await alter('servers').addColumn('ssh_host_key', 'text').execute();

  await recordTable(db, 'ssh_keys')
    .addColumn('user_id', 'integer', (column) => column.references('users.id').onDelete('cascade'))
    .addColumn('site_id', 'integer', (column) => column.references('sites.id').onDelete('cascade'))
    .addColumn('line', 'text', required)
    .addColumn('comment', 'text', required)
    .addColumn('key_type', 'text', required)
    .addColumn('bits', 'integer', required)
    .addUniqueConstraint('ssh_keys_of_user', ['user_id', 'line'])
    .addUniqueConstraint('ssh_keys_of_site', ['site_id', 'line'])
    .execute();

  await recordTable(db, 'ssh_grants')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('key_id', 'integer', goesWith('ssh_keys'))
    .addColumn('expires_at', 'text')
    .addUniqueConstraint('ssh_grants_once', ['site_id', 'key_id'])
    .execute();
  await index(db, 'ssh_grants', 'key_id');
}
