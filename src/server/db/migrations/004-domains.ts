import { sql } from 'kysely';
import { goesWith, index, recordTable, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  for (const column of ['force_https', 'force_domain']) {
    await db.schema.alterTable('sites').addColumn(column, 'text').execute();
  }

  await recordTable(db, 'certificates')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('type', 'text', required)
    .addColumn('domain', 'text', required)
    .addColumn('names', 'text', required)
    .addColumn('is_wildcard', 'integer', required)
    .addColumn('challenge', 'text', required)
    .addColumn('auto_renew', 'integer', required)
    .addColumn('link_to', 'text', required)
    .addColumn('failures', 'integer', required)
    .addColumn('bundle', 'text')
    .addColumn('fingerprint', 'text')
    .addColumn('issuer', 'text')
    .addColumn('expires_at', 'text')
    .addColumn('renew_at', 'text')
    .addColumn('due_at', 'text')
    .addColumn('held_until', 'text')
    .addColumn('acme_order', 'text')
    .addColumn('job_id', 'integer')
    .addColumn('failed_at_step', 'text')
    .addColumn('failure', 'text')
    .execute();
  for (const column of ['site_id', 'due_at']) await index(db, 'certificates', column);

  await recordTable(db, 'domains')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('name', 'text', required)
    .addColumn('is_internal', 'integer', required)
    .addColumn('request_key', 'text')
    .addColumn('certificate_id', 'integer', (column) =>
      column.references('certificates.id').onDelete('set null'),
    )
    .addColumn('served_fingerprint', 'text')
    .execute();
  // Internal names follow the base domain, and changing that setting must not fail on a clash.
  await db.schema
    .createIndex('domains_unique_name')
    .on('domains')
    .unique()
    .column('name')
    .where(sql.ref('is_internal'), '=', sql.lit(0))
    .execute();
  for (const column of ['site_id', 'name', 'certificate_id']) await index(db, 'domains', column);

  await recordTable(db, 'mails')
    .addColumn('recipient', 'text', required)
    .addColumn('subject', 'text', required)
    .addColumn('subject_key', 'text', required)
    .addColumn('body', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('attempts', 'integer', required)
    .addColumn('send_after', 'text', required)
    .addColumn('error', 'text')
    .execute();
  await index(db, 'mails', 'status');
}
