import type { Db } from '../db/schema.ts';
import { markStale } from '../desired/records.ts';
import { cancelJobs } from '../jobs/enqueue.ts';
import { agentFor } from '../servers/agent-client.ts';
import { getServer } from '../servers/queries.ts';
import { type Services, timestamp } from '../services.ts';
import { keptSitesOn, type SiteRecord } from '../sites/queries.ts';
import { markRecovered } from './queries.ts';

/** Stands for a data folder that must be looked through, whichever it is. */
export const UNSURE = 'unsure';

async function newestBackupHasFiles(db: Db, { id, backed_up_at }: SiteRecord): Promise<boolean> {
  const newest = db
    .selectFrom('backups')
    .select('id')
    .where('site_id', '=', id)
    .where('created_at', '=', backed_up_at ?? '');
  return (await newest.where('file_size', '>', 0).executeTakeFirst()) !== undefined;
}

/** One that is marked gets no nightly backup, which would be of nothing and let the real ones expire. */
async function markLost(
  services: Services,
  serverId: number,
  filled: ReadonlySet<number>,
  isReplaced: boolean,
): Promise<void> {
  const { db } = services;
  for (const site of await keptSitesOn(db, serverId).execute()) {
    // The right disk may have come back.
    if (filled.has(site.id)) await markRecovered(db, site.id);
    else if (
      site.lost_at === null &&
      (isReplaced ? site.applied_revision > 0 : await newestBackupHasFiles(db, site))
    ) {
      await db
        .updateTable('sites')
        .set({ lost_at: timestamp(services) })
        .where('id', '=', site.id)
        .execute();
      await markStale(db, { kind: 'bolt', id: site.bolt_id });
      await markStale(db, { kind: 'site', id: site.id });
      await cancelJobs(services, 'site_id', site.id);
    }
  }
}

/** Asks a machine where it keeps backups, and notices if it has another data folder than before. */
export async function learnHoldings(services: Services, serverId: number): Promise<void> {
  const { data_id: knownId, backup_place } = await getServer(services.db, serverId);
  const { dataId, backupPlace, filledSites } = await agentFor(services, { id: serverId }).call(
    'describeHoldings',
    { knownId },
  );
  if (dataId === knownId && backupPlace === backup_place) return;
  await services.db.transaction().execute(async (db) => {
    // Of two that have noticed, one gets the row.
    const isFirst = await db
      .updateTable('servers')
      .set({ data_id: dataId, backup_place: backupPlace })
      .where('id', '=', serverId)
      .where('data_id', knownId === null ? 'is' : '=', knownId)
      .returning('id')
      .executeTakeFirst();
    if (isFirst && filledSites)
      await markLost({ ...services, db }, serverId, new Set(filledSites), knownId !== UNSURE);
  });
}
