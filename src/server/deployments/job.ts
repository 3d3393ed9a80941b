import type { Deployment } from '../../core/api/deployments.ts';
import { DEPLOY_JOB, hasEnded } from '../../core/api/jobs.ts';
import { MINUTE } from '../../core/rules/dates.ts';
import type { DeployPlan } from '../../core/rules/git.ts';
import { messageOf } from '../../core/rules/text.ts';
import type { Release } from '../../host/operations.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { findRepository, getRepository, recordContact, remoteOf } from '../git/repositories.ts';
import type { Call } from '../http/handler.ts';
import { isNoFailure, type JobContext, type JobDefinition } from '../jobs/definition.ts';
import { enqueueJob, releaseJob } from '../jobs/enqueue.ts';
import { refuseIfStorageFull } from '../limits/storage.ts';
import { timestamp } from '../services.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import { getSite, sitePlace, type SiteRecord } from '../sites/queries.ts';
import { getDeployment, releaseOf, selectDeployments } from './queries.ts';

const HISTORY_KEPT = 100;

interface Input {
  readonly siteId: number;
  readonly deploymentId: number;
  readonly release: Release;
  readonly ref?: string;
  readonly upload?: string;
  /** The machine still had the release, built. */
  readonly kept?: boolean;
  /** Only going live is left. */
  readonly isReady?: boolean;
}

type Job = JobContext<Input>;

async function record({ db, input }: Job, values: Partial<RowOf<'deployments'>>): Promise<void> {
  await db.updateTable('deployments').set(values).where('id', '=', input.deploymentId).execute();
}

async function fetchCode(job: Job): Promise<void> {
  const {
    db,
    input: { siteId, deploymentId, release, ref, upload },
  } = job;
  const [site, { source }] = [
    await getSite(db, siteId),
    await getDeployment(db, siteId, deploymentId),
  ];
  const agent = await liveAgent(job, site);
  // A push is refused here, where the site's history shows why, and not to the git host.
  if (source !== 'rollback') await refuseIfStorageFull(job, site.bolt_id);
  const isFromGit = source === 'git' || source === 'push';
  // A rollback needs the repository only for a commit whose release has gone.
  const repository = isFromGit
    ? await getRepository(db, siteId)
    : ref
      ? await findRepository(db, siteId)
      : undefined;
  const remote = repository && remoteOf(job, site, repository);
  const { kept, ...contact } = await agent.call(
    'fetchRelease',
    { ...release, remote, ref, upload },
    job.signal,
    job.report,
  );
  await job.save({ kept: kept ?? false }, db);
  if (!repository || kept) return;
  await recordContact(db, repository, contact);
  if (contact.failure) throw new Error(contact.failure);
  if (isFromGit)
    await record(job, {
      branch: ref ? null : repository.branch,
      commit_hash: contact.commit,
      message: contact.message,
    });
}

async function placeFiles(job: Job): Promise<void> {
  const { release } = job.input;
  if (!release.plan.atomic) await record(job, { applied_at: timestamp(job) });
  await job.agent.call('placeRelease', release, job.signal, job.report);
}

async function build(job: Job): Promise<void> {
  const { release, kept } = job.input;
  if (release.plan.build && !(kept && release.plan.atomic))
    await job.agent.call('buildRelease', release, job.signal, job.report);
}

/** It takes a moment, and is not stopped halfway. */
async function goLive(job: Job): Promise<void> {
  const { release, upload } = job.input;
  await job.save({ isReady: true }, job.db);
  await job.agent.call('publishRelease', release, undefined, job.report);
  await record(job, { applied_at: timestamp(job), is_complete: 1 });
  await job.agent.call('endDeploy', { ...release, upload, changed: false });
}

/** Going live can fail after its switch, and the history must then name the release that serves. */
async function cleanUp(job: Job): Promise<void | 'too late'> {
  const { siteId, deploymentId, release, upload, isReady } = job.input;
  const stands = isReady && (await job.agent.call('findRelease', release)).isLive;
  if (stands) await record(job, { applied_at: timestamp(job), is_complete: 1 });
  const { applied_at } = await getDeployment(job.db, siteId, deploymentId);
  const ending = job.agent.call('endDeploy', { ...release, upload, changed: applied_at !== null });
  if (!stands) return void (await ending);
  await ending.catch((error: unknown) => {
    if (isNoFailure(error)) throw error;
    return job.note(`Cleaning up failed: ${messageOf(error)}`);
  });
  return 'too late';
}

export const deployJob: JobDefinition<Input> = {
  kind: DEPLOY_JOB,
  timeout: 30 * MINUTE,
  steps: [
    { label: 'Fetch the code', run: fetchCode },
    { label: 'Put the files in place', run: placeFiles },
    { label: 'Build', run: build },
    { label: 'Go live, and reset the caches', run: goLive },
  ],
  cleanUp,
};

interface Order
  extends
    Pick<Input, 'ref' | 'upload'>,
    Partial<Pick<RowOf<'deployments'>, 'release_id' | 'branch' | 'commit_hash' | 'message'>> {
  readonly source: Deployment['source'];
  readonly plan: DeployPlan;
}

export async function startDeployment(
  call: Call,
  site: SiteRecord,
  { plan, ref, upload, ...known }: Order,
): Promise<number> {
  refuseIfDeleted(site);
  const { deploymentId, jobId } = await call.db.transaction().execute(async (db) => {
    const row = await db
      .insertInto('deployments')
      .values({
        ...known,
        site_id: site.id,
        plan: JSON.stringify(plan),
        is_complete: 0,
        created_at: timestamp(call),
      })
      .returningAll()
      .executeTakeFirstOrThrow();
    const jobId = await enqueueJob({ ...call, db }, deployJob, {
      title: `${known.source === 'rollback' ? 'Roll back' : 'Deploy'} ${site.title}`,
      input: {
        siteId: site.id,
        deploymentId: row.id,
        release: { siteId: site.id, releaseId: releaseOf(row), plan },
        ref,
        upload,
      },
      place: sitePlace(site),
      serverId: site.server_id,
      locks: [site.id],
    });
    await db.updateTable('deployments').set({ job_id: jobId }).where('id', '=', row.id).execute();
    await forgetOldest(db, site);
    return { deploymentId: row.id, jobId };
  });
  await releaseJob(call, jobId);
  return deploymentId;
}

async function forgetOldest(db: Db, site: SiteRecord): Promise<void> {
  const old = (await selectDeployments(db, site.id).execute())
    .slice(HISTORY_KEPT)
    .filter(({ id, status }) => id !== site.live_deployment && (!status || hasEnded({ status })));
  for (const { id } of old) await db.deleteFrom('deployments').where('id', '=', id).execute();
}
