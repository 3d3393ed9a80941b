import { copiesApi, COPY_PARTS, type CopyPart, type SiteCopy } from '../api/copies.ts';
import { notFound } from '../api/errors.ts';
import { jobsApi } from '../api/jobs.ts';
import type { InputOf } from '../api/operation.ts';
import { sitesApi, type Site } from '../api/sites.ts';
import { whyNotUndoable } from '../rules/overwrite.ts';
import { PAGE_SIZE } from '../rules/pagination.ts';
import { action, type Field, type Subject } from './action.ts';
import { findById } from './find.ts';
import { planQuestion, SKIP_BACKUP_FIELD } from './overwrite.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const COPY_FAILED = 'Oops! Something went wrong while copying the site.';

export function copyName({ sourceTitle, targetTitle }: SiteCopy): string {
  return `${sourceTitle} to ${targetTitle}`;
}

export function copiedText({ sourceTitle, targetTitle }: SiteCopy): string {
  return `${sourceTitle} is copied to ${targetTitle}.`;
}

export const copySubject: Subject<SiteCopy> = {
  noun: 'copy',
  key: 'jobId',
  idOf: ({ id }) => id,
  nameOf: copyName,
  describe: copyName,
  find: (client, id) =>
    findById(id, async (jobId) => {
      const { siteId } = await client.call(jobsApi.show, { jobId });
      if (siteId === null) throw notFound('Copy');
      return client.call(copiesApi.show, { siteId, jobId });
    }),
};

export const PART_LABELS: Record<CopyPart, string> = {
  files: 'Files',
  database: 'Database',
  php: 'PHP settings',
  cache: 'Cache mode',
  cron: 'Cronjobs',
};

const PART_HINTS: Partial<Record<CopyPart, string>> = {
  files: 'All of ~/site',
  php: 'Version, memory, extensions and upload limit',
  cron: 'They arrive disabled',
};

/** Leaves out the site that `within` names as the source. */
const targetSubject: Subject<Site> = {
  ...siteSubject,
  async search(client, q, within) {
    // One more than a page, since a list gets its search box only once it fills one.
    const { rows } = await client.call(sitesApi.list, { q, perPage: PAGE_SIZE + 1 });
    return rows.filter(({ id }) => id !== within?.sourceId);
  },
};

export const TARGET_FIELD = {
  name: 'targetId' as const,
  label: 'Target site',
  hint: 'The site that is overwritten',
  kind: 'pick',
  subject: targetSubject,
} satisfies Field<'targetId'>;

export const PART_FIELDS: readonly Field<CopyPart>[] = COPY_PARTS.map((name) => ({
  name,
  label: PART_LABELS[name],
  hint: PART_HINTS[name],
  kind: 'switch',
}));

export const NEW_DATABASE_FIELD: Field<'newDatabase'> = {
  name: 'newDatabase',
  label: 'Name of the new database',
  kind: 'text',
  optional: true,
};

/** For the command line. The TUI and the web ask the same in `copyFlow`. */
export const copySite = action({
  id: 'copies.start',
  label: 'Copy a site onto another',
  operation: copiesApi.start,
  subject: siteSubject,
  fields: [
    TARGET_FIELD,
    ...PART_FIELDS,
    {
      name: 'sourceDatabaseId',
      label: "The source's database",
      hint: "WordPress's or the only one if empty",
      kind: 'text',
      optional: true,
    },
    {
      name: 'targetDatabaseId',
      label: "The target's database",
      hint: "WordPress's, the only one or a new one if empty",
      kind: 'text',
      optional: true,
    },
    NEW_DATABASE_FIELD,
    SKIP_BACKUP_FIELD,
  ],
  picksWithin: ({ id }) => ({ sourceId: id }),
  command: { name: 'sites copy', arguments: ['siteId', 'targetId'] },
  example: { targetId: 'my-staging', files: true, database: true },
  blocked: whyDeleted,
  consult: async (client, input) =>
    planQuestion(await client.call(copiesApi.validate, input as InputOf<typeof copiesApi.start>)),
  reload: (client, { id, sourceId }) =>
    client.call(copiesApi.show, { siteId: sourceId, jobId: id }),
  success: copiedText,
});

export const undoCopy = action({
  id: 'copies.undo',
  label: 'Undo copy',
  operation: copiesApi.undo,
  subject: copySubject,
  fields: [SKIP_BACKUP_FIELD],
  also: ({ targetId }) => ({ siteId: targetId }),
  command: { name: 'sites copies undo', arguments: ['jobId'] },
  example: { skipBackup: false },
  blocked: (copy: SiteCopy) => whyNotUndoable(copy),
  consult: async (client, input) =>
    planQuestion(
      await client.call(copiesApi.validateUndo, input as InputOf<typeof copiesApi.undo>),
    ),
  reload: (client, _job, { id, targetId }) =>
    client.call(copiesApi.show, { siteId: targetId, jobId: id }),
  success: (_job, { targetTitle }) => `${targetTitle} is as it was before the copy.`,
});
