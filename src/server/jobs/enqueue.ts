import type { Job } from '../../core/api/jobs.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { Place } from '../access/scope.ts';
import { ignoreLackOfRoom } from '../db/interruptions.ts';
import { asFlag } from '../db/schema.ts';
import { serially } from '../db/serially.ts';
import type { Call } from '../http/handler.ts';
import { checkServer } from '../servers/monitor.ts';
import { timestamp, type Services } from '../services.ts';
import type { JobDefinition } from './definition.ts';
import { getJob, presentJob, selectJobs, stepsOf, UNFINISHED } from './queries.ts';

/** The request that makes a job releases it. If that request dies, the job starts by itself. */
const HELD_FOR = 5 * SECOND;

interface JobOrder<Input> {
  readonly title: string;
  readonly input: Input;
  readonly place: Place;
  readonly serverId: number;
  /** The sites that no other job may work on meanwhile. */
  readonly locks: readonly number[];
}

export function freshSteps(steps: readonly { label: string }[]): string {
  return JSON.stringify(steps.map(({ label }) => ({ label, status: 'pending' })));
}

/** Writes the job's record, best in the transaction that calls for it. */
export async function enqueueJob<Input>(
  services: Services,
  definition: JobDefinition<Input>,
  { title, input, place, serverId, locks }: JobOrder<Input>,
): Promise<number> {
  const { id } = await services.db
    .insertInto('jobs')
    .values({
      kind: definition.kind,
      title,
      title_key: nameKey(title),
      status: 'pending',
      input: JSON.stringify(input),
      steps: freshSteps(definition.steps),
      locks: JSON.stringify(locks.toSorted((a, b) => a - b)),
      cancelable: asFlag('cleanUp' in definition),
      cancel_requested: 0,
      removes: asFlag(definition.removes === true),
      crashes: 0,
      request_id: services.trace?.requestId,
      server_id: serverId,
      customer_id: place.customerId,
      bolt_id: place.boltId,
      site_id: place.siteId,
      run_after: timestamp(services, HELD_FOR),
      created_at: timestamp(services),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  return id;
}

/** Gives the unfinished job that has the same kind and input, if there is one. */
export function enqueueOnce<Input>(
  services: Services,
  definition: JobDefinition<Input>,
  order: JobOrder<Input>,
): Promise<number> {
  const input = JSON.stringify(order.input);
  return serially(services.db, `job ${definition.kind} ${input}`, async (db) => {
    const same = await db
      .selectFrom('jobs')
      .select('id')
      .where('status', 'in', UNFINISHED)
      .where('kind', '=', definition.kind)
      .where('input', '=', input)
      .executeTakeFirst();
    return same?.id ?? enqueueJob({ ...services, db }, definition, order);
  });
}

/** Lets a committed job run. */
export async function startNow(services: Services, jobId: number): Promise<void> {
  await services.db
    .updateTable('jobs')
    .set({ run_after: timestamp(services) })
    .where('id', '=', jobId)
    .execute();
  services.dispatch.jobIsDue();
}

/** The same, and names it in the reply. */
export async function releaseJob(
  call: Services & Pick<Call, 'meta'>,
  jobId: number,
): Promise<void> {
  const job = await getJob(call.db, jobId);
  // The server may have come back since it was last asked.
  if (job.remedy !== null) await checkServer(call, job.server_id).catch(ignoreLackOfRoom);
  await startNow(call, jobId).catch(ignoreLackOfRoom);
  call.meta.jobId = jobId;
}

export async function startedJob(call: Call<'caller'>, jobId: number): Promise<Job> {
  await releaseJob(call, jobId);
  const job = presentJob(call.caller, await getJob(call.db, jobId));
  call.meta.pending = job.waitingForServer ?? undefined;
  return job;
}

/** One that has not begun ends at once. The others are stopped and cleaned up by their worker. */
export async function cancelJobs(
  services: Services,
  by: 'id' | 'site_id' | 'bolt_id',
  id: number,
): Promise<void> {
  const { db } = services;
  const jobs = await selectJobs(db)
    .where(`jobs.${by}`, '=', id)
    .where('jobs.status', 'in', UNFINISHED)
    .where('cancelable', '=', 1)
    .execute();
  for (const job of jobs) {
    const update = db.updateTable('jobs').where('id', '=', job.id);
    await update.set({ cancel_requested: 1 }).execute();
    if (stepsOf(job).some((step) => step.status !== 'pending')) continue;
    const ended = { status: 'canceled' as const, finished_at: timestamp(services) };
    await update.set(ended).where('status', '=', 'pending').execute();
  }
  services.dispatch.jobIsDue();
}
