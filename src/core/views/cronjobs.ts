import { labelOf } from '../actions/action.ts';
import {
  deleteCronjob,
  disableCronjob,
  editCronjob,
  enableCronjob,
  NOTIFICATION_CHOICES,
  runCronjob,
} from '../actions/cronjobs.ts';
import type { Cronjob, CronRun } from '../api/cronjobs.ts';
import { formatDateTime, SECOND } from '../rules/dates.ts';
import { formatInZone } from '../rules/time-zones.ts';
import { statusColumn, statusOf } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

export const cronjobColumns = {
  command: { label: 'Command', text: (job) => job.command },
  site: { label: 'Site', text: (job) => job.environmentTitle },
  schedule: { label: 'Schedule', text: (job) => job.schedule },
  description: { label: 'Runs', text: (job) => job.description },
  state: {
    label: 'State',
    text: ({ active, disabled }) => (disabled ? 'disabled' : active ? 'on' : 'off'),
    tone: ({ active, disabled }) => (active && !disabled ? 'good' : 'neutral'),
  },
  next: {
    label: 'Next run',
    text: ({ nextRunAt, timeZone }) =>
      nextRunAt ? `${formatInZone(nextRunAt, timeZone)} (${timeZone})` : NONE,
    dim: true,
  },
  last: {
    label: 'Last run',
    text: ({ lastStatus }) => (lastStatus ? statusOf(lastStatus).word : 'none yet'),
    tone: ({ lastStatus }) => (lastStatus ? statusOf(lastStatus).tone : 'neutral'),
  },
  notifications: {
    label: 'Notifications',
    text: (job) => labelOf(NOTIFICATION_CHOICES, job.notifications),
  },
  comment: { label: 'Comment', text: (job) => job.comment || NONE },
} satisfies Record<string, Column<Cronjob>>;

const { command, site, schedule, state, last } = cronjobColumns;

export const cronjobsView: View<Cronjob> = {
  title: 'Cronjobs',
  purpose: 'Commands that run by themselves, on a schedule.',
  empty: 'No cronjobs yet.',
  columns: [command, site, schedule, state, last],
  details: Object.values(cronjobColumns),
  actions: [editCronjob, runCronjob, enableCronjob, disableCronjob, deleteCronjob],
};

function duration({ startedAt, endedAt }: CronRun): string {
  return endedAt
    ? `${((Date.parse(endedAt) - Date.parse(startedAt)) / SECOND).toFixed(1)} s`
    : NONE;
}

export const cronRunsView: View<CronRun> = {
  title: 'Runs',
  purpose: 'The last runs of this cronjob.',
  empty: 'It has not run yet.',
  columns: [
    { label: 'Started (UTC)', text: (run) => formatDateTime(run.startedAt) },
    statusColumn,
    { label: 'Took', text: duration, dim: true },
    {
      label: 'Result',
      text: ({ reason, output }) =>
        [reason, output.trim().split('\n').at(-1)].filter(Boolean).join(' ') || NONE,
    },
  ],
};
