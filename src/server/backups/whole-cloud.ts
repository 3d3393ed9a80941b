import { randomUUID } from 'node:crypto';
import { hasEnded } from '../../core/api/jobs.ts';
import { DAY, SECOND } from '../../core/rules/dates.ts';
import { enqueueJob, startNow } from '../jobs/enqueue.ts';
import { getJob, UNFINISHED } from '../jobs/queries.ts';
import { recoverJob } from '../overwrite/jobs.ts';
import { sharersOf } from '../overwrite/recovery.ts';
import { timestamp, type Services } from '../services.ts';
import {
  findSite,
  keyOf,
  selectSites,
  siteIds,
  sitePlace,
  type SiteRecord,
} from '../sites/queries.ts';
import { backupJob, enqueueBackup } from './backup-job.ts';

const AT_ONCE = 2;
const GRACE = 7 * DAY;

async function outcomeOf(services: Services, site: SiteRecord): Promise<string | undefined> {
  if (site.lost_at !== null) return 'It has not been recovered yet.';
  const jobId = await enqueueBackup(services, backupJob, site, 'With the platform');
  await startNow(services, jobId);
  for (;;) {
    const job = await getJob(services.db, jobId);
    if (hasEnded(job))
      return job.status === 'completed' ? undefined : (job.error ?? 'It was canceled.');
    if (job.remedy !== null) return job.remedy;
    await services.clock.sleep(SECOND / 4);
  }
}

/** Has the running server back up every site. `onDone` hears of each, with the reason if it failed. */
export async function backUpEverySite(
  services: Services,
  onDone: (title: string, failure?: string) => void,
): Promise<void> {
  const waiting = await siteIds(services.db)
    .where('sites.deleted_at', 'is', null)
    .orderBy('sites.id')
    .execute();
  const work = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const site = await findSite(services.db, next.id);
      if (site) onDone(site.title, await outcomeOf(services, site));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

/** For a database that has just been restored: its machines hold nothing, and each site is to get its newest backup. Gives how many. */
export function orderRecovery(services: Services): Promise<number> {
  return services.db.transaction().execute(async (db) => {
    const now = timestamp(services);
    const ended = {
      status: 'failed',
      error: 'The platform was restored from a backup.',
      finished_at: now,
    } as const;
    await db
      .updateTable('jobs')
      .set(ended)
      .where('status', 'in', UNFINISHED)
      .where('removes', '=', 0)
      .where('locks', '!=', '[]')
      .execute();
    await db.deleteFrom('leases').execute();
    await db
      .updateTable('desired_states')
      .set({ applied_revision: 0, before_image: null, retry_at: null })
      .execute();
    // The records are old, and must not let go of a backup before somebody has looked at the sites.
    const graceEnds = timestamp(services, GRACE);
    await db
      .updateTable('backups')
      .set({ expires_at: graceEnds })
      .where('expires_at', '<', graceEnds)
      .execute();
    const sites = await selectSites(db)
      .where(({ eb, or }) =>
        or([
          eb('sites.deleted_at', 'is', null),
          eb('sites.deleted_at', '=', eb.ref('bolts.deleted_at')),
        ]),
      )
      .orderBy('sites.id')
      .execute();
    for (const site of sites) {
      await db
        .updateTable('sites')
        .set({ lost_at: site.lost_at ?? now })
        .where('id', '=', site.id)
        .execute();
      const input = {
        key: randomUUID(),
        siteId: site.id,
        origin: keyOf(site),
        files: true,
        databases: [],
        skipBackup: true,
      };
      await startNow(
        { ...services, db },
        await enqueueJob({ ...services, db }, recoverJob, {
          title: `Recover ${site.title}`,
          input,
          place: sitePlace(site),
          serverId: site.server_id,
          locks: [site.id, ...(await sharersOf(db, site.id))],
        }),
      );
    }
    return sites.length;
  });
}
