import * as z from 'zod';
import { MAX_PAGE_SIZE, PAGE_SIZE } from '../rules/pagination.ts';
import { nameKey, printable, tooLong } from '../rules/text.ts';
import { invalid, type FieldErrors } from './errors.ts';

type WholeNumber = z.ZodType<number, number | string>;

/** Forms, queries and some clients send numbers as text. */
export function wholeNumber(min: number, max: number, message?: string): WholeNumber {
  const error = message ?? `Value should be between ${min} and ${max}`;
  return z
    .union(
      [
        z.number(),
        z
          .string()
          .trim()
          .regex(/^-?\d+$/, error),
      ],
      error,
    )
    .transform(Number)
    .pipe(z.int(error).min(min, error).max(max, error));
}

export const NOT_AN_ID = 'An id must be a number of at least 1';
export const id = wholeNumber(1, 2 ** 31 - 1, NOT_AN_ID);

export const lifetime = wholeNumber(0, 2 ** 31 - 1)
  .default(0)
  .describe('Seconds; 0 for never');

export const flag = z
  .literal([true, false, 0, 1, '0', '1', 'true', 'false'], 'Value should be true or false')
  .transform((value) => ['true', '1'].includes(String(value)));

export function oneOf<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodEnum<{ [Value in Values[number]]: Value }> {
  return z.enum(values, `Choose one of: ${values.join(', ')}`);
}

/** Text to look for, in the form that the stored search keys have. */
export const searchText = z
  .string()
  .max(255, tooLong(255))
  .overwrite((text) => nameKey(printable(text)));

/** One id or several. */
export const idList = z.union(
  [id.transform((one) => [one]), z.array(id).min(1).max(MAX_PAGE_SIZE)],
  'Choose at least one',
);

/** A list, or text whose items are parted by commas, semicolons or white space. */
export function wordList<Item>(
  item: z.ZodType<Item, string>,
  whenEmpty?: string,
): z.ZodType<Item[], string | string[]> {
  const items = z.array(item);
  return z
    .union([z.string(), z.array(z.string())], whenEmpty)
    .transform((given) => [given].flat().flatMap((text) => text.split(/[\s,;]+/).filter(Boolean)))
    .refine((words) => words.length <= 1000, 'A list can have at most 1,000 items.')
    .pipe(whenEmpty ? items.min(1, whenEmpty) : items);
}

/** What an upload is called, for the history. */
export const uploadName = z
  .string('Choose a file')
  .trim()
  .min(1, 'Choose a file')
  .overwrite((name) => printable(name).slice(-100));

export const listInput = z.object({
  page: wholeNumber(1, 1_000_000).default(1),
  perPage: wholeNumber(1, MAX_PAGE_SIZE).default(PAGE_SIZE),
  q: searchText.optional().describe('Keep the rows that contain this text'),
});

export const sortedListInput = listInput.extend({
  sort: oneOf(['title', 'date']).default('title'),
  direction: oneOf(['asc', 'desc']).default('asc'),
});

export const FIRST_PAGE = { page: 1, perPage: PAGE_SIZE, sort: 'title', direction: 'asc' } as const;

export type ListInput = z.output<typeof listInput>;
export type SortedListInput = z.output<typeof sortedListInput>;

/** The first message for each field that fails. */
function firstMessages(error: z.ZodError): FieldErrors {
  const messages: Record<string, string> = {};
  for (const issue of error.issues) messages[String(issue.path[0] ?? 'input')] ??= issue.message;
  return messages;
}

export function fieldErrors(schema: z.ZodType, input: unknown): FieldErrors {
  const { error } = schema.safeParse(input);
  return error ? firstMessages(error) : {};
}

export function parseInput<S extends z.ZodType>(schema: S, input: unknown): z.output<S> {
  const result = schema.safeParse(input);
  if (!result.success) throw invalid(firstMessages(result.error));
  return result.data;
}
