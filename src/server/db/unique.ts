import { invalid, type FieldErrors } from '../../core/api/errors.ts';
import { errorCode } from '../../system/files.ts';

const UNIQUE_VIOLATIONS = ['SQLITE_CONSTRAINT_UNIQUE', '23505'];

/** Lets the database's index decide whether a name is taken, which no race can get around. */
export async function unlessTaken<T>(write: Promise<T>, taken: FieldErrors): Promise<T> {
  try {
    return await write;
  } catch (error) {
    throw UNIQUE_VIOLATIONS.includes(errorCode(error) ?? '') ? invalid(taken) : error;
  }
}
