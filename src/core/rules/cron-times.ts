import { CronExpressionParser } from 'cron-parser';
import cronstrue from 'cronstrue';
import { alternativesOf, plainSchedule } from './cron.ts';

/** The first time after `after`. A time that the clocks skip or repeat comes once. */
export function nextRun(schedule: string, timeZone: string, after: number): number {
  const options = { tz: timeZone, currentDate: after };
  const times = alternativesOf(schedule).map((each) =>
    CronExpressionParser.parse(plainSchedule(each), options).next().getTime(),
  );
  return Math.min(...times);
}

export function nextRuns(
  schedule: string,
  timeZone: string,
  after: number,
  count: number,
): number[] {
  if (count === 0) return [];
  const next = nextRun(schedule, timeZone, after);
  return [next, ...nextRuns(schedule, timeZone, next, count - 1)];
}

export function describeSchedule(schedule: string): string {
  const [first = '', second] = alternativesOf(schedule).map((each) =>
    cronstrue.toString(each, { use24HourTimeFormat: true, throwExceptionOnParseError: false }),
  );
  if (!second) return first;
  return `${first}; also ${second.charAt(0).toLowerCase()}${second.slice(1).replace('only on', 'on')}`;
}
