import type { Choice } from '../../actions/action.ts';
import { copiesApi } from '../../api/copies.ts';
import { databasesApi, type Database } from '../../api/databases.ts';
import type { Job } from '../../api/jobs.ts';
import { sitesApi } from '../../api/sites.ts';
import type { Client } from '../../client/client.ts';
import { watchJob } from '../../client/jobs.ts';
import { listAll } from '../../client/paging.ts';
import type { Flow } from '../flow.ts';
import {
  copyDraft,
  copyInputOf,
  NEW_DATABASE,
  type CopyEffect,
  type CopyEvent,
  type CopyState,
  type DatabaseOffer,
} from './state.ts';
import { copyTransition } from './transition.ts';

function choicesOf(databases: readonly Database[]): Choice[] {
  return databases.map(({ id, name }) => ({ value: `${id}`, label: name, isName: true }));
}

async function offerFor(client: Client, { siteId, targetId }: CopyState): Promise<DatabaseOffer> {
  const [
    sources,
    targets,
    {
      databases: [usual],
    },
    target,
  ] = await Promise.all([
    listAll(client, databasesApi.listInSite, { siteId }),
    listAll(client, databasesApi.listInSite, { siteId: targetId }),
    client.call(copiesApi.validate, { siteId, targetId, database: true }),
    client.call(sitesApi.show, { siteId: targetId }),
  ]);
  const source = sources.find(({ name }) => name === usual?.source) ?? sources[0];
  const destination =
    usual?.isNew === false ? targets.find(({ name }) => name === usual.target) : undefined;
  return {
    sources: choicesOf(sources),
    targets: choicesOf(targets),
    usual: {
      sourceDatabaseId: `${source?.id}`,
      targetDatabaseId: `${destination?.id ?? NEW_DATABASE}`,
      newDatabase: target.internalName,
    },
  };
}

/** Each site has its own wizard, and so its own draft. */
export function copyFlow(siteId: number): Flow<CopyState, CopyEvent, CopyEffect> {
  const restore = (draft: unknown): CopyState | undefined => {
    const saved = copyDraft.safeParse(draft).data;
    return saved && { ...saved, siteId, busy: 'resume', errors: {} };
  };
  return {
    id: `copy-${siteId}`,
    start: () => restore({ siteId }) as CopyState,
    restore,
    toDraft: (state) => (state.step === 'progress' ? undefined : copyDraft.parse(state)),
    opened: { type: 'opened' },
    failed: (error) => ({ type: 'failed', error }),
    transition: copyTransition,
    effects: {
      load: async (state, { client }) => ({ type: 'loaded', offer: await offerFor(client, state) }),
      validate: async (state, { client }) => ({
        type: 'validated',
        plan: await client.call(copiesApi.validate, copyInputOf(state)),
      }),
      start: async (state, { client }) => ({
        type: 'started',
        copy: await client.call(copiesApi.start, copyInputOf(state)),
      }),
      async watch({ copy }, { client, clock, signal, emit }) {
        const jobId = copy?.id ?? 0;
        const onProgress = ({ steps }: Job): void =>
          copy && emit({ type: 'progress', copy: { ...copy, steps } });
        await watchJob(client, jobId, { onProgress, signal, clock, outwaitServer: true });
        return { type: 'ended', copy: await client.call(copiesApi.show, { siteId, jobId }) };
      },
    },
    kept: () => undefined,
  };
}
