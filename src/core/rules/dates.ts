import { countOf } from './text.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type Moment = string | number | Date;

/** Unix times below 1e12 are seconds; larger ones are milliseconds. */
function toDate(moment: Moment): Date {
  return new Date(typeof moment === 'number' && moment < 1e12 ? moment * SECOND : moment);
}

/** YYYY-MM-DD, in UTC. */
export function formatDate(moment: Moment): string {
  return toDate(moment).toISOString().slice(0, 10);
}

/** YYYY-MM-DD HH:mm, in UTC. */
export function formatDateTime(moment: Moment): string {
  return toDate(moment).toISOString().slice(0, 16).replace('T', ' ');
}

export function formatLongDate(moment: Moment): string {
  return toDate(moment).toLocaleDateString('en-GB', { dateStyle: 'long', timeZone: 'UTC' });
}

/** The label for short-lived grants: hours, then days up to two weeks, then "never". */
export function timeRemaining(expiry: Moment | null, now: number): string {
  if (expiry === null) return 'never';
  const left = toDate(expiry).getTime() - now;
  if (left <= 0) return 'expired';
  if (left < DAY) return countOf(Math.ceil(left / HOUR), 'hour');
  return left <= 14 * DAY ? countOf(Math.round(left / DAY), 'day') : 'never';
}

export function ageText(since: Moment, now: number): string {
  const age = Math.max(0, now - toDate(since).getTime());
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min`;
  return age < DAY ? `${Math.floor(age / HOUR)} h` : `${Math.floor(age / DAY)} d`;
}

export function greeting(hourOfDay: number): string {
  if (hourOfDay < 5 || hourOfDay >= 18) return 'Good evening';
  return hourOfDay < 12 ? 'Good morning' : 'Good afternoon';
}
