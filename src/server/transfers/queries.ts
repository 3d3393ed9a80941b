import { notFound } from '../../core/api/errors.ts';
import type { Db } from '../db/schema.ts';

export function selectTransfers(db: Db) {
  return db
    .selectFrom('transfers')
    .innerJoin('users', 'users.id', 'transfers.to_user_id')
    .innerJoin('bolts', 'bolts.id', 'transfers.bolt_id')
    .selectAll('transfers')
    .select(['users.email as to_email', 'users.customer_id as to_customer_id'])
    .orderBy('transfers.id', 'desc');
}

export type TransferRecord = Awaited<
  ReturnType<ReturnType<typeof selectTransfers>['execute']>
>[number];

export async function getTransfer(db: Db, id: number): Promise<TransferRecord> {
  const row = await selectTransfers(db).where('transfers.id', '=', id).executeTakeFirst();
  if (!row) throw notFound('Transfer');
  return row;
}
