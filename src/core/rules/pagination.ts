export const PAGE_SIZE = 15;
export const MAX_PAGE_SIZE = 200;

const SHOW_ALL_UP_TO = 7;
const EITHER_SIDE = 2;

/** The buttons of a pagination control. */
export function pageButtons(current: number, last: number): (number | 'gap')[] {
  const pages = Array.from({ length: last }, (_, index) => index + 1).filter(
    (page) =>
      last <= SHOW_ALL_UP_TO ||
      page === 1 ||
      page === last ||
      Math.abs(page - current) <= EITHER_SIDE,
  );
  return pages.flatMap((page, index) =>
    page - (pages[index - 1] ?? 0) > 1 ? (['gap', page] as const) : [page],
  );
}
