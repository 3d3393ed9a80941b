import { setImmediate } from 'node:timers/promises';
import { ApiError } from '../../core/api/errors.ts';
import { DAY, MINUTE } from '../../core/rules/dates.ts';
import { AgentAwayError, AgentRefusal } from '../../host/operations.ts';
import { startNow } from '../jobs/enqueue.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite, isSuspended, type SiteRecord } from '../sites/queries.ts';
import { checkSite } from './check.ts';
import { generationInUse } from './feed-state.ts';
import { matchSite } from './findings.ts';
import { Matcher } from './matcher.ts';
import { recordObstacles } from './outcomes.ts';
import { planUpdates } from './plan.ts';
import { ensureInventories, isOrdered, protectedSites, reachableSites } from './queries.ts';
import { enqueueUpdate, updateJob } from './update-job.ts';

const FOUND_AT_ONCE = 500;
const CHECKED_AT_ONCE = 200;
const MATCHED_AT_ONCE = 20;

/** What a matcher remembers is dropped after so many sites. */
const MATCHED_IN_A_ROUND = 5000;

/** An inventory that is claimed and then not taken, as after a crash, comes up again after this. */
const CLAIM = 10 * MINUTE;

/** Of two servers that have found the site, one gets it. */
async function claim(
  services: Services,
  siteId: number,
  column: 'due_at' | 'update_due_at',
  pause: number,
): Promise<SiteRecord | undefined> {
  const claimed = await services.db
    .updateTable('site_inventories')
    .set({ [column]: timestamp(services, pause) })
    .where('site_id', '=', siteId)
    .where(column, '<=', timestamp(services))
    .returning('site_id')
    .executeTakeFirst();
  return claimed && findSite(services.db, siteId);
}

async function findNewSites({ db }: Services): Promise<void> {
  const sites = await protectedSites(db)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('site_inventories')
            .select('site_id')
            .whereRef('site_inventories.site_id', '=', 'ordered.site_id'),
        ),
      ),
    )
    .limit(FOUND_AT_ONCE)
    .execute();
  await ensureInventories(
    db,
    sites.map(({ id }) => id),
  );
}

export async function takeInventories(services: Services, signal: AbortSignal): Promise<void> {
  await findNewSites(services);
  const due = reachableSites(services.db)
    .where('taken.due_at', '<=', timestamp(services))
    .orderBy('taken.due_at')
    .limit(CHECKED_AT_ONCE);
  for (const { id } of await due.execute()) {
    const site = signal.aborted ? undefined : await claim(services, id, 'due_at', CLAIM);
    if (!site || site.applied_revision === 0) continue;
    await checkSite(services, site, signal).catch((error: unknown) => {
      if (
        !signal.aborted &&
        !(
          error instanceof AgentRefusal ||
          error instanceof AgentAwayError ||
          error instanceof ApiError
        )
      )
        throw error;
    });
  }
}

/** Matches a new feed with the stored inventories. No site is visited. */
export async function matchInventories(services: Services, signal: AbortSignal): Promise<void> {
  const { db } = services;
  const matcher = new Matcher(await generationInUse(services));
  const { generation } = matcher;
  const behind = await db
    .selectFrom('site_inventories')
    .select('site_id')
    .where('generation', generation === 0 ? '>' : '<', generation)
    .where('taken_at', 'is not', null)
    .where(isOrdered('site_inventories.site_id'))
    .limit(MATCHED_IN_A_ROUND)
    .execute();
  while (behind.length > 0 && !signal.aborted && generation === (await generationInUse(services))) {
    await db.transaction().execute(async (trx) => {
      const some = behind.splice(0, MATCHED_AT_ONCE).map(({ site_id }) => site_id);
      // In order, so that two servers cannot wait for each other's rows.
      for (const id of some.sort((a, b) => a - b))
        await matchSite({ ...services, db: trx }, id, matcher);
    });
    await setImmediate();
  }
}

/** wordpress.org is asked first, so that there is a job, and a backup, only when there is something to install. */
async function updateUnasked(
  services: Services,
  site: SiteRecord,
  signal: AbortSignal,
): Promise<boolean> {
  const order = { siteId: site.id, automatic: true };
  const plan = await planUpdates(services, order, signal);
  if (plan.some(({ release }) => release))
    return startNow(services, await enqueueUpdate(services, site, order)).then(() => true);
  await recordObstacles(services, order, plan);
  return false;
}

/** One site of a server at a time, so that customers' own jobs never wait for these. */
export async function orderUpdates(services: Services, signal: AbortSignal): Promise<void> {
  const { db } = services;
  if ((await generationInUse(services)) === 0) return;
  const busy = db
    .selectFrom('jobs')
    .select('server_id')
    .where('status', 'in', UNFINISHED)
    .where('kind', '=', updateJob.kind);
  const due = reachableSites(db)
    .select('bolts.server_id')
    .where('taken.update_due_at', '<=', timestamp(services))
    .where('bolts.server_id', 'not in', busy)
    .orderBy('taken.update_due_at')
    .limit(CHECKED_AT_ONCE);
  const started = new Set<number>();
  for (const { id, server_id } of await due.execute()) {
    const site =
      signal.aborted || started.has(server_id)
        ? undefined
        : await claim(services, id, 'update_due_at', DAY);
    if (!site || isSuspended(site)) continue;
    const hasJob = await updateUnasked(services, site, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (hasJob) started.add(server_id);
  }
}
