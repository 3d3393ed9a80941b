import { cronjobsApi, type Cronjob, type CronRun } from '../api/cronjobs.ts';
import type { Client } from '../client/client.ts';
import { listAll } from '../client/paging.ts';
import { systemClock } from '../rules/clock.ts';
import { describeSchedule, nextRuns } from '../rules/cron-times.ts';
import { cronSchedule } from '../rules/cron.ts';
import { nameKey } from '../rules/text.ts';
import { formatInZone } from '../rules/time-zones.ts';
import {
  action,
  DELETE,
  type Action,
  type Choice,
  type Field,
  type Subject,
  type Values,
} from './action.ts';
import { findByIdOrName } from './find.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const cronjobSubject: Subject<Cronjob> = {
  noun: 'cronjob',
  key: 'cronjobId',
  idOf: (job) => job.id,
  nameOf: (job) => job.command,
  describe: (job) => `${job.schedule} ${job.command} (${job.environmentTitle})`,
  find: (client, name, within) =>
    findByIdOrName(
      name,
      (cronjobId) => client.call(cronjobsApi.show, { cronjobId }),
      async () =>
        (await listAll(client, cronjobsApi.list, within)).filter(
          (job) => nameKey(job.comment) === nameKey(name),
        ),
    ),
  search: async (client, q) => (await client.call(cronjobsApi.list, { q })).rows,
};

export const NOTIFICATION_CHOICES: readonly Choice[] = [
  { value: 'all', label: 'All', hint: 'A mail after every run.' },
  { value: 'errors', label: 'Errors', hint: 'A mail when a run fails.' },
  { value: 'none', label: 'None', hint: 'No mail.' },
];

const FIELDS: readonly Field<'command' | 'schedule' | 'comment' | 'notifications'>[] = [
  {
    name: 'command',
    label: 'Command',
    hint: 'Run by bash in the home folder, where site/public is the web root',
    kind: 'text',
  },
  {
    name: 'schedule',
    initial: '* * * * *',
    label: 'Schedule',
    hint: 'Minute, hour, day of month, month and day of week',
    kind: 'text',
  },
  { name: 'comment', label: 'Comment', kind: 'text', initial: '' },
  {
    name: 'notifications',
    label: 'Notifications',
    kind: 'choice',
    choices: NOTIFICATION_CHOICES,
    initial: 'none',
  },
];

function preview({ schedule }: Values, timeZone: string): string | undefined {
  const valid = cronSchedule.safeParse(schedule).data;
  const next =
    valid && nextRuns(valid, timeZone, Date.now(), 3).map((time) => formatInZone(time, timeZone));
  return next ? `${describeSchedule(valid)}. Next: ${next.join(', ')} (${timeZone}).` : undefined;
}

function scheduleText({ id, description, nextRunAt, timeZone }: Cronjob): string {
  return `Cronjob ${id}: ${description}. ${nextRunAt ? `Next: ${formatInZone(nextRunAt, timeZone)} (${timeZone}).` : 'It is off.'}`;
}

export const createCronjob = action({
  id: 'cron.create',
  label: 'Add cronjob',
  operation: cronjobsApi.createInSite,
  subject: siteSubject,
  fields: FIELDS,
  command: { name: 'cron create' },
  example: { command: 'php site/public/wp-cron.php', schedule: '*/15 * * * *' },
  preview: (values, row) => preview(values, row.timeZone),
  blocked: whyDeleted,
  success: scheduleText,
});

const onCronjob = (name: string): Pick<Action<Cronjob>, 'subject' | 'command'> => ({
  subject: cronjobSubject,
  command: { name, arguments: ['cronjobId'] },
});

export const editCronjob = action({
  ...onCronjob('cron update'),
  id: 'cron.edit',
  label: 'Edit cronjob',
  operation: cronjobsApi.update,
  edits: true,
  fields: FIELDS,
  example: { schedule: '0 3 * * MON-FRI', notifications: 'all' },
  preview: (values, row) => preview(values, row.timeZone),
  success: scheduleText,
});

function toggle(
  word: 'enable' | 'disable',
  label: string,
): Action<Cronjob, typeof cronjobsApi.update> {
  const active = word === 'enable';
  return action({
    ...onCronjob(`cron ${word}`),
    id: `cron.${word}`,
    label,
    operation: cronjobsApi.update,
    fields: [],
    fixed: { active },
    example: {},
    offered: (job) => job.active !== active,
    success: scheduleText,
  });
}

export const enableCronjob = toggle('enable', 'Enable cronjob');
export const disableCronjob = toggle('disable', 'Disable cronjob');

async function awaitRun(client: Client, started: CronRun, signal?: AbortSignal): Promise<CronRun> {
  let run = started;
  for (
    let pause = 100;
    run.status === 'in_progress' && !signal?.aborted;
    pause = Math.min(pause * 1.5, 2000)
  ) {
    await systemClock.sleep(pause, signal);
    const [latest] = (
      await client.call(cronjobsApi.history, { cronjobId: run.cronjobId, runId: run.id })
    ).rows;
    if (!latest) throw new Error('The run is no longer in the history.');
    run = latest;
  }
  if (run.reason === null) return run;
  throw new Error([run.reason, run.output.trimEnd()].filter(Boolean).join('\n'));
}

export const runCronjob = action({
  ...onCronjob('cron run'),
  id: 'cron.run',
  label: 'Run now',
  operation: cronjobsApi.run,
  fields: [],
  example: {},
  follow: awaitRun,
  unfinished: ({ status }) => (status === 'in_progress' ? 'It is still running.' : undefined),
  success: (run) => `Cronjob ${run.cronjobId} has run.`,
});

export const deleteCronjob = action({
  ...onCronjob('cron delete'),
  id: 'cron.delete',
  label: 'Delete cronjob',
  operation: cronjobsApi.delete,
  fields: [],
  example: {},
  confirm: ({ command }) => ({
    question: `This deletes the cronjob "${command}" and its history.`,
    typed: DELETE,
  }),
  success: (_nothing, { id }) => `Cronjob ${id} has been deleted.`,
});
