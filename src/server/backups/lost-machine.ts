import { randomUUID } from 'node:crypto';
import { conflict } from '../../core/api/errors.ts';
import { NOTHING_LOST } from '../../core/rules/overwrite.ts';
import { withLease } from '../db/leases.ts';
import { enqueueJob, startNow } from '../jobs/enqueue.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { recoverJob } from '../overwrite/jobs.ts';
import { sharersOf } from '../overwrite/recovery.ts';
import { checkServer } from '../servers/monitor.ts';
import { getServer } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { keptSitesOn, keyOf, sitePlace } from '../sites/queries.ts';
import { learnHoldings } from './holdings.ts';

/** Gives each of a server's lost sites a job that restores its newest backup, unless it has one. Says how many are lost. */
export async function orderRecoveries(services: Services, serverId: number): Promise<number> {
  const { db } = services;
  const sites = await keptSitesOn(db, serverId).where('sites.lost_at', 'is not', null).execute();
  const begun = await db
    .selectFrom('jobs')
    .select('site_id')
    .where('status', 'in', UNFINISHED)
    .where('kind', '=', recoverJob.kind)
    .execute();
  for (const site of sites) {
    if (begun.some(({ site_id }) => site_id === site.id)) continue;
    const input = {
      key: randomUUID(),
      siteId: site.id,
      origin: keyOf(site),
      files: true,
      databases: [],
      skipBackup: true,
    };
    const jobId = await enqueueJob(services, recoverJob, {
      title: `Recover ${site.title}`,
      input,
      place: sitePlace(site),
      serverId,
      locks: [site.id, ...(await sharersOf(db, site.id))],
    });
    await startNow(services, jobId);
  }
  return sites.length;
}

export async function recoverServer(services: Services, serverId: number): Promise<void> {
  await getServer(services.db, serverId);
  const { server, instance } = await checkServer(services, serverId);
  if (!instance)
    throw conflict(`${server.hostname} is not online. Have its replacement join first.`);
  await learnHoldings(services, serverId);
  const sites = await withLease(services, `recovery of server ${serverId}`, () =>
    orderRecoveries(services, serverId),
  );
  if (sites === 0) throw conflict(NOTHING_LOST);
}
