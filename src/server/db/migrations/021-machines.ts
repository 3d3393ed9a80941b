import { addText, type AnyDb, goesWith, recordTable, required, unique } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await addText(db, 'servers', 'agent_address', 'agent_key', 'agent_version');
  await addText(db, 'servers', 'certificate_expires_at', 'revoked_at', 'quiet_since');
  for (const column of ['agent_port', 'max_bolts'])
    await db.schema.alterTable('servers').addColumn(column, 'integer').execute();
  await addText(db, 'sites', 'subdomain');

  await recordTable(db, 'join_tokens')
    .addColumn('server_id', 'integer', goesWith('servers'))
    .addColumn('token_hash', 'text', unique)
    .addColumn('expires_at', 'text', required)
    .addColumn('used_at', 'text')
    .execute();
}
