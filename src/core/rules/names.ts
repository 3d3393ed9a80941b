import * as z from 'zod';
import { composed, hasControlCharacters, NOT_ONE_LINE, tooLong } from './text.ts';

export const PASSWORD_MIN_LENGTH = 10;
const SITE_TITLE_MIN_LENGTH = 6;

/** One line as a person typed it: the spaces around it go, and it may not be empty. */
export function line(emptyMessage: string): z.ZodString {
  return z
    .string({ error: (issue) => (issue.input == null ? emptyMessage : 'The field must be text.') })
    .trim()
    .overwrite(composed)
    .min(1, { error: emptyMessage, abort: true })
    .refine((text) => !hasControlCharacters(text), NOT_ONE_LINE);
}

export const shortText = line('The field cannot be empty.').max(100, tooLong(100));

/** A comment, reason or note. */
export const remark = line('The field cannot be empty.').max(255, tooLong(255));

export const optionalRemark = z
  .string('The field must be text.')
  .trim()
  .pipe(z.union([z.literal(''), remark], 'Give one line of at most 255 characters.'));

export const siteTitle = line('The site name cannot be empty')
  .min(SITE_TITLE_MIN_LENGTH, 'The site name must be at least 6 characters long')
  .max(50, 'The site name cannot be longer than 50 characters.');

export const boltName = line('The Bolt name cannot be empty').max(
  50,
  'The Bolt name cannot be longer than 50 characters.',
);

export const emailAddress = line('Please provide an email address')
  .toLowerCase()
  .max(254, 'The email address cannot be longer than 254 characters.')
  .regex(/^[^\s@<>,;"]+@[^\s@<>,;"]+$/, 'Please enter a valid email address.');

export const newPassword = z
  .string('Please provide a password')
  .min(PASSWORD_MIN_LENGTH, `The password must be at least ${PASSWORD_MIN_LENGTH} characters long`)
  .max(200, 'The password cannot be longer than 200 characters.');

export const wordpressUser = line('The user name cannot be empty')
  .max(60, 'The user name cannot be longer than 60 characters.')
  .regex(/^[\w.@-]+$/, 'The user name may hold only letters, digits and . _ @ -');

/** A Bolt's first site is named like it, lengthened where the name is too short for a title. */
export function firstSiteTitle(name: string): string {
  return name.length < SITE_TITLE_MIN_LENGTH ? `${name} site` : name;
}

/** The letters that start an internal name; the record's id makes the name unique. */
export function internalStem(name: string): string {
  const letters = name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^a-z]/g, '');
  return letters.slice(0, 6) || 'site';
}

/** An account is named by its company, or else by its user. */
export function companyOf(user: { name: string; accountName: string }): string | null {
  return user.accountName === user.name ? null : user.accountName;
}

export function splitName(fullName: string): { first: string; rest: string } {
  const [first = '', ...rest] = fullName.trim().split(/\s+/);
  return { first, rest: rest.join(' ') };
}
