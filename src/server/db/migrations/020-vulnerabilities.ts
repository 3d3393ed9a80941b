import type { CreateTableBuilder } from 'kysely';
import { goesWith, index, recordTable, required, unique, type AnyDb } from './builder.ts';

type Table = CreateTableBuilder<string, string>;

function withFacts(table: Table): Table {
  return table
    .addColumn('advisory_id', 'text', required)
    .addColumn('title', 'text', required)
    .addColumn('cve', 'text')
    .addColumn('score', 'double precision')
    .addColumn('link', 'text')
    .addColumn('credits', 'text', required)
    .addColumn('published_at', 'text');
}

export async function up(db: AnyDb): Promise<void> {
  await withFacts(db.schema.createTable('advisories'))
    .addColumn('generation', 'integer', required)
    .addColumn('position', 'integer', required)
    .addColumn('component', 'text', required)
    .addColumn('ranges', 'text', required)
    .addColumn('patched_versions', 'text', required)
    .execute();
  await index(db, 'advisories', 'component', 'generation');
  await index(db, 'advisories', 'generation', 'position');

  await db.schema
    .createTable('advisory_credits')
    .addColumn('digest', 'text', unique)
    .addColumn('credits', 'text', required)
    .execute();

  await db.schema
    .createTable('site_inventories')
    .addColumn('site_id', 'integer', (column) => goesWith('sites')(column).primaryKey())
    .addColumn('inventory', 'text')
    .addColumn('php_version', 'text')
    .addColumn('taken_at', 'text')
    .addColumn('due_at', 'text', required)
    .addColumn('problem', 'text')
    .addColumn('generation', 'integer', required)
    .addColumn('checked_at', 'text')
    .addColumn('open_count', 'integer')
    .addColumn('top_score', 'double precision')
    .addColumn('gaps', 'text')
    .addColumn('component_count', 'integer', required)
    .addColumn('auto_update', 'integer', required)
    .addColumn('update_due_at', 'text')
    .execute();
  for (const column of ['due_at', 'generation', 'update_due_at'])
    await index(db, 'site_inventories', column);
  // Lists of all sites then need not read past each one's inventory.
  await index(db, 'site_inventories', 'site_id', 'open_count', 'top_score');

  await withFacts(recordTable(db, 'site_vulnerabilities'))
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('path', 'text', required)
    .addColumn('type', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('version', 'text', required)
    .addColumn('search_key', 'text', required)
    .addColumn('affected_in', 'text', required)
    .addColumn('fixed_in', 'text')
    .addColumn('obstacle', 'text')
    .addColumn('resolved_at', 'text')
    .addColumn('resolution', 'text')
    .execute();
  await index(db, 'site_vulnerabilities', 'site_id', 'resolved_at');
  await index(db, 'site_vulnerabilities', 'resolved_at');

  await recordTable(db, 'component_updates')
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('update_key', 'text', unique)
    .addColumn('path', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('from_version', 'text', required)
    .addColumn('to_version', 'text')
    .addColumn('outcome', 'text', required)
    .addColumn('reason', 'text')
    .addColumn('is_automatic', 'integer', required)
    .addColumn('job_id', 'integer')
    .addColumn('backup_id', 'integer')
    .execute();
  await index(db, 'component_updates', 'site_id', 'path');
}
