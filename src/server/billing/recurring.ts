import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { ApiError } from '../../core/api/errors.ts';
import { payFirstText } from '../../core/rules/billing.ts';
import { currentTerm, type Period } from '../../core/rules/terms.ts';
import { findBolt, getBolt } from '../bolts/queries.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { timestamp } from '../services.ts';
import type { AddonPrices } from '../settings.ts';
import { getInvoice, type Books } from './books.ts';
import { issueInvoice } from './documents.ts';
import { getPayer, type Payer } from './payer.ts';
import { addonPriceFor } from './prices.ts';
import { cancelPurchase } from './settle.ts';

type Charge = RowOf<'recurring_charges'>;

/** An add-on that is billed in periods of its own, from its delivery. */
export interface Chargeable {
  readonly kind: Charge['kind'];
  readonly subjectId: number;
  readonly boltId: number;
  readonly description: string;
  readonly price: keyof AddonPrices;
}

const KINDS = {
  certificate: {
    period: 'year',
    exists: sql<SqlBool>`exists (select 1 from certificates where id = subject_id)`,
    isInUse: sql<SqlBool>`exists (select 1 from domains join certificates on certificates.id = certificate_id
      where certificate_id = subject_id and auto_renew = 1)`,
  },
  acd: {
    period: 'month',
    exists: sql<SqlBool>`exists (select 1 from cdn_entries where order_id = subject_id and domain_id is not null)`,
    isInUse: sql<SqlBool>`1 = 1`,
  },
} as const;

export function periodOf({ kind }: Pick<Charge, 'kind'>): Period {
  return KINDS[kind].period;
}

/** The invoice that must be paid before this is delivered, or null. */
export function awaitedInvoice(
  kind: Charge['kind'],
  subjectColumn: string,
): RawBuilder<number | null> {
  return sql`(select prepaid_by from recurring_charges as charge join invoices on invoices.id = prepaid_by
    where charge.kind = ${kind} and charge.subject_id = ${sql.ref(subjectColumn)} and (paid_at is null or outcome = 'failed'))`;
}

export function payFirst(invoiceId: number): ApiError {
  return new ApiError(402, payFirstText(invoiceId));
}

async function updateCharge(db: Db, id: number, values: Partial<Charge>): Promise<void> {
  await db.updateTable('recurring_charges').set(values).where('id', '=', id).execute();
}

async function payerOfBolt(books: Books, boltId: number): Promise<Payer> {
  return getPayer(books, (await getBolt(books.db, boltId)).customer_id);
}

/** Its price stays as it is now. */
async function ensureCharge(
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

/** Call in the transaction of an order. True if it must wait for an invoice, which is then made. */
export async function awaitPayment(
  books: Books,
  addon: Chargeable,
  isAsked = false,
): Promise<boolean> {
  const payer = await payerOfBolt(books, addon.boltId);
  if (!payer.isBilled || !(payer.paysFirst || isAsked)) return false;
  await sweepCharges(books);
  const { id, price, currency, anchor, prepaid_by } = await ensureCharge(books, addon);
  if (price === 0 || anchor !== null) return false;
  const description = `${addon.description}, the first ${periodOf(addon)}`;
  const invoiceId =
    prepaid_by ??
    (await issueInvoice(
      books,
      { payer, currency, lines: [{ description, amount: price, taxRate: payer.taxRate }] },
      { boltId: addon.boltId, purchase: { kind: addon.kind, subjectId: addon.subjectId } },
    ));
  await updateCharge(books.db, id, { prepaid_by: invoiceId });
  return (await getInvoice(books.db, invoiceId)).paid_at === null;
}

async function billPeriod(
  books: Books,
  charge: Charge,
  anchor: string,
  from: string,
): Promise<void> {
  const { id, description, price, currency, bolt_id } = charge;
  const to = currentTerm(new Date(anchor), periodOf(charge), new Date(from)).end.toISOString();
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

/** One that is not in use rests, until it is delivered again or its Bolt is restored. */
export async function renewCharge(books: Books, id: number): Promise<void> {
  const { db } = books;
  const charges = db.selectFrom('recurring_charges').selectAll().where('id', '=', id);
  const charge = await charges.where('renews_at', '<=', timestamp(books)).executeTakeFirst();
  if (!charge?.anchor || !charge.renews_at) return;
  const { exists, isInUse } = KINDS[charge.kind];
  const bolt = await findBolt(db, charge.bolt_id);
  const isLive =
    bolt?.deleted_at === null && (await charges.where(exists).where(isInUse).executeTakeFirst());
  const isEnding = bolt?.delete_at && bolt.delete_at <= charge.renews_at;
  if (isLive && !isEnding) await billPeriod(books, charge, charge.anchor, charge.renews_at);
  else await updateCharge(db, id, { renews_at: null });
}

export async function resumeCharges(books: Books, boltId: number): Promise<void> {
  const resting = books.db
    .updateTable('recurring_charges')
    .set({ anchor: timestamp(books), renews_at: timestamp(books) })
    .where('bolt_id', '=', boltId)
    .where('anchor', 'is not', null)
    .where('renews_at', 'is', null);
  for (const { id } of await resting.returning('id').execute()) await renewCharge(books, id);
}
