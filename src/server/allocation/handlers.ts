import {
  allocationApi,
  type Allocation,
  type Bucket,
  type Shares,
} from '../../core/api/allocation.ts';
import { conflict, forbidden, invalid, type FieldErrors } from '../../core/api/errors.ts';
import { formatLimit } from '../../core/rules/units.ts';
import { holdBooks, inBooks, type Books } from '../billing/books.ts';
import { calledAccount, getPayer } from '../billing/payer.ts';
import { allowancesOf, useOf } from '../bolts/allowances.ts';
import { withCalledBolt } from '../bolts/archive.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { getBolt, selectBolts, type BoltRecord } from '../bolts/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import { changeAllForGood } from '../desired/changes.ts';
import type { Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { refuseBelowUse } from '../subscriptions/changes.ts';
import { specsOfBolt } from '../subscriptions/state.ts';

const NOTHING: Shares = { sites: 0, storage: 0, requests: 0 };

const WORDS: Record<keyof Shares, string> = {
  sites: 'sites',
  storage: 'GB',
  requests: 'dynamic requests',
};
const NAMES = Object.keys(WORDS) as (keyof Shares)[];

function sharesOf(bolt: BoltRecord): Shares {
  return {
    sites: bolt.allocated_sites,
    storage: bolt.allocated_storage / 1024,
    requests: bolt.allocated_requests,
  };
}

function merged(old: Shares, given: Partial<Shares>): Shares {
  return {
    sites: given.sites ?? old.sites,
    storage: given.storage ?? old.storage,
    requests: given.requests ?? old.requests,
  };
}

function present(bolt: BoltRecord): Allocation {
  return { id: bolt.id, boltName: bolt.name, planName: planOf(bolt).name, ...sharesOf(bolt) };
}

/** Its id is 0 where the account has none. */
async function bucketOf(db: Db, customerId: number): Promise<Bucket> {
  const row = await db
    .selectFrom('buckets')
    .selectAll()
    .where('customer_id', '=', customerId)
    .executeTakeFirst();
  const granted = merged(NOTHING, row ?? {});
  const free = { ...granted };
  for (const bolt of await selectBolts(db).where('customer_id', '=', customerId).execute())
    for (const name of NAMES) free[name] -= sharesOf(bolt)[name];
  return { id: row?.id ?? 0, customerId, granted, free };
}

async function existingBucket(db: Db, customerId: number): Promise<Bucket> {
  const bucket = await bucketOf(db, customerId);
  if (bucket.id === 0) throw conflict('This account has no bucket. Staff can grant one.');
  return bucket;
}

function refuseBeyond(wanted: Shares, most: Shares): void {
  const over = NAMES.filter((name) => wanted[name] > most[name]).map((name) => [
    name,
    `${formatLimit(wanted[name])} ${WORDS[name]} is more than the ${formatLimit(most[name])} that the bucket has for this Bolt.`,
  ]);
  if (over.length > 0) throw invalid(Object.fromEntries(over) as FieldErrors);
}

async function allocate(books: Books, boltId: number, given: Partial<Shares>): Promise<void> {
  const { db } = books;
  const bolt = await getBolt(db, boltId);
  const { free } = await existingBucket(db, bolt.customer_id);
  const [old, wanted] = [sharesOf(bolt), merged(sharesOf(bolt), given)];
  refuseBeyond(wanted, {
    sites: free.sites + old.sites,
    storage: free.storage + old.storage,
    requests: free.requests + old.requests,
  });
  const columns = {
    allocated_sites: wanted.sites,
    allocated_storage: wanted.storage * 1024,
    allocated_requests: wanted.requests,
  };
  const field = NAMES.find((name) => wanted[name] < old[name]) ?? 'sites';
  refuseBelowUse(
    field,
    await useOf(books, bolt),
    await allowancesOf(db, bolt),
    await allowancesOf(db, { ...bolt, ...columns }),
  );
  await db.updateTable('bolts').set(columns).where('id', '=', boltId).execute();
}

export const allocationHandlers: Handlers<typeof allocationApi> = {
  bucket: ({ customerId }, call) => existingBucket(call.db, calledAccount(call, customerId)),

  list(input, call) {
    const query = selectBolts(call.db)
      .where('customer_id', '=', calledAccount(call, input.customerId))
      .where('deleted_at', 'is', null)
      .where(contains(input.q, 'name_key'));
    return pageOf(query.orderBy('name_key'), input, (rows) => rows.map(present));
  },

  allocate: ({ boltId, ...given }, call) =>
    withCalledBolt(call, async () => {
      if (call.caller.scope.boltId !== null)
        throw forbidden("The bucket is the whole account's, and this token is not.");
      call.meta.pending = await changeAllForGood(call, async (trx) => {
        await allocate(await holdBooks(call, trx), boltId, given);
        return specsOfBolt(boltId, await siteIdsOf(trx, boltId));
      });
      return present(await getBolt(call.db, boltId));
    }),

  grant: ({ customerId: customer_id, ...given }, call) =>
    inBooks(call, async (books) => {
      const { db } = books;
      await getPayer(books, customer_id);
      const { granted, free } = await bucketOf(db, customer_id);
      const wanted = merged(granted, given);
      const short = NAMES.find((name) => wanted[name] < granted[name] - free[name]);
      if (short)
        throw invalid({
          [short]: `The Bolts have ${formatLimit(granted[short] - free[short])} ${WORDS[short]} of the bucket, which is more than ${formatLimit(wanted[short])}.`,
        });
      await (
        NAMES.every((name) => wanted[name] === 0)
          ? db.deleteFrom('buckets').where('customer_id', '=', customer_id)
          : db
              .insertInto('buckets')
              .values({ ...wanted, customer_id, created_at: timestamp(books) })
              .onConflict((known) => known.column('customer_id').doUpdateSet(wanted))
      ).execute();
      return bucketOf(db, customer_id);
    }),
};
