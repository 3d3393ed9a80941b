import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { InputOf, Operation, ResultOf } from '../../src/core/api/operation.ts';
import { objectOf } from '../../src/core/client/envelope.ts';
import { SECOND } from '../../src/core/rules/dates.ts';
import { isSettling } from '../../src/core/views/status.ts';
import { useSession } from './session.ts';

function hasSettlingRows(data: unknown): boolean {
  const { rows, environments } = objectOf(data);
  return [data, rows, environments]
    .flat()
    .map(objectOf)
    .some(
      ({ status, activeJobId, isMoving }) => isSettling(status) || Boolean(activeJobId ?? isMoving),
    );
}

interface ReadOptions {
  readonly enabled?: boolean;
  /** Show the last answer while the next loads, as when paging. */
  readonly keepOld?: boolean;
  /** It changes with nobody doing anything, so it is read again and again. */
  readonly live?: boolean;
  /** Its status waits for this very visitor, so it is not watched. */
  readonly awaitsVisitor?: boolean;
}

/** Reads an operation, and keeps reading while anything in the answer is about to change by itself. */
export function useRead<Op extends Operation>(
  op: Op,
  input: InputOf<Op>,
  { enabled, keepOld, live, awaitsVisitor }: ReadOptions = {},
): UseQueryResult<ResultOf<Op>> {
  const { client } = useSession();
  return useQuery({
    queryKey: [op.id, input],
    queryFn: (): Promise<unknown> => client.call(op, input),
    meta: { topics: op.topics },
    enabled,
    placeholderData: keepOld ? keepPreviousData : undefined,
    refetchInterval: ({ state }) =>
      live
        ? 5 * SECOND
        : !awaitsVisitor && !state.error && hasSettlingRows(state.data) && 2 * SECOND,
  });
}
