import { sql, type RawBuilder } from 'kysely';
import { ApiError } from '../../core/api/errors.ts';
import { awaitedPayment, type AwaitedCheckout } from '../../core/rules/billing.ts';
import { getInvoice, HAS_LAPSED, type Books } from './books.ts';
import { issueInvoice } from './documents.ts';
import type { Payer } from './payer.ts';
import {
  ensureCharge,
  payerOfBolt,
  periodOf,
  sweepCharges,
  updateCharge,
  type Charge,
  type Chargeable,
} from './recurring.ts';

/** The invoice that must be paid before this is delivered, or null. */
export function awaitedInvoice(
  kind: Charge['kind'],
  subjectColumn: string,
): RawBuilder<number | null> {
  return sql`(select prepaid_by from recurring_charges as charge join invoices on invoices.id = prepaid_by
    where charge.kind = ${kind} and charge.subject_id = ${sql.ref(subjectColumn)} and (paid_at is null or outcome = 'failed'))`;
}

/** Whether that invoice can no longer be paid. `checkoutOf` reads the two. */
export function lapsedInvoice(
  kind: Charge['kind'],
  subjectColumn: string,
): RawBuilder<number | null> {
  return sql`(select id from invoices
    where id = ${awaitedInvoice(kind, subjectColumn)} and ${HAS_LAPSED})`;
}

export interface Awaiting {
  readonly awaited_invoice: number | null;
  readonly lapsed_invoice: number | null;
}

export function checkoutOf({ awaited_invoice, lapsed_invoice }: Awaiting): AwaitedCheckout {
  return { checkoutId: awaited_invoice, checkoutLapsed: lapsed_invoice !== null };
}

export function refuseUntilPaid(order: Awaiting): void {
  const reason = awaitedPayment(checkoutOf(order));
  if (reason) throw new ApiError(402, reason);
}

/** Call in the transaction of an order. True if it must wait for an invoice, which is then made. */
export async function awaitPayment(
  books: Books,
  addon: Chargeable,
  isAsked = false,
): Promise<boolean> {
  const payer = await payerOfBolt(books, addon.boltId);
  if (!payer.isBilled || !(payer.paysFirst || isAsked)) return false;
  await sweepCharges(books);
  const charge = await ensureCharge(books, addon);
  if (charge.price === 0 || charge.anchor !== null) return false;
  const invoiceId = charge.prepaid_by ?? (await invoiceInAdvance(books, [charge], payer));
  return (await getInvoice(books.db, invoiceId)).paid_at === null;
}

/** The charges are of one kind, Bolt and currency. */
export async function invoiceInAdvance(
  books: Books,
  charges: readonly Charge[],
  payer: Payer,
): Promise<number> {
  const [{ kind, currency, bolt_id, subject_id }] = charges as [Charge];
  const lines = charges.map((charge) => ({
    description: `${charge.description}, the first ${periodOf(charge)}`,
    amount: charge.price,
    taxRate: payer.taxRate,
  }));
  const invoiceId = await issueInvoice(
    books,
    { payer, currency, lines },
    { boltId: bolt_id, purchase: { kind, subjectId: subject_id } },
  );
  for (const { id } of charges) await updateCharge(books.db, id, { prepaid_by: invoiceId });
  return invoiceId;
}
