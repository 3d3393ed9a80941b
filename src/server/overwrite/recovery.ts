import { formatDateTime } from '../../core/rules/dates.ts';
import { learnHoldings } from '../backups/holdings.ts';
import { sharingWith } from '../backups/places.ts';
import {
  databasesIn,
  markRecovered,
  selectBackups,
  type BackupRecord,
} from '../backups/queries.ts';
import { repositoryOf } from '../backups/repositories.ts';
import { recordBackup, recordFor } from '../backups/take.ts';
import { databasesOfBolt, recordsOf, usedBy } from '../databases/queries.ts';
import type { Db } from '../db/schema.ts';
import { makeLive } from '../desired/changes.ts';
import type { JobContext } from '../jobs/definition.ts';
import { getServer } from '../servers/queries.ts';
import { getSite, type SiteRecord } from '../sites/queries.ts';
import type { DatabaseMove, Overwrite } from './order.ts';
import { homeOf } from './plan-restore.ts';

type Job = JobContext<Overwrite>;

/** The other sites that use one of this site's databases. */
export async function sharersOf(db: Db, siteId: number): Promise<number[]> {
  const uses = await db
    .selectFrom('site_databases')
    .select('site_id')
    .distinct()
    .where('database_id', 'in', usedBy(db, siteId))
    .where('site_id', '!=', siteId)
    .execute();
  return uses.map(({ site_id }) => site_id);
}

/** One from after `lostAt` would be of the empty site. */
function newestBefore(db: Db, siteId: number, lostAt: string): Promise<BackupRecord | undefined> {
  return selectBackups(db)
    .where('backups.site_id', '=', siteId)
    .where('backups.snapshot', 'is not', null)
    .where('backups.created_at', '<', lostAt)
    .orderBy('backups.created_at', 'desc')
    .executeTakeFirst();
}

/** The repository is asked, since it may have gained and lost backups after the platform's own was taken. */
async function matchRecords(job: Job, site: SiteRecord, lostAt: string): Promise<void> {
  const { db } = job;
  const repository = await repositoryOf(job, site.bolt_id);
  const held = await job.agent.call('listBackups', { siteId: site.id, repository }, job.signal);
  const last = await newestBefore(db, site.id, lostAt);
  // A Bolt that has moved may have older ones elsewhere, of which this repository says nothing.
  const here = (await sharingWith(db, await getServer(db, job.server.id))).map(({ id }) => id);
  if (held.length === 0 && last && here.includes(last.server_id))
    throw new Error(`The repository holds no backup of ${site.title}.`);
  const known = await db
    .selectFrom('backups')
    .select('snapshot')
    .where('site_id', '=', site.id)
    .execute();
  await db
    .deleteFrom('backups')
    .where('site_id', '=', site.id)
    .where('server_id', 'in', here)
    .where('snapshot', 'not in', ['', ...held.map(({ snapshot }) => snapshot)])
    .execute();
  // A restored platform may have given the id out again, so what is older than the site is another's.
  const since = last?.created_at ?? site.created_at;
  for (const { snapshot, takenAt, databases } of held) {
    if (known.some((row) => row.snapshot === snapshot) || takenAt < since) continue;
    await recordBackup(job, {
      ...(await recordFor(job, site, 'recovered', databases)),
      snapshot,
      created_at: takenAt,
    });
  }
}

/** The databases of which another site's recovery brings a newer dump. */
async function leftToSharers(job: Job, backup: BackupRecord, lostAt: string): Promise<string[]> {
  const names = [];
  for (const id of await sharersOf(job.db, backup.site_id)) {
    const sharer = await getSite(job.db, id);
    if (sharer.deleted_at !== null && sharer.deleted_at !== sharer.bolt_deleted_at) continue;
    if (sharer.lost_at !== null) await matchRecords(job, sharer, lostAt);
    const theirs = await newestBefore(job.db, id, lostAt);
    if (theirs && theirs.created_at > backup.created_at)
      names.push(...databasesIn(theirs).map(({ dbName }) => dbName));
  }
  return names;
}

async function movesFor(job: Job, backup: BackupRecord, lostAt: string): Promise<DatabaseMove[]> {
  const inBolt = await recordsOf(job.db, await databasesOfBolt(job.db, backup.bolt_id));
  const [all, left] = [databasesIn(backup), await leftToSharers(job, backup, lostAt)];
  return all.flatMap((each): DatabaseMove[] => {
    const to = homeOf(each, all, inBolt, backup.site_id);
    if (!to) return [{ from: each.dbName, newName: each.name }];
    return left.includes(to.db_name) ? [] : [{ from: each.dbName, toId: to.id }];
  });
}

export async function findNewestBackup(job: Job): Promise<void> {
  const { db, input } = job;
  const site = await getSite(db, input.siteId);
  // This job takes no backup first, so a late retry must overwrite nothing.
  if (site.lost_at === null)
    throw new Error(`${site.title} no longer awaits its recovery. Restore a backup instead.`);
  await makeLive(job, { kind: 'bolt', id: site.bolt_id });
  await makeLive(job, { kind: 'site', id: site.id });
  await learnHoldings(job, job.server.id);
  await matchRecords(job, site, site.lost_at);
  const backup = await newestBefore(db, site.id, site.lost_at);
  if (!backup) {
    await markRecovered(db, site.id);
    throw new Error(`${site.title} had no backup, so it is empty.`);
  }
  await job.save(
    { from: { backupId: backup.id }, databases: await movesFor(job, backup, site.lost_at) },
    db,
  );
  await job.note(`Restoring the backup from ${formatDateTime(backup.created_at)} UTC.`);
}

/** The problem raises an alert, and stays until the site has its contents again. */
export async function giveUpRecovery(job: Job): Promise<void> {
  const { siteId, key } = job.input;
  await job.db
    .updateTable('sites')
    .set({
      backup_problem: `The site is not yet recovered, and gets no nightly backup until it is. Retry job ${job.id}, or restore a backup.`,
    })
    .where('id', '=', siteId)
    .where('lost_at', 'is not', null)
    .execute();
  if ((await job.agent.call('endReplacement', { siteId, key })).applied)
    await markRecovered(job.db, siteId);
}
