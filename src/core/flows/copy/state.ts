import * as z from 'zod';
import type { Choice, Field } from '../../actions/action.ts';
import { NEW_DATABASE_FIELD, PART_FIELDS, TARGET_FIELD } from '../../actions/copies.ts';
import { SKIP_BACKUP_FIELD } from '../../actions/overwrite.ts';
import { copiesApi, type SiteCopy } from '../../api/copies.ts';
import type { FieldErrors } from '../../api/errors.ts';
import type { InputOf } from '../../api/operation.ts';
import type { OverwritePlan } from '../../api/overwrite.ts';

export const COPY_STEPS = ['target', 'settings', 'databases', 'review', 'progress'] as const;
export type CopyStep = (typeof COPY_STEPS)[number];

export const COPY_STEP_TEXTS: Record<CopyStep, { label: string; title: string; intro: string }> = {
  target: {
    label: 'Target',
    title: 'Choose the target',
    intro: 'This site is only read. The target keeps its own domains and certificates.',
  },
  settings: {
    label: 'Settings',
    title: 'Choose what to copy',
    intro:
      'Files and the database replace those of the target. Cronjobs are added, and arrive disabled.',
  },
  databases: {
    label: 'Databases',
    title: 'Choose the databases',
    intro: "The source's address and paths are rewritten in the copy.",
  },
  review: {
    label: 'Validate',
    title: 'Check and start',
    intro: 'If the copy fails, the target stays as it is.',
  },
  progress: { label: 'Copy', title: 'Copy the site', intro: 'The copy goes on if you leave.' },
};

export const START_COPY = 'Start copy';
export const NEW_DATABASE = 'new';

/** The part of the state that is saved on the server. */
export const copyDraft = z.object({
  siteId: z.int(),
  step: z.enum(COPY_STEPS).default('target'),
  targetId: z.string().default(''),
  files: z.boolean().default(true),
  database: z.boolean().default(true),
  php: z.boolean().default(false),
  cache: z.boolean().default(false),
  cron: z.boolean().default(false),
  skipBackup: z.boolean().default(false),
  sourceDatabaseId: z.string().default(''),
  /** An id, or `NEW_DATABASE`. */
  targetDatabaseId: z.string().default(''),
  newDatabase: z.string().default(''),
});

export type CopyEffect = 'load' | 'validate' | 'start' | 'watch';

export interface DatabaseOffer {
  readonly sources: readonly Choice[];
  readonly targets: readonly Choice[];
  /** What the server would choose. */
  readonly usual: Pick<CopyState, 'sourceDatabaseId' | 'targetDatabaseId' | 'newDatabase'>;
}

export interface CopyState extends z.output<typeof copyDraft> {
  readonly busy?: CopyEffect | 'resume';
  readonly errors: FieldErrors;
  readonly failure?: string;
  readonly offer?: DatabaseOffer;
  readonly plan?: OverwritePlan;
  readonly copy?: SiteCopy;
}

export type CopyEvent =
  | { readonly type: 'opened' | 'next' | 'back' }
  | { readonly type: 'answer'; readonly answers: Partial<z.output<typeof copyDraft>> }
  | { readonly type: 'loaded'; readonly offer: DatabaseOffer }
  | { readonly type: 'validated'; readonly plan: OverwritePlan }
  | { readonly type: 'started' | 'progress' | 'ended'; readonly copy: SiteCopy }
  | { readonly type: 'failed'; readonly error: unknown };

export function copyFields({ step, siteId, offer, targetDatabaseId }: CopyState): readonly Field[] {
  if (step === 'target') return [{ ...TARGET_FIELD, within: { sourceId: siteId } }];
  if (step === 'settings') return [...PART_FIELDS, SKIP_BACKUP_FIELD];
  if (step !== 'databases' || !offer) return [];
  return [
    { name: 'sourceDatabaseId', label: 'Source database', kind: 'choice', choices: offer.sources },
    {
      name: 'targetDatabaseId',
      label: 'Destination database',
      kind: 'choice',
      choices: [...offer.targets, { value: NEW_DATABASE, label: 'A new database' }],
    },
    ...(targetDatabaseId === NEW_DATABASE ? [NEW_DATABASE_FIELD] : []),
  ];
}

export function copyInputOf(state: CopyState): InputOf<typeof copiesApi.start> {
  const { sourceDatabaseId, targetDatabaseId, newDatabase, ...answers } = copyDraft
    .omit({ step: true })
    .parse(state);
  const destination = targetDatabaseId === NEW_DATABASE ? { newDatabase } : { targetDatabaseId };
  return { ...answers, ...(answers.database && { sourceDatabaseId, ...destination }) };
}
