import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hasStatus } from '../../src/core/api/errors.ts';
import { errorText } from '../../src/core/client/error-text.ts';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';

export function Loading(): ReactNode {
  return (
    <div role="status" className="animate-pulse space-y-3 py-2">
      <span className="sr-only">Loading…</span>
      <div className="h-5 w-1/3 rounded bg-line" />
      <div className="h-5 rounded bg-raised" />
      <div className="h-5 w-4/5 rounded bg-raised" />
    </div>
  );
}

export function LoadFailure({ query }: { readonly query: UseQueryResult }): ReactNode {
  // Asking again would get the same refusal.
  if (hasStatus(query.error, 403)) return <Notice>{errorText(query.error)}</Notice>;
  const retry = (
    <Button busy={query.isFetching} onClick={() => query.refetch()}>
      Retry
    </Button>
  );
  return (
    query.error && (
      <Notice tone="bad" action={retry}>{`Could not load this. ${errorText(query.error)}`}</Notice>
    )
  );
}

interface LoadedProps<T> {
  readonly query: UseQueryResult<T>;
  children(data: T): ReactNode;
}

/** Loading, failed and loaded look different. After a failed refresh the last answer stays. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  return (
    <>
      <LoadFailure query={query} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}
