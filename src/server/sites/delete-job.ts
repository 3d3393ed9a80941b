import { HOUR } from '../../core/rules/dates.ts';
import { backUpFirst } from '../backups/take.ts';
import { withLease } from '../db/leases.ts';
import { leaseName } from '../desired/records.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { eraseSiteRecords } from './create.ts';
import { findSite } from './queries.ts';
import { deriveSiteSpec } from './spec.ts';

/** Under the spec's lease, so that no push can bring the site back between the two halves. */
export function eraseSite(job: JobContext<unknown>, siteId: number): Promise<void> {
  return withLease(job, leaseName({ kind: 'site', id: siteId }), async () => {
    const site = await findSite(job.db, siteId);
    if (!site) return;
    if (job.server.was_ready) {
      await job.agent.call('removeSite', await deriveSiteSpec(job, siteId, 1), job.signal);
    }
    await job.db.transaction().execute((trx) => eraseSiteRecords(trx, siteId));
    await job.note(`Removed ${site.title}.`);
  });
}

export const deleteSiteJob: JobDefinition<{ siteId: number; skipBackup?: boolean }> = {
  kind: 'delete-site',
  timeout: 12 * HOUR,
  removes: true,
  steps: [
    {
      label: 'Take a last backup',
      run: async (job) =>
        void (await backUpFirst(job, job.input.siteId, 'before_deletion', { unlessEmpty: true })),
    },
    {
      label: 'Remove the routes, processes, files and cached pages',
      run: (job) => eraseSite(job, job.input.siteId),
    },
  ],
};
