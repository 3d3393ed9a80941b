import { hasEnded, jobsApi, OVERWRITE_JOBS, type Job } from '../api/jobs.ts';
import { action, type Subject } from './action.ts';
import { findById } from './find.ts';

export const jobSubject: Subject<Job> = {
  noun: 'job',
  key: 'jobId',
  idOf: (job) => job.id,
  nameOf: (job) => job.title,
  describe: (job) => job.title,
  find: (client, id) => findById(id, (jobId) => client.call(jobsApi.show, { jobId })),
  search: async (client, q) => (await client.call(jobsApi.list, { q })).rows,
};

export function whyNotCancelable(job: Pick<Job, 'status' | 'cancelable'>): string | undefined {
  if (hasEnded(job)) return 'The job has ended.';
  return job.cancelable ? undefined : 'A deletion cannot be stopped halfway.';
}

export function whyNotRetryable({
  status,
  kind,
}: Pick<Job, 'status' | 'kind'>): string | undefined {
  if (OVERWRITE_JOBS.includes(kind))
    return 'Start a copy or a restore anew, so that it is checked against the sites as they are now.';
  return status === 'failed' || status === 'canceled'
    ? undefined
    : 'Only a failed or canceled job can be run again.';
}

export const cancelJob = action({
  id: 'jobs.cancel',
  label: 'Cancel job',
  operation: jobsApi.cancel,
  subject: jobSubject,
  fields: [],
  command: { name: 'jobs cancel', arguments: ['jobId'] },
  example: {},
  blocked: (job: Job) => whyNotCancelable(job),
  confirm: (job) => ({ question: `Stop "${job.title}" and undo what it has done?` }),
  success: (job) => `Job ${job.id} ${hasEnded(job) ? 'has been' : 'is being'} canceled.`,
});

export const retryJob = action({
  id: 'jobs.retry',
  label: 'Retry job',
  operation: jobsApi.retry,
  subject: jobSubject,
  fields: [],
  command: { name: 'jobs retry', arguments: ['jobId'] },
  example: {},
  blocked: (job: Job) => whyNotRetryable(job),
  success: (job) => `Job ${job.id} has completed.`,
  reload: (client, job) => client.call(jobsApi.show, { jobId: job.id }),
});
