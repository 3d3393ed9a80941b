import { useSearchParams } from 'react-router';
import { DEFAULT_SORTING, nextSorting, type Sorting } from '../../src/core/rules/sorting.ts';

interface ListAddress extends Sorting {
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
  const change = (changes: Record<string, string>, replace = false): void => {
    const all = Object.entries({ ...Object.fromEntries(params), page: '', ...changes });
    setParams(
      all.filter(([, value]) => value !== ''),
      { replace },
    );
  };
  return {
    ...sorting,
    page: Number(/^[1-9]\d{0,5}$/.exec(params.get('page') ?? '') ?? 1),
    q: params.get('q') ?? '',
    setPage: (page) => change({ page: `${page}` }),
    setSearch: (q) => change({ q }, true),
    sortBy: (sort) => change({ ...nextSorting(sorting, sort) }),
  };
}
