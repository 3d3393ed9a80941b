import { formatDateTime } from '../../core/rules/dates.ts';
import { databasesIn, selectBackups } from '../backups/queries.ts';
import { repositoryOf } from '../backups/repositories.ts';
import { recordBackup, recordFor } from '../backups/take.ts';
import { databasesOfBolt } from '../databases/queries.ts';
import { makeLive } from '../desired/changes.ts';
import type { JobContext } from '../jobs/definition.ts';
import { liveAgent } from '../sites/live.ts';
import { getSite, type SiteRecord } from '../sites/queries.ts';
import type { Overwrite } from './order.ts';

export interface Recovery extends Overwrite {
  /** A later backup would be one of the empty site. */
  readonly takenBefore: string;
}

/** The repository is asked, since it may have gained and lost backups after the platform's own was taken. */
async function matchRecords(job: JobContext<Recovery>, site: SiteRecord): Promise<void> {
  const { db } = job;
  const repository = await repositoryOf(job, site.bolt_id);
  const held = await job.agent.call('listBackups', { siteId: site.id, repository }, job.signal);
  if (held.length === 0)
    throw new Error(`The repository holds no backup of ${site.title}, so the site is empty.`);
  const known = await db
    .selectFrom('backups')
    .select('snapshot')
    .where('site_id', '=', site.id)
    .execute();
  await db
    .deleteFrom('backups')
    .where('site_id', '=', site.id)
    .where(
      'snapshot',
      'not in',
      held.map(({ snapshot }) => snapshot),
    )
    .execute();
  for (const { snapshot, takenAt, databases } of held) {
    if (known.some((row) => row.snapshot === snapshot) || takenAt < (site.backed_up_at ?? ''))
      continue;
    await recordBackup(job, {
      ...(await recordFor(job, site, 'recovered', databases)),
      snapshot,
      created_at: takenAt,
    });
  }
}

export async function findNewestBackup(job: JobContext<Recovery>): Promise<void> {
  const { db, input } = job;
  const site = await getSite(db, input.siteId);
  await makeLive(job, { kind: 'bolt', id: site.bolt_id });
  await liveAgent(job, site);
  await matchRecords(job, site);
  const backup = await selectBackups(db)
    .where('backups.site_id', '=', site.id)
    .where('backups.snapshot', 'is not', null)
    .where('backups.created_at', '<', input.takenBefore)
    .orderBy('backups.created_at', 'desc')
    .executeTakeFirst();
  if (!backup) throw new Error(`${site.title} had no backup, so it is empty.`);
  const present = await databasesOfBolt(db, site.bolt_id);
  const databases = databasesIn(backup).map(({ name, dbName }) => {
    const toId = present.find(({ db_name }) => db_name === dbName)?.id;
    return toId ? { from: dbName, toId } : { from: dbName, newName: name };
  });
  await job.save({ from: { backupId: backup.id }, databases }, db);
  await job.note(`Restoring the backup from ${formatDateTime(backup.created_at)} UTC.`);
}
