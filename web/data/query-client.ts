import { QueryCache, QueryClient } from '@tanstack/react-query';
import type { Values } from '../../src/core/actions/action.ts';
import type { Topic } from '../../src/core/api/operation.ts';
import { followDetour } from './detours.ts';

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error) => void followDetour(error) }),
  // A failure is shown with Retry at once. The server may be on this machine while it is offline.
  defaultOptions: { queries: { retry: false, networkMode: 'always', staleTime: 2000 } },
});

/** Loads again what a change has made stale, except what was about a thing that is now `gone`. */
export function refreshTopics(
  topics: readonly Topic[],
  gone?: { key: string; id: number },
): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ meta, queryKey: [, input] }) =>
      topics.some((topic) => (meta?.topics as Topic[] | undefined)?.includes(topic)) &&
      !(gone && (input as Values | undefined)?.[gone.key] === gone.id),
  });
}
