import { hasEnded } from '../../core/api/jobs.ts';
import { DAY, SECOND } from '../../core/rules/dates.ts';
import { skipIds } from '../db/rows.ts';
import { startNow } from '../jobs/enqueue.ts';
import { getJob, UNFINISHED } from '../jobs/queries.ts';
import { forEachServer } from '../servers/each.ts';
import { LOCAL_SERVER } from '../servers/local.ts';
import { allServers, getServer, type ServerRecord } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite, keptSitesOn, siteIds, type SiteRecord } from '../sites/queries.ts';
import { backupJob, enqueueBackup } from './backup-job.ts';
import { UNSURE } from './holdings.ts';
import { orderRecoveries } from './lost-machine.ts';

/** On each server. */
const AT_ONCE = 2;
/** Machines that have served on hold what was made after the backup, and a new record with its id would inherit that. */
const IDS_SKIPPED = 5000;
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
  const backUpOn = async (server: ServerRecord): Promise<void> => {
    const waiting = await siteIds(services.db)
      .where('bolts.server_id', '=', server.id)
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
  };
  await forEachServer(await allServers(services.db), backUpOn);
}

async function recoverOwnMachine(services: Services): Promise<number> {
  const { db } = services;
  await db
    .updateTable('desired_states')
    .set({ applied_revision: 0 })
    .where('server_id', '=', LOCAL_SERVER)
    .execute();
  await db.updateTable('servers').set({ data_id: null }).where('id', '=', LOCAL_SERVER).execute();
  const own = keptSitesOn(db, LOCAL_SERVER).clearSelect().clearOrderBy().select('sites.id');
  await db
    .updateTable('sites')
    .set({ lost_at: timestamp(services) })
    .where('lost_at', 'is', null)
    .where('id', 'in', own)
    .execute();
  return orderRecoveries(services, LOCAL_SERVER);
}

/**
 * For a database that has just been restored. The panel's own machine holds nothing, so each of its sites is to get its
 * newest backup. Gives how many. Machines that have joined may have served on, and each is asked what it holds.
 */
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
    await db.updateTable('desired_states').set({ before_image: null, retry_at: null }).execute();
    // The records are old, and must not let go of a backup before somebody has looked at the sites.
    const graceEnds = timestamp(services, GRACE);
    await db
      .updateTable('backups')
      .set({ expires_at: graceEnds })
      .where('expires_at', '<', graceEnds)
      .execute();
    // Once it has joined, the first machine is one like the others, and may be serving elsewhere.
    const isOurs = (await getServer(db, LOCAL_SERVER)).agent_address === null;
    const { numUpdatedRows } = await db
      .updateTable('servers')
      .$if(isOurs, (servers) => servers.where('id', '!=', LOCAL_SERVER))
      .set({ data_id: UNSURE, synced_instance: null })
      .executeTakeFirst();
    if (numUpdatedRows > 0) await skipIds(db, ['bolts', 'sites', 'databases'], IDS_SKIPPED);
    return isOurs ? recoverOwnMachine({ ...services, db }) : 0;
  });
}
