import { useSearchParams } from 'react-router';
import { DEFAULT_SORTING, nextSorting, type Sorting } from '../../src/core/rules/sorting.ts';

export interface ListAddress extends Sorting {
  /** Every member of the query, the filters among them. */
  readonly members: Readonly<Record<string, string>>;
  linkWith(changes: Record<string, string>): string;
  change(changes: Record<string, string>): void;
  readonly page: number;
  readonly q: string;
  setPage(page: number): void;
  setSearch(text: string): void;
  sortBy(sort: string): void;
}

/** A list's page, search and order live in the address, so that each can be linked to. */
export function useListAddress(): ListAddress {
  const [params, setParams] = useSearchParams();
  const sorting: Sorting = {
    sort: params.get('sort') === 'date' ? 'date' : DEFAULT_SORTING.sort,
    direction: params.get('direction') === 'desc' ? 'desc' : DEFAULT_SORTING.direction,
  };
  const members = Object.fromEntries(params);
  const queryWith = (changes: Record<string, string>): URLSearchParams =>
    new URLSearchParams(
      Object.entries({ ...members, page: '', ...changes }).filter(([, value]) => value !== ''),
    );
  const change = (changes: Record<string, string>, replace = false): void =>
    setParams(queryWith(changes), { replace });

  return {
    ...sorting,
    members,
    change,
    linkWith: (changes) => `?${queryWith(changes).toString()}`,
    page: Number(/^[1-9]\d{0,5}$/.exec(params.get('page') ?? '') ?? 1),
    q: params.get('q') ?? '',
    setPage: (page) => change({ page: `${page}` }),
    setSearch: (q) => change({ q }, true),
    sortBy: (sort) => change({ ...nextSorting(sorting, sort) }),
  };
}
