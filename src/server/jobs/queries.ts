import { notFound } from '../../core/api/errors.ts';
import type { Job, Progress } from '../../core/api/jobs.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt, type Place } from '../access/scope.ts';
import type { Db } from '../db/schema.ts';

export const UNFINISHED: Progress[] = ['pending', 'in_progress'];
export const JOB_PLACE = {
  customer: 'jobs.customer_id',
  bolt: 'jobs.bolt_id',
  site: 'jobs.site_id',
};

/** No customer has this place, so only staff see a job there. */
export const STAFF_PLACE: Place = { customerId: 0, boltId: 0, siteId: null };

export function selectJobs(db: Db) {
  return db
    .selectFrom('jobs')
    .innerJoin('servers', 'servers.id', 'jobs.server_id')
    .selectAll('jobs')
    .select(['servers.remedy', 'servers.was_ready']);
}

export type JobRecord = Awaited<ReturnType<ReturnType<typeof selectJobs>['execute']>>[number];

export function findJob(db: Db, id: number): Promise<JobRecord | undefined> {
  return selectJobs(db).where('jobs.id', '=', id).executeTakeFirst();
}

export async function getJob(db: Db, id: number): Promise<JobRecord> {
  const job = await findJob(db, id);
  if (!job) throw notFound('Job');
  return job;
}

export function jobPlace(job: JobRecord): Place {
  return { customerId: job.customer_id, boltId: job.bolt_id, siteId: job.site_id };
}

export function stepsOf(job: JobRecord): Job['steps'] {
  return JSON.parse(job.steps) as Job['steps'];
}

/** The remedy, if the job cannot run because its server is not ready. */
export function serverObstacle(job: JobRecord): string | null {
  return job.removes && !job.was_ready ? null : job.remedy;
}

export function presentJob(caller: Caller, job: JobRecord): Job {
  return {
    id: job.id,
    kind: job.kind,
    title: job.title,
    status: job.status,
    steps: stepsOf(job),
    error: job.error,
    waitingForServer: job.status === 'pending' ? serverObstacle(job) : null,
    cancelable: job.cancelable === 1,
    boltId: job.bolt_id || null,
    siteId: job.site_id,
    requestId: job.request_id,
    createdAt: job.created_at,
    finishedAt: job.finished_at,
    permissions: permissionsAt(caller, jobPlace(job)),
  };
}
