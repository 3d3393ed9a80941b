import { timestamp, type Services } from '../services.ts';

/** More than a machine sends before it hears that they are stored. */
const BATCHES_KEPT = 10_000;

/** A machine may send a batch twice. Ask in the transaction that stores it. */
export async function isNewBatch(services: Services, key: string): Promise<boolean> {
  const { db } = services;
  const fresh = await db
    .insertInto('counted_batches')
    .values({ batch_key: key, created_at: timestamp(services) })
    .onConflict((known) => known.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!fresh) return false;
  await db
    .deleteFrom('counted_batches')
    .where('id', '<', fresh.id - BATCHES_KEPT)
    .execute();
  return true;
}
