export const PERIODS = ['month', 'year'] as const;
export type Period = (typeof PERIODS)[number];

/** Counted from the anchor each time, so a term begun on the 31st returns to it after February. */
function addMonths(anchor: Date, months: number): Date {
  const date = new Date(anchor);
  date.setUTCMonth(anchor.getUTCMonth() + months + 1, 0);
  date.setUTCDate(Math.min(anchor.getUTCDate(), date.getUTCDate()));
  return date;
}

/** The term that holds `now`, of those that follow each other from `anchor`. */
export function currentTerm(anchor: Date, period: Period, now: Date): { start: Date; end: Date } {
  const length = period === 'year' ? 12 : 1;
  let months = 0;
  while (addMonths(anchor, months + length) <= now) months += length;
  return { start: addMonths(anchor, months), end: addMonths(anchor, months + length) };
}
