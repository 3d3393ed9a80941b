import * as z from 'zod';
import { PATH_FIELD, REMOTE_FIELDS } from '../../actions/git.ts';
import type { FieldErrors } from '../../api/errors.ts';
import type { Repository } from '../../api/git.ts';
import { DEFAULT_BRANCH, DEFAULT_PLAN } from '../../rules/git.ts';

export const GIT_STEPS = ['connect_repository', 'deploy_key', 'completing'] as const;
export type GitStep = (typeof GIT_STEPS)[number];

export const GIT_STEP_TEXTS: Record<GitStep, { label: string; title: string; intro: string }> = {
  connect_repository: {
    label: 'Provide Details',
    title: 'Connect a repository',
    intro: 'Say where the code is, and where in the site it goes.',
  },
  deploy_key: {
    label: 'SSH Key Connection',
    title: 'Add the deploy key',
    intro:
      "Add this key to the repository's deploy keys, with read access. Then test the connection.",
  },
  completing: {
    label: 'Completing',
    title: 'The repository is connected',
    intro:
      'To deploy on every push, add this URL as a webhook at your git host. The secret is optional.',
  },
};

export const GIT_FIELDS = [...REMOTE_FIELDS, PATH_FIELD];
export const FINISH = 'Quit and finish';

/** The part of the state that is saved on the server. */
export const gitDraft = z.object({
  siteId: z.int(),
  step: z.enum(GIT_STEPS).default('connect_repository'),
  repodef: z.string().default(''),
  branch: z.string().default(DEFAULT_BRANCH),
  localpath: z.string().default(DEFAULT_PLAN.localpath),
  /** This run made the connection, so deleting its progress may take that back. */
  connected: z.boolean().default(false),
});

export type GitEffect = 'resume' | 'connect' | 'test';

export interface GitWizardState extends z.output<typeof gitDraft> {
  readonly busy?: GitEffect;
  readonly errors: FieldErrors;
  readonly failure?: string;
  readonly git?: Repository;
}

export type GitEvent =
  | { readonly type: 'opened' | 'next' | 'back' }
  | {
      readonly type: 'answer';
      readonly answers: Partial<Pick<GitWizardState, 'repodef' | 'branch' | 'localpath'>>;
    }
  | { readonly type: 'resumed'; readonly git: Repository | null }
  | { readonly type: 'connected'; readonly git: Repository; readonly isNew: boolean }
  | { readonly type: 'tested'; readonly success: boolean; readonly message: string }
  | { readonly type: 'failed'; readonly error: unknown };
