export interface Sorting {
  readonly sort: string;
  readonly direction: 'asc' | 'desc';
}

export const DEFAULT_SORTING: Sorting = { sort: 'title', direction: 'asc' };

/** Choosing the same column again turns the direction; a new column starts ascending. */
export function nextSorting(current: Sorting, sort: string): Sorting {
  const turned = current.sort === sort && current.direction === 'asc';
  return { sort, direction: turned ? 'desc' : 'asc' };
}
