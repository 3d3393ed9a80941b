import { sql, type RawBuilder } from 'kysely';
import { ApiError, conflict, ERROR_CODES } from '../../core/api/errors.ts';
import type { LockType } from '../../core/api/lockdowns.ts';
import { BLOCKED_TEXTS, OWNER_LOCKED } from '../../core/client/error-text.ts';
import type { Db } from '../db/schema.ts';

export function lockedError(message: string = BLOCKED_TEXTS[ERROR_CODES.userBlocked]): ApiError {
  return new ApiError(403, message, { code: ERROR_CODES.userBlocked });
}

/** Null for a customer who is not locked down. */
export function lockTypeOf(customerColumn: string): RawBuilder<LockType | null> {
  return sql`(select lock_type from lockdowns where lockdowns.customer_id = ${sql.ref(customerColumn)})`;
}

export async function refuseIfLocked(db: Db, customerId: number): Promise<void> {
  const lockdown = db.selectFrom('lockdowns').select('id').where('customer_id', '=', customerId);
  if (await lockdown.executeTakeFirst()) throw conflict(OWNER_LOCKED);
}

export function lockNotice({ lock_type }: { lock_type: LockType | null }): string | null {
  const closed = lock_type === 'hard' ? 'its sites are suspended' : 'SSH and tokens are closed';
  return lock_type && `The owner's account is locked, so ${closed}.`;
}
