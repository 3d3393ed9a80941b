import type { Generated } from 'kysely';

// SQLite and PostgreSQL give the same values for these: times are ISO text in UTC, JSON is text
// and a flag is 0 or 1. A `*_key` column is a name as `nameKey` folds it, to compare and sort by.
export type Time = string;
export type Json = string;
export type Flag = 0 | 1;

/** Encrypted by `Secrets`. */
export type Sealed = string;

export interface Row {
  id: Generated<number>;
  created_at: Time;
}
