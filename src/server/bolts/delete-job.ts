import { HOUR } from '../../core/rules/dates.ts';
import { folderName } from '../../core/rules/site-paths.ts';
import { eraseBackups } from '../backups/expiry.ts';
import { eraseDatabase } from '../databases/erase.ts';
import { databasesOfBolt } from '../databases/queries.ts';
import { withLease } from '../db/leases.ts';
import type { Db } from '../db/schema.ts';
import { leaseName } from '../desired/records.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { eraseSite } from '../sites/delete-job.ts';
import { eraseBoltRecords } from './create.ts';
import { findBolt } from './queries.ts';

type Job = JobContext<{ boltId: number }>;

export async function siteIdsOf(db: Db, boltId: number): Promise<number[]> {
  const sites = await db.selectFrom('sites').select('id').where('bolt_id', '=', boltId).execute();
  return sites.map(({ id }) => id);
}

async function removeSites(job: Job): Promise<void> {
  for (const siteId of await siteIdsOf(job.db, job.input.boltId)) await eraseSite(job, siteId);
}

async function dropDatabases(job: Job): Promise<void> {
  for (const database of await databasesOfBolt(job.db, job.input.boltId)) {
    await eraseDatabase(job, database);
  }
}

function removeBolt(job: Job): Promise<void> {
  const { boltId } = job.input;
  return withLease(job, leaseName({ kind: 'bolt', id: boltId }), async () => {
    const bolt = await findBolt(job.db, boltId);
    if (bolt && job.server.was_ready) {
      await job.agent.call('removeBolt', { boltId, folder: folderName(bolt.internal_name) });
    }
    await job.db.transaction().execute((trx) => eraseBoltRecords(trx, boltId));
  });
}

export const deleteBoltJob: JobDefinition<{ boltId: number }> = {
  kind: 'delete-bolt',
  timeout: 2 * HOUR,
  removes: true,
  steps: [
    { label: 'Remove the sites', run: removeSites },
    { label: 'Drop the databases', run: dropDatabases },
    { label: 'Remove the backups', run: eraseBackups },
    { label: 'Remove the Bolt', run: removeBolt },
  ],
};
