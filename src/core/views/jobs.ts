import { cancelJob, retryJob } from '../actions/jobs.ts';
import type { Job } from '../api/jobs.ts';
import { formatDateTime } from '../rules/dates.ts';
import { tabsOn } from './filters.ts';
import { statusColumn } from './status.ts';
import { NONE, type View } from './view.ts';

export const jobsView: View<Job> = {
  title: 'Jobs',
  purpose: 'Longer work, such as installing and deleting, runs as a job.',
  empty: 'No jobs yet.',
  columns: [
    { label: 'Job', text: (job) => job.title },
    statusColumn,
    { label: 'Created (UTC)', text: (job) => formatDateTime(job.createdAt), dim: true },
    {
      label: 'Ended (UTC)',
      text: (job) => (job.finishedAt ? formatDateTime(job.finishedAt) : NONE),
      dim: true,
      minor: true,
    },
  ],
  filters: [
    tabsOn('status', {
      '': 'All',
      unfinished: 'Unfinished',
      failed: 'Failed',
      completed: 'Completed',
    }),
  ],
  actions: [retryJob, cancelJob],
  notice: (job) => job.error ?? job.waitingForServer,
  sharedNotice: (job) => job.waitingForServer,
};

export const rebuildsView: View<Job> = {
  ...jobsView,
  title: 'Rebuild sites config',
  purpose: "Writes the generated config again. The job's log says what had drifted.",
  empty: 'No rebuilds yet.',
  filters: undefined,
};
