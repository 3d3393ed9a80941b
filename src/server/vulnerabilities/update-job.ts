import { conflict } from '../../core/api/errors.ts';
import type { ComponentUpdate } from '../../core/api/vulnerabilities.ts';
import { HOUR } from '../../core/rules/dates.ts';
import {
  componentText,
  feedText,
  hasFeed,
  NOTHING_LEFT,
  outcomeText,
  type UpdateOutcome,
} from '../../core/rules/vulnerabilities.ts';
import type { AgentOutput } from '../../host/operations.ts';
import { backUpFirst } from '../backups/take.ts';
import { isNoFailure, type JobContext, type JobDefinition } from '../jobs/definition.ts';
import { enqueueOnce } from '../jobs/enqueue.ts';
import { requireAddon } from '../security/addons.ts';
import type { Services } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { findSite, getSite, isSuspended, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { checkSite } from './check.ts';
import { feedStatus } from './feed-state.ts';
import { outcomesOf, recordObstacles, recordOutcome } from './outcomes.ts';
import { planUpdates, type Planned, type UpdateOrder } from './plan.ts';
import type { Release } from './releases.ts';

interface Input extends UpdateOrder {
  readonly skipBackup?: boolean;
  readonly plan?: readonly Planned[];
  readonly backupId?: number | null;
}

type Job = JobContext<Input>;
type Installable = Planned & { readonly release: Release };

async function stillToInstall({ db, input: { plan = [] } }: Job): Promise<Installable[]> {
  const done = new Set((await outcomesOf(db, plan)).map(({ path }) => path));
  return plan.filter(
    (planned): planned is Installable =>
      planned.release !== undefined && !done.has(planned.component.path),
  );
}

function record(
  job: Job,
  planned: Planned,
  outcome: AgentOutput<'updateComponent'>,
): Promise<void> {
  return recordOutcome(job, { ...job.input, jobId: job.id }, planned, outcome);
}

async function findReleases(job: Job): Promise<void> {
  const site = await getSite(job.db, job.input.siteId);
  // A job that is retried starts afresh.
  await job.save({ plan: [], backupId: null }, job.db);
  await requireUpdatable(job, site);
  await checkSite(job, site, job.signal);
  const plan = await planUpdates(job, job.input, job.signal);
  await job.save({ plan }, job.db);
  await recordObstacles(job, { ...job.input, jobId: job.id }, plan);
  if (plan.length === 0) await job.note(NOTHING_LEFT);
}

async function backUpSite(job: Job): Promise<void> {
  const waiting = await stillToInstall(job);
  if (waiting.length === 0) return;
  const note = waiting
    .map(({ component }) => componentText(component))
    .join(', ')
    .slice(0, 200);
  try {
    await job.save(
      { backupId: await backUpFirst(job, job.input.siteId, 'before_update', { note }) },
      job.db,
    );
  } catch (error) {
    if (!isNoFailure(error) && !job.signal.aborted)
      for (const planned of waiting)
        await record(job, planned, {
          outcome: 'skipped',
          reason: 'The backup that comes first failed.',
        });
    throw error;
  }
}

/** One at a time, so that a release that breaks the site takes no other back with it. */
async function install(job: Job): Promise<void> {
  for (const planned of await stillToInstall(job)) {
    const { key, component, release } = planned;
    await job.note(`Updating ${componentText(component)} to ${release.version}.`);
    await record(
      job,
      planned,
      await job.agent.call(
        'updateComponent',
        { siteId: job.input.siteId, key, component, release },
        job.signal,
      ),
    );
  }
}

/** A failed job alerts staff, and a component that had to be left alone is no news for them. */
function hasFailed(outcomes: readonly ComponentUpdate[], { automatic }: Input): boolean {
  const has = (wanted: UpdateOutcome): boolean =>
    outcomes.some(({ outcome }) => outcome === wanted);
  return has('rolled_back') || has('refused') || (has('skipped') && !has('updated') && !automatic);
}

async function conclude(job: Job): Promise<void> {
  const outcomes = await outcomesOf(job.db, job.input.plan ?? []);
  for (const outcome of outcomes) await job.note(outcomeText(outcome));
  await checkSite(job, await getSite(job.db, job.input.siteId), job.signal);
  if (hasFailed(outcomes, job.input)) throw new Error(outcomes.map(outcomeText).join(' '));
}

async function cleanUp(job: Job): Promise<void> {
  if (!(await findSite(job.db, job.input.siteId))) return;
  for (const planned of await stillToInstall(job)) {
    const { applied } = await job.agent.call('endUpdate', {
      siteId: job.input.siteId,
      key: planned.key,
    });
    await record(
      job,
      planned,
      applied
        ? { outcome: 'updated', reason: null }
        : { outcome: 'skipped', reason: 'The job ended early, and the files are as they were.' },
    );
  }
}

export const updateJob: JobDefinition<Input> = {
  kind: 'update-components',
  timeout: 12 * HOUR,
  steps: [
    { label: 'Find the releases', run: findReleases },
    { label: 'Back up the site', run: backUpSite },
    {
      label: 'Update, and check that the site answers',
      run: (job) => install(job).then(() => conclude(job)),
    },
  ],
  cleanUp,
};

export async function requireUpdatable(services: Services, site: SiteRecord): Promise<void> {
  refuseIfDeleted(site);
  await requireAddon(services.db, 'vulnerabilities', site.id);
  const feed = await feedStatus(services);
  if (!hasFeed(feed)) throw conflict(feedText(feed, services.clock.now()));
  if (isSuspended(site) || site.bolt_deleted_at !== null)
    throw conflict('The site is suspended, so an update could not be checked.');
}

export function enqueueUpdate(
  services: Services,
  site: SiteRecord,
  order: Omit<Input, 'siteId'>,
): Promise<number> {
  return enqueueOnce(services, updateJob, {
    title: `Update vulnerable components of ${site.title}`,
    input: { ...order, siteId: site.id },
    place: sitePlace(site),
    serverId: site.server_id,
    locks: [site.id],
  });
}
