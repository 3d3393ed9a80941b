import { addText, type AnyDb, goesWith, index, recordTable, required } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  for (const column of ['move_job_id', 'moving_to'])
    await db.schema.alterTable('bolts').addColumn(column, 'integer').execute();
  await addText(db, 'bolts', 'move_key', 'forward_key');

  await recordTable(db, 'departures')
    .addColumn('bolt_id', 'integer', required)
    .addColumn('server_id', 'integer', goesWith('servers'))
    .addColumn('target', 'text')
    .addColumn('is_drained', 'integer', required)
    .addColumn('due_at', 'text')
    .execute();
  await index(db, 'departures', 'bolt_id');
  await index(db, 'departures', 'server_id');

  await recordTable(db, 'forwards')
    .addColumn('departure_id', 'integer', goesWith('departures'))
    .addColumn('site_id', 'integer', goesWith('sites'))
    .addColumn('domain_id', 'integer', required)
    .addColumn('pointed_at', 'text')
    .addColumn('ended_at', 'text')
    .addUniqueConstraint('forwards_once', ['departure_id', 'domain_id'])
    .execute();
  await index(db, 'forwards', 'site_id');
}
