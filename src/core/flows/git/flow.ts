import { connectionFailure } from '../../actions/git.ts';
import { hasStatus } from '../../api/errors.ts';
import { gitApi, type Repository } from '../../api/git.ts';
import { fieldErrors } from '../../api/inputs.ts';
import type { InputOf } from '../../api/operation.ts';
import { sitesApi } from '../../api/sites.ts';
import type { Client } from '../../client/client.ts';
import { errorText } from '../../client/error-text.ts';
import { begin, settle, type Flow, type Move } from '../flow.ts';
import { gitDraft, type GitEffect, type GitEvent, type GitWizardState as State } from './state.ts';

type GitMove = Move<State, GitEffect>;

function detailsOf({ siteId, repodef, branch, localpath }: State): InputOf<typeof gitApi.connect> {
  return { siteId, repodef, branch, localpath };
}

function connected(state: State, git: Repository): GitMove {
  const { repodef, branch, localpath } = git;
  return settle(state, {
    git,
    repodef,
    branch,
    localpath,
    step: git.publickey ? 'deploy_key' : 'completing',
  });
}

/** The site is the truth: its repository may have been connected or deleted since the draft was saved. */
function resumed(state: State, git: Repository | null): GitMove {
  if (!git) return settle(state, { step: 'connect_repository', connected: false });
  return state.step === 'connect_repository' && state.repodef !== ''
    ? settle(state, { git })
    : connected(state, git);
}

function next(state: State): GitMove {
  if (state.step === 'deploy_key') return begin(state, state.git ? 'test' : 'resume');
  const errors = fieldErrors(gitApi.connect.input, detailsOf(state));
  return Object.keys(errors).length > 0 ? settle(state, { errors }) : begin(state, 'connect');
}

function failed(state: State, error: unknown): GitMove {
  if (hasStatus(error, 422)) return settle(state, { errors: error.fields });
  const reason = errorText(error);
  return settle(state, {
    failure: {
      resume: reason,
      connect: `Could not add the git repository. ${reason}`,
      test: connectionFailure(reason),
    }[state.busy ?? 'resume'],
  });
}

function transition(state: State, event: GitEvent): GitMove {
  const isOpen = !state.busy && state.step !== 'completing';
  switch (event.type) {
    case 'opened':
      return begin(state, 'resume');
    case 'resumed':
      return resumed(state, event.git);
    case 'answer':
      return isOpen ? settle(state, event.answers) : { state };
    case 'next':
      return isOpen ? next(state) : { state };
    case 'back':
      return isOpen ? settle(state, { step: 'connect_repository' }) : { state };
    case 'connected':
      return connected({ ...state, connected: state.connected || event.isNew }, event.git);
    case 'tested':
      return settle(
        state,
        event.success ? { step: 'completing' } : { failure: connectionFailure(event.message) },
      );
    case 'failed':
      return failed(state, event.error);
  }
}

async function repositoryOf(client: Client, siteId: number): Promise<Repository | null> {
  return (await client.call(sitesApi.show, { siteId })).git;
}

/** Each site has its own wizard, and so its own draft. */
export function gitFlow(siteId: number): Flow<State, GitEvent, GitEffect> {
  const restore = (draft: unknown): State | undefined => {
    const saved = gitDraft.safeParse(draft).data;
    return saved && { ...saved, siteId, busy: 'resume', errors: {} };
  };
  return {
    id: `git-${siteId}`,
    start: () => restore({ siteId }) as State,
    restore,
    toDraft: (state) => (state.step === 'completing' ? undefined : gitDraft.parse(state)),
    opened: { type: 'opened' },
    failed: (error) => ({ type: 'failed', error }),
    transition,
    effects: {
      resume: async (_state, { client }) => ({
        type: 'resumed',
        git: await repositoryOf(client, siteId),
      }),
      async connect(state, { client }) {
        const isNew = (await repositoryOf(client, siteId)) === null;
        return {
          type: 'connected',
          isNew,
          git: await client.call(isNew ? gitApi.connect : gitApi.update, detailsOf(state)),
        };
      },
      test: async (_state, { client }) => ({
        type: 'tested',
        ...(await client.call(gitApi.test, { siteId })),
      }),
    },
    async withdraw(state, client) {
      if (state.connected && (await repositoryOf(client, siteId))?.isVerified === false)
        await client.call(gitApi.disconnect, { siteId });
    },
    kept: ({ git, connected }) =>
      git && (!connected || git.isVerified) ? 'The repository' : undefined,
  };
}
