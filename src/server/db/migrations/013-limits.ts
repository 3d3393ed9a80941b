import { sql } from 'kysely';
import { goesWith, required, type AnyDb } from './builder.ts';

export async function up(db: AnyDb): Promise<void> {
  await db.schema
    .createTable('usage_warnings')
    .addColumn('bolt_id', 'integer', goesWith('bolts'))
    .addColumn('kind', 'text', required)
    .addColumn('percent', 'integer', required)
    .addColumn('period', 'text', required)
    .addPrimaryKeyConstraint('usage_warnings_key', ['bolt_id', 'kind'])
    .execute();
  // The specs that the machines hold have no limits yet.
  await sql`update desired_states set revision = revision + 1 where kind in ('site', 'bolt')`.execute(
    db,
  );
}
