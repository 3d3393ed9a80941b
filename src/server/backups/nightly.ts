import { lastBackupTime } from '../../core/rules/backups.ts';
import { startNow } from '../jobs/enqueue.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { allServers } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { getSite, siteIds } from '../sites/queries.ts';
import { enqueueBackup, nightlyBackupJob } from './backup-job.ts';

/** Of the four jobs that run at once, so that customers' own work never waits for the night's. */
const AT_ONCE = 2;

async function orderOn(services: Services, serverId: number, due: string): Promise<void> {
  const { db } = services;
  const running = await db
    .selectFrom('jobs')
    .select('id')
    .where('status', 'in', UNFINISHED)
    .where('kind', '=', nightlyBackupJob.kind)
    .where('server_id', '=', serverId)
    .execute();
  if (running.length >= AT_ONCE) return;
  const next = await siteIds(db)
    .where('sites.nightly_backup_at', '<', due)
    .where('sites.created_at', '<', due)
    .where('sites.deleted_at', 'is', null)
    .where('sites.lost_at', 'is', null)
    .where('bolts.server_id', '=', serverId)
    .orderBy('sites.nightly_backup_at')
    .limit(AT_ONCE - running.length)
    .execute();
  for (const { id } of next) {
    const jobId = await db.transaction().execute(async (trx) => {
      // Of two servers that have found it, one gets the row.
      const claimed = await trx
        .updateTable('sites')
        .set({ nightly_backup_at: timestamp(services) })
        .where('id', '=', id)
        .where('nightly_backup_at', '<', due)
        .returning('id')
        .executeTakeFirst();
      return (
        claimed && enqueueBackup({ ...services, db: trx }, nightlyBackupJob, await getSite(trx, id))
      );
    });
    if (jobId) await startNow(services, jobId);
  }
}

/** One round. A night that the panel has missed is made up when it returns. */
export async function orderNightlyBackups(services: Services): Promise<void> {
  const due = lastBackupTime(services.settings.backupTime, services.clock.now());
  if (due === undefined) return;
  for (const server of await allServers(services.db)) {
    if (server.status === 'online') await orderOn(services, server.id, due);
  }
}
