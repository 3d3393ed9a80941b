import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { share } from '../../core/rules/money.ts';
import type { Period } from '../../core/rules/terms.ts';
import { findBolt, getBolt } from '../bolts/queries.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { STILL_COVERS } from '../security/addons.ts';
import { timestamp, type Services } from '../services.ts';
import type { AddonPrices } from '../settings.ts';
import type { Books } from './books.ts';
import { issueInvoice } from './documents.ts';
import { getPayer, type Payer } from './payer.ts';
import { addonPriceFor, termAt } from './prices.ts';
import { cancelPurchase } from './settle.ts';

export type Charge = RowOf<'recurring_charges'>;

/** An add-on that is billed in periods of its own, from its delivery. */
export interface Chargeable {
  readonly kind: Charge['kind'];
  readonly subjectId: number;
  readonly boltId: number;
  readonly description: string;
  readonly price: keyof AddonPrices;
}

const NEVER = '9999';

/** `inUseUntil` is null for one that serves nothing. */
const KINDS = {
  certificate: {
    period: 'year',
    exists: sql<SqlBool>`exists (select 1 from certificates where id = subject_id)`,
    inUseUntil: sql<
      string | null
    >`(select case when auto_renew = 1 then ${NEVER} else expires_at end
      from certificates
      where id = subject_id and exists (select 1 from domains where certificate_id = subject_id))`,
  },
  acd: {
    period: 'month',
    exists: sql<SqlBool>`exists (select 1 from cdn_entries where order_id = subject_id and domain_id is not null)`,
    inUseUntil: sql<string | null>`cast(${NEVER} as text)`,
  },
  security: {
    period: 'month',
    // One that is off is forgotten when its month ends, so that the next order is a new one.
    exists: sql<SqlBool>`exists (select 1 from security_addons where security_addons.id = subject_id
      and case when anchor is null then ${STILL_COVERS} else is_on = 1 or renews_at is not null end)`,
    inUseUntil: sql<string | null>`(select cast(${NEVER} as text) from security_addons
      where security_addons.id = subject_id and is_on = 1 and is_free = 0 and ${STILL_COVERS})`,
  },
} as const;

/** It only runs out the month that has been billed. */
export const IS_TURNED_OFF = sql<SqlBool>`(kind = 'security' and ${KINDS.security.inUseUntil} is null)`;

export function periodOf({ kind }: Pick<Charge, 'kind'>): Period {
  return KINDS[kind].period;
}

export async function updateCharge(db: Db, id: number, values: Partial<Charge>): Promise<void> {
  await db.updateTable('recurring_charges').set(values).where('id', '=', id).execute();
}

export async function payerOfBolt(books: Books, boltId: number): Promise<Payer> {
  return getPayer(books, (await getBolt(books.db, boltId)).customer_id);
}

/** Its price stays as it is now. */
export async function ensureCharge(
  books: Books,
  { kind, subjectId, boltId, description, price }: Chargeable,
): Promise<Charge> {
  const { cents, currency } = addonPriceFor(
    books.settings,
    price,
    await payerOfBolt(books, boltId),
  );
  return books.db
    .insertInto('recurring_charges')
    .values({
      kind,
      subject_id: subjectId,
      bolt_id: boltId,
      description,
      currency,
      price: cents,
      created_at: timestamp(books),
    })
    .onConflict((known) => known.columns(['kind', 'subject_id']).doUpdateSet({ bolt_id: boltId }))
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** Forgets the add-ons that are gone. One that was paid for and never delivered is credited. */
export async function sweepCharges(books: Books): Promise<void> {
  const gone = await books.db
    .deleteFrom('recurring_charges')
    .where(IS_GONE)
    .returningAll()
    .execute();
  for (const { prepaid_by } of gone)
    if (prepaid_by) await cancelPurchase(books, prepaid_by, 'The order was deleted.');
}

export const IS_GONE = sql<SqlBool>`(${sql.join(
  Object.entries(KINDS).map(([kind, { exists }]) => sql`(kind = ${kind} and not ${exists})`),
  sql` or `,
)})`;

function wholeDays(from: string, to: string): number {
  return Math.floor((Date.parse(to) - Date.parse(from)) / DAY);
}

/** Bills from `from` to the end of the period that it is in, or to `until` if that is sooner. */
async function billPeriod(
  books: Books,
  charge: Charge,
  anchor: string,
  from: string,
  until = NEVER,
): Promise<void> {
  const { id, description, currency, bolt_id } = charge;
  const { start, end } = termAt(anchor, periodOf(charge), from);
  const to = until < end ? until : end;
  const price = share(charge.price, wholeDays(from, to), wholeDays(start, end), currency);
  const payer = await payerOfBolt(books, bolt_id);
  const lines = [{ description, amount: price, taxRate: payer.taxRate, from, to }];
  if (payer.isBilled && price > 0 && charge.prepaid_by === null)
    await issueInvoice(books, { payer, currency, lines }, { boltId: bolt_id });
  await updateCharge(books.db, id, { anchor, renews_at: to, prepaid_by: null });
}

/** Call in the transaction that delivers it. Within a period that is billed, this does nothing. */
export async function startCharge(books: Books, addon: Chargeable): Promise<void> {
  const charge = await ensureCharge(books, addon);
  const now = timestamp(books);
  if (charge.renews_at === null) await billPeriod(books, charge, now, now);
}

/** One that will not renew is billed for the days that it has left. One that is not in use rests. */
export async function renewCharge(books: Books, id: number): Promise<void> {
  const { db } = books;
  const charges = db.selectFrom('recurring_charges').selectAll().where('id', '=', id);
  const charge = await charges.where('renews_at', '<=', timestamp(books)).executeTakeFirst();
  if (!charge?.anchor || !charge.renews_at) return;
  const { exists, inUseUntil } = KINDS[charge.kind];
  const bolt = await findBolt(db, charge.bolt_id);
  const use = await charges.where(exists).select(inUseUntil.as('until')).executeTakeFirst();
  const until = bolt?.deleted_at === null && use?.until;
  const isLive = until && (until === NEVER || wholeDays(charge.renews_at, until) > 0);
  const isEnding = bolt?.delete_at && bolt.delete_at <= charge.renews_at;
  if (isLive && !isEnding) await billPeriod(books, charge, charge.anchor, charge.renews_at, until);
  else await updateCharge(db, id, { renews_at: null });
}

/** It rests, though it is in use again. */
export function isBackInUse(services: Services): RawBuilder<SqlBool> {
  const tomorrow = timestamp(services, DAY);
  const inUse = Object.entries(KINDS).map(
    ([kind, { exists, inUseUntil }]) =>
      sql`(kind = ${kind} and ${exists} and ${inUseUntil} > ${tomorrow})`,
  );
  return sql`(anchor is not null and renews_at is null and (${sql.join(inUse, sql` or `)})
    and exists (select 1 from bolts where bolts.id = bolt_id and deleted_at is null
      and (delete_at is null or delete_at > ${timestamp(services)})))`;
}

/** Starts a new period for each of the Bolt's add-ons that is back in use. */
export async function resumeCharges(books: Books, boltId: number): Promise<void> {
  // One reading of the clock: a period that began a millisecond earlier would be billed a day short.
  const now = timestamp(books);
  const resting = books.db
    .updateTable('recurring_charges')
    .set({ anchor: now, renews_at: now })
    .where('bolt_id', '=', boltId)
    .where(isBackInUse(books));
  for (const { id } of await resting.returning('id').execute()) await renewCharge(books, id);
}
