import * as z from 'zod';
import { line } from './names.ts';
import { tooLong } from './text.ts';

/** What the sandbox itself depends on. */
const RESERVED =
  /^(PATH|HOME|USER|SHELL|PWD|PHP_INI_SCAN_DIR|MYSQL_HOME|BASH_ENV|ENV|(PANEL|LD|GIT)_.*)$/;

export const variableName = line('The field cannot be empty.')
  .max(100, tooLong(100))
  .regex(
    /^[A-Za-z_]\w*$/,
    'A name may hold only letters, digits and underscores, and cannot start with a digit.',
  )
  .refine((name) => !RESERVED.test(name), 'That name is set by the platform.');

export const variableValue = z
  .string('The field cannot be empty.')
  .min(1, 'The field cannot be empty.')
  .max(10_000, 'A value cannot be longer than 10000 characters.')
  .regex(/^[^\0]*$/, 'A value cannot hold a NUL character.');
