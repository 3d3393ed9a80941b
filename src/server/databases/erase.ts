import { withLease } from '../db/leases.ts';
import type { RowOf } from '../db/schema.ts';
import { leaseName, markStale } from '../desired/records.ts';
import type { JobContext } from '../jobs/definition.ts';
import { markUsersStale } from './queries.ts';

/** A spec never drops a database; only a job does. The lease keeps a push from making it again. */
export function eraseDatabase(
  job: JobContext<unknown>,
  database: RowOf<'databases'>,
): Promise<void> {
  const bolt = { kind: 'bolt', id: database.bolt_id } as const;
  return withLease(job, leaseName(bolt), async () => {
    if (job.server.was_ready) await job.agent.call('dropDatabase', { name: database.db_name });
    await job.db.transaction().execute(async (trx) => {
      await markUsersStale(trx, database.id);
      await trx.deleteFrom('databases').where('id', '=', database.id).execute();
      await markStale(trx, bolt);
    });
    await job.note(`Dropped the database ${database.db_name}.`);
  });
}
