import { randomUUID } from 'node:crypto';
import { conflict, invalid } from '../../core/api/errors.ts';
import { formatPrice } from '../../core/rules/units.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { timestamp } from '../services.ts';
import { getInvoice, totalOf, updateInvoice, type Books, type InvoiceRow } from './books.ts';
import { addToNote, applyCredit } from './credit.ts';
import { creditable, creditPart } from './documents.ts';
import { refuseUnpayable } from './prices.ts';

type RefundRow = RowOf<'refunds'>;
type PaymentRow = RowOf<'payments'>;
type Taken = { id: number; amount: number }[];

/** Each payment of the invoice, with what has not been refunded of it as its amount. */
async function refundablePayments(db: Db, invoiceId: number): Promise<PaymentRow[]> {
  const payments = await db
    .selectFrom('payments')
    .selectAll()
    .where('invoice_id', '=', invoiceId)
    .orderBy('id', 'desc')
    .execute();
  const refunds = await db
    .selectFrom('refunds')
    .selectAll()
    .where('invoice_id', '=', invoiceId)
    .where('status', '!=', 'failed')
    .execute();
  return payments.map((payment) => ({
    ...payment,
    amount:
      payment.amount +
      payment.excess -
      totalOf(refunds.filter(({ payment_id }) => payment_id === payment.id)),
  }));
}

function unusedNotes(db: Db, invoiceId: number): Promise<Taken> {
  const notes = db.selectFrom('credit_notes').select(['id', 'available as amount']);
  return notes
    .where('invoice_id', '=', invoiceId)
    .where('available', '>', 0)
    .orderBy('id')
    .execute();
}

/** Credit that has been used on other invoices has been given back once already. */
async function refundable(db: Db, invoice: InvoiceRow): Promise<number> {
  const unspent = totalOf(await unusedNotes(db, invoice.id)) + (await creditable(db, invoice));
  return Math.min(totalOf(await refundablePayments(db, invoice.id)), unspent);
}

/** A refund pays credit out: the invoice's unused notes first, and a new one for the rest. */
export async function bookRefund(
  books: Books,
  payment: PaymentRow,
  amount: number,
  state: Pick<RefundRow, 'status'> & Partial<RefundRow>,
): Promise<void> {
  const { db } = books;
  const invoice = await getInvoice(db, payment.invoice_id);
  const notes = await unusedNotes(db, invoice.id);
  const lacking = amount - totalOf(notes);
  if (lacking > 0)
    notes.push({ id: (await creditPart(books, invoice, lacking, 'refund')).id, amount: lacking });
  const taken: Taken = [];
  for (const note of notes) {
    const part = Math.min(note.amount, amount - totalOf(taken));
    await addToNote(db, note.id, -part);
    taken.push({ id: note.id, amount: part });
  }
  await db
    .insertInto('refunds')
    .values({
      key: randomUUID(),
      invoice_id: invoice.id,
      payment_id: payment.id,
      amount,
      taken_from: JSON.stringify(taken),
      created_at: timestamp(books),
      ...state,
    })
    .execute();
}

export async function orderRefund(books: Books, invoiceId: number, wanted?: number): Promise<void> {
  const invoice = await getInvoice(books.db, invoiceId);
  const { currency } = invoice;
  if (invoice.amount_due > 0)
    throw conflict('The invoice is not paid in full. Issue a credit note instead.');
  const most = await refundable(books.db, invoice);
  if (most === 0) throw conflict('Nothing of this invoice can be refunded.');
  let left = wanted ?? most;
  refuseUnpayable('amount', left, currency);
  if (left > most)
    throw invalid({
      amount: `${formatPrice(left, currency)} is more than the ${formatPrice(most, currency)} that can be refunded.`,
    });
  if (invoice.outcome === 'due')
    throw conflict('What it buys is being delivered. Try again in a moment.');
  for (const payment of await refundablePayments(books.db, invoiceId)) {
    const amount = Math.min(left, payment.amount);
    left -= amount;
    const state =
      payment.method === 'card'
        ? ({ status: 'pending', retry_at: timestamp(books) } as const)
        : ({ status: 'succeeded' } as const);
    if (amount > 0) await bookRefund(books, payment, amount, state);
  }
}

/** A refund can fail after it has succeeded, and never the other way. What fails is credit again. */
export async function endRefund(
  books: Books,
  id: number,
  status: RefundRow['status'],
  stripe_id?: string,
): Promise<void> {
  const { db } = books;
  const refund = await db
    .selectFrom('refunds')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  if (refund.status === 'failed' || (refund.status === 'succeeded' && status === 'pending')) return;
  await db
    .updateTable('refunds')
    .set({ status, stripe_id, retry_at: null })
    .where('id', '=', id)
    .execute();
  if (status !== 'failed') return;
  for (const note of JSON.parse(refund.taken_from) as Taken)
    await addToNote(db, note.id, note.amount);
  await updateInvoice(db, refund.invoice_id, {
    failure: 'A refund failed, and its amount has become credit.',
  });
  await applyCredit(books, (await getInvoice(db, refund.invoice_id)).customer_id);
}
