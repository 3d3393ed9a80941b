import * as z from 'zod';
import { shortText } from '../rules/names.ts';
import { restorePath } from '../rules/overwrite.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { id, listInput, oneOf } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { download, one, page } from './output.ts';
import { OVERWRITE_TOPICS, planOutput, skipBackup, WHOLE_SITE_ACCESS } from './overwrite.ts';

export const BACKUP_KINDS = [
  'nightly',
  'manual',
  'before_restore',
  'before_copy',
  'before_import',
  'before_update',
  'before_deletion',
  'recovered',
] as const;
export type BackupKind = (typeof BACKUP_KINDS)[number];

const backedUpDatabase = z.object({ name: z.string(), dbName: z.string() });

const backup = z.object({
  id: z.int(),
  status: z.enum(['completed', 'failed']),
  kind: z.enum(BACKUP_KINDS),
  note: z.string().nullable(),
  problem: z.string().nullable().describe('Why it failed, or what it lacks'),
  boltId: z.int(),
  environmentId: z.int(),
  siteTitle: z.string(),
  siteExists: z.boolean(),
  databases: z.array(backedUpDatabase),
  size: z.number().nullable().describe('In bytes, of its files and dumps before compression'),
  jobId: z.int().nullable(),
  createdAt: z.string(),
  expiresAt: z.string().describe("A site's newest backup stays beyond this"),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type Backup = z.output<typeof backup>;
export type BackedUpDatabase = z.output<typeof backedUpDatabase>;

const resource = { type: 'backups', schema: backup };
const backupInput = z.object({ backupId: id });

const restoreInput = backupInput.extend({
  siteId: id.optional().describe('The site to overwrite. Its own if absent'),
  only: oneOf(['everything', 'files', 'database']).default('everything'),
  path: restorePath.optional().describe('One file or folder alone, as wp-content/uploads'),
  database: shortText.optional().describe("One of the backup's databases alone, by its name"),
  skipBackup,
});

const reading = { method: 'GET', danger: 'read', topics: ['backups'] } as const;
const whole = { for: 'backup', ...WHOLE_SITE_ACCESS } as const;

export const backupsApi = {
  list: operation({
    ...reading,
    id: 'backups.list',
    summary: 'List backups, newest first, also those of deleted sites',
    path: 'backups',
    access: { for: 'caller' },
    input: listInput.extend({ boltId: id.optional(), siteId: id.optional(), jobId: id.optional() }),
    output: page(resource),
  }),
  show: operation({
    ...reading,
    id: 'backups.show',
    summary: 'Show a backup',
    path: 'backups/{backupId}',
    access: { for: 'backup', needs: 'site.logs' },
    input: backupInput,
    output: one(resource),
  }),
  create: operation({
    id: 'backups.create',
    summary: "Back up a site's files and the databases that it uses",
    method: 'POST',
    path: 'environments/{siteId}/backups',
    access: { for: 'site', needs: 'site.run' },
    input: z.object({ siteId: id, note: shortText.optional() }),
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: ['backups', 'sites', 'jobs'],
  }),
  download: operation({
    ...reading,
    id: 'backups.download',
    summary: 'Download a backup as a gzipped tar, which `sites import` reads',
    path: 'backups/{backupId}/download',
    access: whole,
    input: backupInput,
    output: download,
  }),
  validateRestore: operation({
    ...reading,
    id: 'backups.validateRestore',
    summary: 'Say what a restore would overwrite, and what would be lost',
    path: 'backups/{backupId}/restore/validate',
    access: whole,
    input: restoreInput,
    output: planOutput,
  }),
  restore: operation({
    id: 'backups.restore',
    summary: 'Restore a backup, or a part of it, into its own site or another',
    method: 'POST',
    path: 'backups/{backupId}/restore',
    access: whole,
    input: restoreInput,
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: OVERWRITE_TOPICS,
  }),
};
