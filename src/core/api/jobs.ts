import * as z from 'zod';
import { shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

export const progress = z.enum(['pending', 'in_progress', 'completed', 'failed', 'canceled']);

const job = z.object({
  id: z.int(),
  kind: z.string(),
  title: z.string(),
  status: progress,
  steps: z.array(z.object({ label: z.string(), status: progress, percent: z.int().optional() })),
  error: z.string().nullable(),
  waitingForServer: z.string().nullable().describe('The remedy, while no server can run the job'),
  cancelable: z.boolean(),
  boltId: z.int().nullable().describe("Null for staff's own jobs"),
  siteId: z.int().nullable(),
  requestId: z.string().nullable().describe('The `X-Request-Id` of the request that ordered it'),
  createdAt: z.string(),
  finishedAt: z.string().nullable(),
  permissions: z.array(z.enum(PERMISSIONS)),
});
const jobWithLog = job.extend({
  log: z.array(
    z.object({
      at: z.string(),
      line: z.string(),
      step: z.int().nullable().describe('The index of its step'),
    }),
  ),
});

export type Progress = z.output<typeof progress>;
export type Job = z.output<typeof job>;
export type JobWithLog = z.output<typeof jobWithLog>;

export const jobResource = { type: 'jobs', schema: job };

export function hasEnded({ status }: Pick<Job, 'status'>): boolean {
  return status !== 'pending' && status !== 'in_progress';
}

export const INSTALL_WORDPRESS = 'install-wordpress';
export const DEPLOY_JOB = 'deploy';
export const COPY_JOB = 'site-copy';
export const RESTORE_JOB = 'restore-backup';
export const OVERWRITE_JOBS = [COPY_JOB, RESTORE_JOB];
export const MOVE_JOB = 'move-bolt';
export const REBUILD_JOB = 'rebuild-config';

/** The lines that are shown while a job is awaited. A deploy's hold the output of its build. */
export function liveLog(job: Job & Partial<JobWithLog>): JobWithLog['log'] {
  return job.kind === DEPLOY_JOB ? (job.log ?? []) : [];
}

export function stepText({ label, status, percent }: Job['steps'][number]): string {
  return status === 'in_progress' && percent !== undefined ? `${label} (${percent}%)` : label;
}

const jobInput = z.object({ jobId: id });

export const jobsApi = {
  list: operation({
    id: 'jobs.list',
    summary: 'List jobs, newest first',
    method: 'GET',
    path: 'jobs',
    access: { for: 'caller' },
    input: listInput.extend({
      boltId: id.optional(),
      siteId: id.optional(),
      kind: shortText.optional(),
      status: oneOf(['unfinished', 'failed', 'completed']).optional(),
    }),
    output: page(jobResource),
    danger: 'read',
    topics: ['jobs'],
  }),
  show: operation({
    id: 'jobs.show',
    summary: 'Show a job with its steps and log',
    method: 'GET',
    path: 'jobs/{jobId}',
    access: { for: 'job', needs: 'job.read' },
    input: jobInput,
    output: one({ type: 'jobs', schema: jobWithLog }),
    danger: 'read',
    topics: ['jobs'],
  }),
  cancel: operation({
    id: 'jobs.cancel',
    inArchive: true,
    summary: 'Cancel a job that has not ended',
    method: 'POST',
    path: 'jobs/{jobId}/cancel',
    access: { for: 'job', needs: 'job.manage' },
    input: jobInput,
    output: one(jobResource),
    danger: 'change',
    topics: ['jobs', 'sites'],
  }),
  retry: operation({
    id: 'jobs.retry',
    summary: 'Run a failed or canceled job again',
    method: 'POST',
    path: 'jobs/{jobId}/retry',
    access: { for: 'job', needs: 'job.manage' },
    input: jobInput,
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: ['jobs', 'sites', 'bolts', 'databases', 'git'],
  }),
};
