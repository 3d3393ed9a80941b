import * as z from 'zod';
import { line } from './names.ts';
import { tooLong } from './text.ts';

interface Part {
  readonly name: string;
  readonly min: number;
  readonly max: number;
  /** The names of the values from `min` on. */
  readonly words?: readonly string[];
}

const PARTS: readonly Part[] = [
  { name: 'minute', min: 0, max: 59 },
  { name: 'hour', min: 0, max: 23 },
  { name: 'day of month', min: 1, max: 31 },
  {
    name: 'month',
    min: 1,
    max: 12,
    words: 'JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC'.split(' '),
  },
  { name: 'day of week', min: 0, max: 7, words: 'SUN MON TUE WED THU FRI SAT'.split(' ') },
];
const [DAY, WEEKDAY] = [2, 4];
const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

function valueOf(text: string, { min, words = [] }: Part): number {
  if (/^\d+$/.test(text)) return Number(text);
  return words.includes(text.toUpperCase()) ? min + words.indexOf(text.toUpperCase()) : NaN;
}

/** The values of `*`, `5`, `1-5` or `MON`, each with an optional step. None if it is not valid. */
function valuesOf(item: string, part: Part): number[] {
  const [, star, first = '', last, stepText] =
    /^(?:(\*)|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item) ?? [];
  const from = star ? part.min : valueOf(first, part);
  let to = last ? valueOf(last, part) : star || stepText ? part.max : from;
  // Sunday ends a range as well as it starts one.
  if (part === PARTS[WEEKDAY] && to === 0 && from > 0) to = 7;
  const step = Number(stepText ?? 1);
  if (!(
    from >= part.min &&
    from <= to &&
    to <= part.max &&
    step >= 1 &&
    step <= part.max - part.min + 1
  ))
    return [];
  return Array.from(
    { length: Math.floor((to - from) / step) + 1 },
    (_, index) => from + index * step,
  );
}

function expand(field: string, part: Part): number[] {
  const items = field.split(',').map((item) => valuesOf(item, part));
  if (items.some((values) => values.length === 0)) return [];
  return [...new Set(items.flat().map((value) => (part === PARTS[WEEKDAY] ? value % 7 : value)))];
}

function comes(fields: readonly string[]): boolean {
  const [days = [], months = []] = valuesIn(fields).slice(DAY);
  return months.some((month) => Math.min(...days) <= (LONGEST_MONTHS[month - 1] ?? 0));
}

function valuesIn(fields: readonly string[]): number[][] {
  return PARTS.map((part, index) => expand(fields[index] ?? '', part));
}

/**
 * If both the day of the month and the weekday are set, either one matches. Such a schedule is two
 * that set one each, so that no library applies a rule of its own. One that never comes is left out.
 */
export function alternativesOf(schedule: string): string[] {
  const fields = schedule.split(' ').map((field) => (/^\*\/0*1$/.test(field) ? '*' : field));
  const without = (index: number): string[] =>
    fields.map((field, at) => (at === index ? '*' : field));
  const bothSet = fields[DAY] !== '*' && fields[WEEKDAY] !== '*';
  return (bothSet ? [without(WEEKDAY), without(DAY)] : [fields])
    .filter(comes)
    .map((each) => each.join(' '));
}

function scheduleFault(schedule: string): string | undefined {
  const fields = schedule.split(' ');
  if (fields.length !== PARTS.length) return 'The cron schedule must consist of exactly 5 parts';
  const faulty =
    PARTS[valuesIn(fields).findIndex((values) => values.length === 0)] ??
    (alternativesOf(schedule).length === 0 ? PARTS[DAY] : undefined);
  return faulty && `Invalid ${faulty.name} value`;
}

/** The same schedule as plain lists of numbers, with no value twice. */
export function plainSchedule(schedule: string): string {
  const fields = schedule.split(' ');
  return valuesIn(fields)
    .map((values, index) => (fields[index] === '*' ? '*' : values.join()))
    .join(' ');
}

export const cronSchedule = z
  .string('The field cannot be empty.')
  .overwrite((text) => text.trim().replace(/\s+/g, ' '))
  .min(1, { error: 'The field cannot be empty.', abort: true })
  .max(255, { error: tooLong(255), abort: true })
  .superRefine((schedule, context) => {
    const message = scheduleFault(schedule);
    if (message) context.addIssue({ code: 'custom', message });
  });

export const cronCommand = line('The field cannot be empty.')
  .max(255, tooLong(255))
  .regex(
    /^[^<>]*$/,
    'Please enter a valid command, without < or >. Its output is captured, so >/dev/null 2>&1 can go.',
  );

export const cronComment = z.union([z.string().trim().length(0), line('').max(100, tooLong(100))], {
  error: tooLong(100),
});
