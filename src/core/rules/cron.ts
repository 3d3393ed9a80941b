import * as z from 'zod';
import { line } from './names.ts';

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
const [DAY, MONTH, WEEKDAY] = [2, 3, 4];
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

function scheduleFault(schedule: string): string | undefined {
  const fields = schedule.split(' ');
  if (fields.length !== PARTS.length) return 'The cron schedule must consist of exactly 5 parts';
  const values = PARTS.map((part, index) => expand(fields[index] ?? '', part));
  const longest = Math.max(...(values[MONTH] ?? []).map((month) => LONGEST_MONTHS[month - 1] ?? 0));
  const neverComes = Math.min(...(values[DAY] ?? [])) > longest;
  const faulty =
    PARTS.find((_, index) => values[index]?.length === 0) ?? (neverComes ? PARTS[DAY] : undefined);
  return faulty && `Invalid ${faulty.name} value`;
}

/** The same schedule as plain lists of numbers, with no value twice. */
export function plainSchedule(schedule: string): string {
  const fields = schedule.split(' ');
  return PARTS.map((part, index) =>
    fields[index] === '*' ? '*' : expand(fields[index] ?? '', part).join(),
  ).join(' ');
}

export const cronSchedule = z
  .string('The field cannot be empty.')
  .overwrite((text) => text.trim().replace(/\s+/g, ' '))
  .min(1, { error: 'The field cannot be empty.', abort: true })
  .max(255, { error: 'The field cannot exceed 255 characters in length.', abort: true })
  .superRefine((schedule, context) => {
    const message = scheduleFault(schedule);
    if (message) context.addIssue({ code: 'custom', message });
  });

export const cronCommand = line('The field cannot be empty.')
  .max(255, 'The field cannot exceed 255 characters in length.')
  .regex(
    /^[^<>]*$/,
    'Please enter a valid command, without < or >. Its output is captured, so >/dev/null 2>&1 can go.',
  );

export const cronComment = z.union(
  [
    z.string().trim().length(0),
    line('').max(100, 'The field cannot exceed 100 characters in length.'),
  ],
  {
    error: 'The field cannot exceed 100 characters in length.',
  },
);
