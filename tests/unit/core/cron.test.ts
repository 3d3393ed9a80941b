import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeSchedule, nextRun, nextRuns } from '../../../src/core/rules/cron-times.ts';
import { cronCommand, cronSchedule } from '../../../src/core/rules/cron.ts';
import { formatInZone, timeZoneName } from '../../../src/core/rules/time-zones.ts';

const messageFor = (schema, typed) => schema.safeParse(typed).error?.issues[0].message;
const runs = (schedule, from, count, zone = 'UTC') =>
  nextRuns(cronSchedule.parse(schedule), zone, Date.parse(from), count).map((time) =>
    formatInZone(time, zone).slice(5),
  );

it.each([
  ['30 9 * * 6,7', ['03-06 09:30', '03-07 09:30', '03-13 09:30']],
  ['0 8 10 * MON', ['01', '08', '10', '15', '22', '29'].map((day) => `03-${day} 08:00`)],
  [' 0\t0  * * fri-SUN\n', ['03-05 00:00', '03-06 00:00', '03-07 00:00', '03-12 00:00']],
  ['0 0 * * 0,7', ['03-07 00:00', '03-14 00:00']],
  ['05,5-6 0 1 apr *', ['04-01 00:05', '04-01 00:06']],
  ['*/60 */12 * * *', ['03-01 00:00', '03-01 12:00']],
])('%j runs in 2027 at %j', (schedule, times) => {
  expect(runs(schedule, '2027-02-28T23:00Z', times.length)).toEqual(times);
});

it.each([
  ['0 0 */1 * 1', ['03-01', '03-08'], 'At 00:00, only on Monday'],
  ['0 0 10 * */1', ['03-10', '04-10'], 'At 00:00, on day 10 of the month'],
  [
    '0 0 */2 * 1',
    ['03-01', '03-03', '03-05', '03-07', '03-08'],
    'At 00:00, every 2 days in a month; also at 00:00, on Monday',
  ],
  ['0 0 31 2 MON', ['02-07', '02-14'], 'At 00:00, only on Monday, only in February'],
])('%s runs on %j, and says so', (schedule, days, description) => {
  expect(runs(schedule, '2027-02-28T23:00Z', days.length)).toEqual(
    days.map((day) => `${day} 00:00`),
  );
  expect(describeSchedule(schedule)).toBe(description);
});

it.each([
  ['2027-03-27T12:00Z', ['03-28 03:30', '03-29 02:30']],
  ['2027-10-30T12:00Z', ['10-31 02:30', '11-01 02:30']],
])('02:30 in Berlin comes once on the day after %s', (from, times) => {
  expect(runs('30 2 * * *', from, 2, 'Europe/Berlin')).toEqual(times);
});

it('does not come again when the run was noticed a moment late', () => {
  expect(
    new Date(
      nextRun('30 2 * * *', 'Europe/Berlin', Date.parse('2027-10-31T00:30:00.900Z')),
    ).toISOString(),
  ).toBe('2027-11-01T01:30:00.000Z');
});

it.each([
  ['*/75 * * * *', 'Invalid minute value'],
  ['*/0 * * * *', 'Invalid minute value'],
  ['0 24 * * *', 'Invalid hour value'],
  ['0 5-1 * * *', 'Invalid hour value'],
  ['0 0 L * *', 'Invalid day of month value'],
  ['0 0 31 2,4 *', 'Invalid day of month value'],
  ['0 0 1 13 *', 'Invalid month value'],
  ['0 0 * * 1,', 'Invalid day of week value'],
  ['@daily', 'The cron schedule must consist of exactly 5 parts'],
  ['0 0 0 * * *', 'The cron schedule must consist of exactly 5 parts'],
])('%s is refused: %s', (schedule, message) => {
  expect(messageFor(cronSchedule, schedule)).toBe(message);
});

it('every schedule that is accepted has a next run and a description', () => {
  const number = fc.integer({ min: 0, max: 31 });
  const item = fc.oneof(
    fc.constant('*'),
    fc.integer({ min: 0, max: 7 }),
    number,
    number.map((n) => `*/${n}`),
    fc.tuple(number, number).map((pair) => pair.join('-')),
  );
  const field = fc.oneof(
    fc.constant('*'),
    fc.array(item, { minLength: 1, maxLength: 2 }).map(String),
  );
  const holds = (fields) => {
    const schedule = cronSchedule.safeParse(fields.join(' ')).data;
    return (
      !schedule ||
      (nextRun(schedule, 'UTC', 1e12) > 1e12 && !/error/i.test(describeSchedule(schedule)))
    );
  };
  fc.assert(fc.property(fc.array(field, { minLength: 5, maxLength: 5 }), holds), {
    seed: 1,
    numRuns: 1000,
  });
});

it('a command with a redirection is told that it needs none', () => {
  expect(messageFor(cronCommand, 'php a.php >/dev/null 2>&1')).toMatch(
    /^Please enter a valid command.*captured/,
  );
});

it('a time zone is taken as people type it', () => {
  expect(
    ['europe/oslo', ' America/New York', 'utc', 'Asia/Kolkata'].map((typed) =>
      timeZoneName.parse(typed),
    ),
  ).toEqual(['Europe/Oslo', 'America/New_York', 'UTC', 'Asia/Kolkata']);
  expect(['Mars/Base', '+01:00', ''].map((typed) => timeZoneName.safeParse(typed).success)).toEqual(
    [false, false, false],
  );
});
