import { DAY, HOUR } from './dates.ts';

export const CONTENT_TYPES = ['html', 'css', 'js', 'image', 'font', 'json', 'other'] as const;

/** What is summed for each site and hour. `ttfb` is in milliseconds, over `timed` requests. */
export const COUNTERS = [
  'requests',
  'dynamic',
  'hits',
  'misses',
  'bytes',
  'ttfb',
  'timed',
  'probes',
  'probes_up',
  ...CONTENT_TYPES,
] as const;

export type Counter = (typeof COUNTERS)[number];
export type Counts = Partial<Record<Counter, number>>;

export const RANGES = ['24h', '7d', '30d', '12m'] as const;
export type Range = (typeof RANGES)[number];

/** A period is named by the start of an ISO time in UTC: 13 characters for an hour, 10 for a day, 7 for a month. */
export const HOUR_LENGTH = 13;
export const DAY_LENGTH = 10;
export const MONTH_LENGTH = 7;

/** Oldest first, up to the one that holds `now`. */
export function periodsOf(range: Range, now: number): string[] {
  const date = new Date(now);
  const back = {
    '24h': [24, HOUR_LENGTH, (count: number) => now - count * HOUR],
    '7d': [7, DAY_LENGTH, (count: number) => now - count * DAY],
    '30d': [30, DAY_LENGTH, (count: number) => now - count * DAY],
    '12m': [
      12,
      MONTH_LENGTH,
      (count: number) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - count),
    ],
  } as const;
  const [count, length, timeOf] = back[range];
  return Array.from({ length: count }, (_none, index) =>
    new Date(timeOf(count - 1 - index)).toISOString().slice(0, length),
  );
}

export function periodStart(period: string): string {
  return period + '0000-01-01T00:00:00.000Z'.slice(period.length);
}
