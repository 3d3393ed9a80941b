import { randomUUID } from 'node:crypto';
import type Stripe from 'stripe';
import { getInvoice, inBooks, type InvoiceRow } from '../billing/books.ts';
import { applyCredit } from '../billing/credit.ts';
import { creditPart } from '../billing/documents.ts';
import { bookPayment } from '../billing/settle.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import { fromStripe } from './client.ts';

export type Attempt = RowOf<'payment_attempts'>;

/** Held while Stripe is asked for an invoice's money, so that a page and the saved card never both take it. */
export function paymentLease(invoiceId: number): string {
  return `payment of invoice ${invoiceId}`;
}

export function attemptsOf(db: Db, invoiceId: number): Promise<Attempt[]> {
  return db
    .selectFrom('payment_attempts')
    .selectAll()
    .where('invoice_id', '=', invoiceId)
    .orderBy('id')
    .execute();
}

export function beginAttempt(
  services: Services,
  invoice: InvoiceRow,
  kind: Attempt['kind'],
  card?: string,
): Promise<Attempt> {
  return services.db
    .insertInto('payment_attempts')
    .values({
      key: randomUUID(),
      invoice_id: invoice.id,
      amount: invoice.amount_due,
      kind,
      card,
      status: 'open',
      created_at: timestamp(services),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
}

export async function updateAttempt(db: Db, id: number, values: Partial<Attempt>): Promise<void> {
  await db.updateTable('payment_attempts').set(values).where('id', '=', id).execute();
}

/** False if it had ended already, so that a late failure changes nothing. */
export async function failAttempt(db: Db, id: number): Promise<boolean> {
  const open = db
    .updateTable('payment_attempts')
    .set({ status: 'failed' })
    .where('id', '=', id)
    .where('status', '=', 'open');
  return (await open.returning('id').executeTakeFirst()) !== undefined;
}

/** For an amount below Stripe's minimum, which would otherwise block a customer who has no way to pay it. */
export function writeOff(services: Services, attempt: Attempt): Promise<void> {
  return inBooks(services, async (books) => {
    const invoice = await getInvoice(books.db, attempt.invoice_id);
    if (!(await failAttempt(books.db, attempt.id)) || invoice.amount_due === 0) return;
    await creditPart(books, invoice, Math.min(attempt.amount, invoice.amount_due), 'write_off');
    await applyCredit(books, invoice.customer_id);
  });
}

/** What Stripe gives back with each event about it. */
export function metadataOf({
  key,
  invoice_id,
}: Pick<Attempt, 'key' | 'invoice_id'>): Record<string, string> {
  return { panel_key: key, panel_invoice: `${invoice_id}` };
}

export function findAttempt(
  db: Db,
  metadata: Stripe.Metadata | null,
): Promise<Attempt | undefined> {
  const attempts = db.selectFrom('payment_attempts').selectAll();
  return attempts.where('key', '=', metadata?.panel_key ?? '').executeTakeFirst();
}

export interface Received {
  readonly metadata: Stripe.Metadata | null;
  /** The payment intent's id. */
  readonly reference: string;
  readonly amount: number;
  readonly currency: string;
}

/** Books it only if it is what was asked for, and only once. Says what became of it. */
export function receive(
  services: Services,
  { metadata, reference, ...paid }: Received,
): Promise<string> {
  return inBooks(services, async (books) => {
    const attempt = await findAttempt(books.db, metadata);
    if (!attempt) return 'It is no payment of ours.';
    const { id, currency } = await getInvoice(books.db, attempt.invoice_id);
    const isRight =
      metadata?.panel_invoice === `${id}` &&
      paid.currency.toUpperCase() === currency &&
      fromStripe(paid.amount, currency) === attempt.amount;
    if (!isRight) {
      services.log.info(
        `Stripe's payment ${reference} does not match invoice ${id}, and was not booked`,
      );
      return 'Its invoice, amount or currency is not what was asked for.';
    }
    await updateAttempt(books.db, attempt.id, { status: 'succeeded' });
    const isNew =
      attempt.status !== 'succeeded' &&
      (await bookPayment(books, id, { method: 'card', reference, amount: attempt.amount }));
    return isNew ? 'Booked.' : 'It was booked before.';
  });
}

export function receivedIn({
  id,
  metadata,
  amount_received,
  currency,
}: Stripe.PaymentIntent): Received {
  return { reference: id, metadata, amount: amount_received, currency };
}
