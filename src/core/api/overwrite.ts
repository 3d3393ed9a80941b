import * as z from 'zod';
import { flag } from './inputs.ts';
import { plain } from './output.ts';

export const skipBackup = flag
  .default(false)
  .describe('Take no backup first. For when that one fails');

const plan = z.object({
  valid: z.boolean(),
  problems: z
    .array(z.object({ field: z.string(), message: z.string() }))
    .describe('Why it cannot start'),
  warnings: z.array(z.string()),
  targetTitle: z.string(),
  targetIsLive: z.boolean(),
  files: z.boolean(),
  path: z.string().nullable().describe('Below ~/site, if it is one path alone'),
  databases: z.array(z.object({ source: z.string(), target: z.string(), isNew: z.boolean() })),
  settings: z.array(z.string()).describe('The settings that change too'),
  address: z.string().nullable().describe("What the source's addresses are rewritten to"),
  newer: z
    .object({
      posts: z.int(),
      comments: z.int(),
      orders: z.int(),
      isPartial: z.boolean().describe('There are at least this many'),
    })
    .nullable()
    .describe("What the target's WordPress would lose"),
  backsUp: z.boolean(),
  neededBytes: z.number(),
  freeBytes: z.number(),
});

/** What a copy or a restore would do. */
export type OverwritePlan = z.output<typeof plan>;

export const planOutput = plain(plan);

/** Either may read a site's files and databases, or replace them. */
export const WHOLE_SITE_ACCESS = {
  needs: 'site.run',
  alsoNeeds: () => ['database.manage'] as const,
} as const;

export const OVERWRITE_TOPICS = [
  'sites',
  'bolts',
  'databases',
  'cronjobs',
  'backups',
  'jobs',
] as const;
