import type { BackupKind } from '../../core/api/backups.ts';
import { HOUR } from '../../core/rules/dates.ts';
import type { JobDefinition } from '../jobs/definition.ts';
import { enqueueOnce, startNow } from '../jobs/enqueue.ts';
import type { Services } from '../services.ts';
import { liveAgent } from '../sites/live.ts';
import { getSite, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { markRecovered } from './queries.ts';
import { backUp } from './take.ts';

interface Input {
  readonly siteId: number;
  readonly note?: string;
}

function definition(kind: string, backupKind: BackupKind): JobDefinition<Input> {
  return {
    kind,
    timeout: 12 * HOUR,
    steps: [
      {
        label: 'Dump the databases, store the files and check the dumps',
        async run(job) {
          await liveAgent(job, await getSite(job.db, job.input.siteId));
          await backUp(job, job.input.siteId, backupKind, { note: job.input.note });
          // Whoever asks for a backup of a site that was never recovered has filled it in another way.
          if (backupKind === 'manual') await markRecovered(job.db, job.input.siteId);
        },
      },
    ],
    // It changes nothing that must be taken back, and may be canceled at any time.
    cleanUp: () => Promise.resolve(),
  };
}

export const backupJob = definition('backup', 'manual');
export const nightlyBackupJob = definition('nightly-backup', 'nightly');

/** For a site whose Bolt has gone to the archive, where no nightly one follows. */
export const lastBackupJob: JobDefinition<Input> = {
  ...backupJob,
  kind: 'last-backup',
  steps: backupJob.steps.map(({ label }) => ({
    label,
    run: async (job) =>
      void (await backUp(job, job.input.siteId, 'before_deletion', { unlessEmpty: true })),
  })),
};

/** Call in the transaction that archives them. One that holds nothing of its own yet gets none. */
export async function orderLastBackups(
  services: Services,
  siteIds: readonly number[],
): Promise<void> {
  for (const id of siteIds) {
    const site = await getSite(services.db, id);
    if (site.applied_revision > 0 && site.lost_at === null)
      await startNow(services, await enqueueBackup(services, lastBackupJob, site));
  }
}

export function enqueueBackup(
  services: Services,
  definition: JobDefinition<Input>,
  site: SiteRecord,
  note?: string,
): Promise<number> {
  return enqueueOnce(services, definition, {
    title: `Back up ${site.title}`,
    input: { siteId: site.id, note },
    place: sitePlace(site),
    serverId: site.server_id,
    locks: [site.id],
  });
}
