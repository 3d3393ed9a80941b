import * as z from 'zod';
import { shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { flag, id, listInput, wholeNumber } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page, plain } from './output.ts';
import { OVERWRITE_TOPICS, planOutput, skipBackup, WHOLE_SITE_ACCESS } from './overwrite.ts';

export const COPY_PARTS = ['files', 'database', 'php', 'cache', 'cron'] as const;
export type CopyPart = (typeof COPY_PARTS)[number];

const copy = z.object({
  id: z.int().describe("Its job's"),
  status: z.enum(['PENDING', 'IN_PROGRESS', 'COMPLETED', 'FAILED']),
  error: z.string().nullable(),
  steps: jobResource.schema.shape.steps,
  sourceId: z.int(),
  sourceTitle: z.string(),
  targetId: z.int(),
  targetTitle: z.string(),
  targetBoltId: z.int(),
  parts: z.array(z.enum(COPY_PARTS)),
  backupId: z.int().nullable().describe('The target as it was before'),
  undo: z.enum(['possible', 'impossible', 'begun', 'done']),
  by: z.string(),
  createdAt: z.string(),
  finishedAt: z.string().nullable(),
  permissions: z.array(z.enum(PERMISSIONS)).describe('At the target'),
});

export type SiteCopy = z.output<typeof copy>;

export function isCopying({ status }: Pick<SiteCopy, 'status'>): boolean {
  return status !== 'COMPLETED' && status !== 'FAILED';
}

const resource = { type: 'site-copies', schema: copy };
const part = flag.default(false);
const site = z.object({ siteId: id });
const oneCopy = site.extend({ jobId: id });

const copyInput = site.extend({
  targetId: wholeNumber(1, 2 ** 31 - 1, 'Choose the site to copy to'),
  files: part,
  database: part,
  php: part,
  cache: part,
  cron: part,
  sourceDatabaseId: id.optional().describe("If absent, WordPress's or the only one"),
  targetDatabaseId: id
    .optional()
    .describe("If absent, WordPress's or the only one, and a new one if the target has none"),
  newDatabase: shortText.optional().describe('The name of a new database to copy into'),
  skipBackup,
});

const reading = {
  method: 'GET',
  danger: 'read',
  topics: ['backups', 'jobs'],
  access: { for: 'site', needs: 'job.read' },
} as const;
const whole = { access: { for: 'site', ...WHOLE_SITE_ACCESS } } as const;
const starting = {
  ...whole,
  method: 'POST',
  output: one(resource),
  status: 202,
  danger: 'change',
  topics: OVERWRITE_TOPICS,
} as const;

export const copiesApi = {
  validate: operation({
    ...reading,
    ...whole,
    id: 'copies.validate',
    summary: 'Say what a copy of this site would overwrite, or why it cannot start',
    path: 'environments/{siteId}/copy/validate',
    input: copyInput,
    output: planOutput,
  }),
  start: operation({
    ...starting,
    id: 'copies.start',
    summary: 'Copy this site onto another',
    path: 'environments/{siteId}/copy/start',
    input: copyInput,
  }),
  latest: operation({
    ...reading,
    id: 'copies.latest',
    summary: 'Show the last copy from or to this site. Null if there is none',
    path: 'environments/{siteId}/copy/status',
    input: site,
    output: plain(copy.nullable()),
  }),
  show: operation({
    ...reading,
    id: 'copies.show',
    summary: 'Show how a copy is getting on',
    path: 'environments/{siteId}/copy/status/{jobId}',
    input: oneCopy,
    output: plain(copy),
  }),
  history: operation({
    ...reading,
    id: 'copies.history',
    summary: 'List the copies from and to this site, newest first',
    path: 'environments/{siteId}/copy/history',
    input: listInput.extend({ siteId: id }),
    output: page(resource),
  }),
  validateUndo: operation({
    ...reading,
    ...whole,
    id: 'copies.validateUndo',
    summary: 'Say what undoing a copy would overwrite',
    path: 'environments/{siteId}/copy/undo/{jobId}',
    input: oneCopy.extend({ skipBackup }),
    output: planOutput,
  }),
  undo: operation({
    ...starting,
    id: 'copies.undo',
    summary: "Put a copy's target back as it was before",
    path: 'environments/{siteId}/copy/undo/{jobId}',
    input: oneCopy.extend({ skipBackup }),
    output: one(jobResource),
  }),
};
