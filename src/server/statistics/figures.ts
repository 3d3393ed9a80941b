import type { Figures, Statistics } from '../../core/api/statistics.ts';
import { CONTENT_TYPES, HOUR_LENGTH, periodStart, type Counter } from '../../core/rules/figures.ts';
import type { Db, RowOf } from '../db/schema.ts';

export type FigureRow = RowOf<'site_figures'>;

function rounded(value: number, digits: number): number {
  return Number(value.toFixed(digits));
}

export function megabytes(kibibytes: number): number {
  return rounded(kibibytes / 1024, 2);
}

export function sumOf(rows: readonly FigureRow[], counter: Counter): number {
  return rows.reduce((sum, row) => sum + row[counter], 0);
}

/** That of the last period that has a measure. The rows are in order of time. */
function lastStorage(rows: readonly FigureRow[]): number | null {
  const measured = rows.filter(({ storage }) => storage !== null);
  const last = measured.filter(({ period }) => period === measured.at(-1)?.period);
  return last.length > 0
    ? megabytes(last.reduce((sum, { storage }) => sum + (storage ?? 0), 0))
    : null;
}

/** What was not measured is null, and never a zero. */
export function figuresOf(rows: readonly FigureRow[]): Figures {
  const sum = (counter: Counter): number => sumOf(rows, counter);
  const ratio = (part: number, whole: number, digits: number): number | null =>
    whole > 0 ? rounded(part / whole, digits) : null;
  return {
    requests: sum('requests'),
    dynamicRequests: sum('dynamic'),
    bandwidth: sum('bytes'),
    ttfb: ratio(sum('ttfb'), sum('timed'), 1),
    hits: sum('hits'),
    misses: sum('misses'),
    bypasses: sum('requests') - sum('hits') - sum('misses'),
    hitRate: ratio(100 * sum('hits'), sum('requests'), 1),
    storage: lastStorage(rows),
    uptime: ratio(100 * sum('probes_up'), sum('probes'), 3),
    ...(Object.fromEntries(CONTENT_TYPES.map((type) => [type, sum(type)])) as Record<
      (typeof CONTENT_TYPES)[number],
      number
    >),
  };
}

/** `siteIds` null means all of the Bolt's, the deleted ones too. */
export function rowsSince(
  db: Db,
  boltId: number,
  siteIds: readonly number[] | null,
  period: string,
): Promise<FigureRow[]> {
  const rows = db
    .selectFrom('site_figures')
    .selectAll()
    .where('bolt_id', '=', boltId)
    .where('span', '=', period.length === HOUR_LENGTH ? 'hour' : 'day')
    .where('period', '>=', period)
    .orderBy('period');
  return (siteIds ? rows.where('site_id', 'in', [-1, ...siteIds]) : rows).execute();
}

export function seriesOf(
  rows: readonly FigureRow[],
  periods: readonly string[],
): Pick<Statistics, 'points' | 'totals'> {
  return {
    totals: figuresOf(rows),
    points: periods.map((period) => ({
      time: periodStart(period),
      ...figuresOf(rows.filter((row) => row.period.startsWith(period))),
    })),
  };
}
