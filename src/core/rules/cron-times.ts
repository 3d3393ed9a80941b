import { CronExpressionParser } from 'cron-parser';
import cronstrue from 'cronstrue';
import { plainSchedule } from './cron.ts';

/** The first time after `after`. A time that the clocks skip or repeat comes once. */
export function nextRun(schedule: string, timeZone: string, after: number): number {
  return CronExpressionParser.parse(plainSchedule(schedule), { tz: timeZone, currentDate: after })
    .next()
    .getTime();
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
  return cronstrue.toString(schedule, {
    use24HourTimeFormat: true,
    throwExceptionOnParseError: false,
  });
}
