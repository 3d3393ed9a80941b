import { backupsApi, type Backup } from '../api/backups.ts';
import { jobsApi } from '../api/jobs.ts';
import type { InputOf } from '../api/operation.ts';
import { FAILED_BACKUP } from '../rules/backups.ts';
import { formatDateTime } from '../rules/dates.ts';
import { action, type Subject } from './action.ts';
import { findById } from './find.ts';
import { planQuestion, SKIP_BACKUP_FIELD } from './overwrite.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

function databasesText(databases: Backup['databases']): string {
  const names = databases.map(({ name }) => name);
  if (names.length === 0) return 'no database';
  return `the ${names.length > 1 ? 'databases' : 'database'} ${names.join(', ')}`;
}

export const backupSubject: Subject<Backup> = {
  noun: 'backup',
  key: 'backupId',
  idOf: ({ id }) => id,
  nameOf: ({ createdAt }) => formatDateTime(createdAt),
  describe: ({ siteTitle, createdAt }) => `${siteTitle} (${formatDateTime(createdAt)})`,
  find: (client, id) => findById(id, (backupId) => client.call(backupsApi.show, { backupId })),
};

function whyEmpty({ status }: Backup): string | undefined {
  return status === 'failed' ? FAILED_BACKUP : undefined;
}

export const createBackup = action({
  id: 'backups.create',
  label: 'Back up now',
  operation: backupsApi.create,
  subject: siteSubject,
  fields: [
    { name: 'note', label: 'Note', hint: 'To know it by later', kind: 'text', optional: true },
  ],
  command: { name: 'backups create' },
  example: { note: 'Before the new theme' },
  blocked: whyDeleted,
  reload: async (client, job) =>
    (await client.call(backupsApi.list, { jobId: job.id })).rows[0] ?? job,
  success: ({ id }, site) => `Backup ${id} holds ${site.title}.`,
});

export const restoreBackup = action({
  id: 'backups.restore',
  label: 'Restore backup',
  operation: backupsApi.restore,
  subject: backupSubject,
  fields: [
    {
      name: 'only',
      label: 'What',
      kind: 'choice',
      initial: 'everything',
      choices: [
        { value: 'everything', label: 'Everything' },
        { value: 'files', label: 'The files' },
        { value: 'database', label: 'The databases' },
      ],
    },
    {
      name: 'path',
      label: 'One path',
      hint: 'A file or folder alone, as wp-content/uploads',
      kind: 'text',
      optional: true,
    },
    {
      name: 'database',
      label: 'One database',
      hint: 'The name of one alone',
      kind: 'text',
      optional: true,
    },
    {
      name: 'siteId',
      label: 'Into another site',
      hint: "The backup's own site if empty",
      kind: 'pick',
      subject: siteSubject,
      optional: true,
    },
    SKIP_BACKUP_FIELD,
  ],
  command: { name: 'backups restore', arguments: ['backupId'] },
  example: { path: 'wp-content/uploads' },
  blocked: whyEmpty,
  preview: (_values, { databases, siteExists }) =>
    `It holds the files, and ${databasesText(databases)}.${siteExists ? '' : ' Its site has been deleted, so choose another.'}`,
  consult: async (client, input) =>
    planQuestion(
      await client.call(backupsApi.validateRestore, input as InputOf<typeof backupsApi.restore>),
    ),
  reload: (client, job) => client.call(jobsApi.show, { jobId: job.id }),
  success: (_job, { id }) => `Backup ${id} has been restored.`,
});
