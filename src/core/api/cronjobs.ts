import * as z from 'zod';
import { cronCommand, cronComment, cronSchedule } from '../rules/cron.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { flag, id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page } from './output.ts';

const NOTIFICATIONS = ['all', 'errors', 'none'] as const;
const runStatus = z.enum(['in_progress', 'completed', 'failed', 'skipped']);

const cronjob = z.object({
  id: z.int(),
  command: z.string(),
  schedule: z.string(),
  description: z.string().describe('The schedule in plain language'),
  timeZone: z.string(),
  comment: z.string(),
  notifications: z.enum(NOTIFICATIONS),
  active: z.boolean(),
  disabled: z.boolean().describe('Its site runs nothing now'),
  nextRunAt: z.string().nullable(),
  lastStatus: runStatus.nullable(),
  boltId: z.int(),
  environmentId: z.int(),
  environmentTitle: z.string(),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

const run = z.object({
  id: z.int(),
  cronjobId: z.int(),
  status: runStatus,
  manual: z.boolean(),
  exitCode: z.int().nullable(),
  reason: z.string().nullable().describe('Why it failed or was skipped'),
  output: z.string().describe('The end of stdout and stderr together'),
  startedAt: z.string(),
  endedAt: z.string().nullable(),
});

export type Cronjob = z.output<typeof cronjob>;
export type CronRun = z.output<typeof run>;

const cronjobResource = {
  type: 'cronjobs',
  schema: cronjob,
  relations: { environment: { type: 'environments', members: { id: 'environmentId' } } },
};
const runResource = { type: 'cron_runs', schema: run };

const settings = z.object({
  schedule: cronSchedule,
  command: cronCommand,
  comment: cronComment,
  notifications: oneOf(NOTIFICATIONS),
  active: flag,
});
const cronjobInput = z.object({ cronjobId: id });
const inSite = { siteId: id };

const read = { method: 'GET', danger: 'read', topics: ['cronjobs'] } as const;
const change = {
  access: { for: 'cronjob', needs: 'cron.manage' },
  output: one(cronjobResource),
  danger: 'change',
  topics: ['cronjobs'],
} as const;

// Each change has two addresses: by itself, and below its site.
const create = {
  ...change,
  summary: 'Create a cronjob. A site key need not name its site',
  method: 'POST',
  access: { for: 'site', needs: 'cron.manage' },
  input: settings.extend({
    ...inSite,
    comment: cronComment.default(''),
    notifications: oneOf(NOTIFICATIONS).default('none'),
    active: flag.default(true),
  }),
  status: 201,
  secrets: ['command'],
} as const;
const update = {
  ...change,
  summary: 'Change a cronjob',
  method: 'PATCH',
  secrets: ['command'],
} as const;
const remove = {
  ...change,
  summary: 'Delete a cronjob, and end its run',
  method: 'DELETE',
  output: nothing,
  danger: 'destroy',
} as const;
const changes = settings.partial().extend(cronjobInput.shape);

export const cronjobsApi = {
  list: operation({
    ...read,
    id: 'cronjobs.list',
    summary: "List cronjobs. A site key gets all of its site's on one page",
    path: 'cronjobs',
    access: { for: 'caller' },
    input: listInput.extend({ siteId: id.optional(), serverId: id.optional() }),
    output: page(cronjobResource),
  }),
  listInSite: operation({
    ...read,
    id: 'cronjobs.listInSite',
    summary: "List a site's cronjobs",
    path: 'environments/{siteId}/cronjobs',
    access: { for: 'site', needs: 'site.read' },
    input: listInput.extend(inSite),
    output: page(cronjobResource),
  }),
  show: operation({
    ...read,
    id: 'cronjobs.show',
    summary: 'Show a cronjob',
    path: 'cronjobs/{cronjobId}',
    access: { for: 'cronjob', needs: 'site.read' },
    input: cronjobInput,
    output: one(cronjobResource),
  }),
  create: operation({ ...create, id: 'cronjobs.create', path: 'cronjobs' }),
  createInSite: operation({
    ...create,
    id: 'cronjobs.createInSite',
    path: 'environments/{siteId}/cronjobs',
  }),
  update: operation({
    ...update,
    id: 'cronjobs.update',
    path: 'cronjobs/{cronjobId}',
    input: changes,
  }),
  updateInSite: operation({
    ...update,
    id: 'cronjobs.updateInSite',
    path: 'environments/{siteId}/cronjobs/{cronjobId}',
    input: changes.extend(inSite),
  }),
  delete: operation({
    ...remove,
    id: 'cronjobs.delete',
    path: 'cronjobs/{cronjobId}',
    input: cronjobInput,
  }),
  deleteInSite: operation({
    ...remove,
    id: 'cronjobs.deleteInSite',
    path: 'environments/{siteId}/cronjobs/{cronjobId}',
    input: cronjobInput.extend(inSite),
  }),
  run: operation({
    ...change,
    id: 'cronjobs.run',
    summary: 'Start a cronjob now, also one that is off',
    method: 'POST',
    path: 'cronjobs/{cronjobId}/run',
    input: cronjobInput,
    output: one(runResource),
    status: 202,
  }),
  history: operation({
    ...read,
    id: 'cronjobs.history',
    summary: "List a cronjob's last runs, newest first",
    path: 'cronjobs/{cronjobId}/runs',
    access: { for: 'cronjob', needs: 'site.logs' },
    input: listInput.extend({ ...cronjobInput.shape, runId: id.optional() }),
    output: page(runResource),
  }),
};
