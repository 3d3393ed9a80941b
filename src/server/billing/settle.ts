import { conflict } from '../../core/api/errors.ts';
import { documentNumber } from '../../core/rules/money.ts';
import type { RowOf } from '../db/schema.ts';
import { timestamp } from '../services.ts';
import { getInvoice, updateInvoice, type Books, type InvoiceRow } from './books.ts';
import { addToNote, applyCredit, reduceDue } from './credit.ts';
import { creditable, creditPart, draftFor, issueNote, OVERPAYMENT } from './documents.ts';
import { mailReceipt } from './letters.ts';

type Payment = Pick<RowOf<'payments'>, 'method' | 'reference' | 'amount'>;

/** False if it has been booked before. Money that has come is never refused: what is not due becomes credit. */
export async function bookPayment(
  books: Books,
  invoiceId: number,
  payment: Payment,
): Promise<boolean> {
  const invoice = await getInvoice(books.db, invoiceId);
  const amount = Math.min(payment.amount, invoice.amount_due);
  const excess = payment.amount - amount;
  const fresh = await books.db
    .insertInto('payments')
    .values({ ...payment, amount, excess, invoice_id: invoiceId, created_at: timestamp(books) })
    .onConflict((known) => known.doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!fresh) return false;
  if (amount > 0) await reduceDue(books, invoice, { paid: amount });
  await mailReceipt(books, invoice, payment.amount);
  if (excess > 0) {
    const description = `Paid beyond ${documentNumber('invoices', invoiceId)}`;
    const draft = draftFor(invoice, { description, amount: excess, taxRate: 0 });
    await issueNote(books, draft, { reason: OVERPAYMENT, invoiceId });
    await applyCredit(books, invoice.customer_id);
  }
  return true;
}

/** Its number stays taken. The credit that it has used is free again. */
export async function voidInvoice(books: Books, invoice: InvoiceRow): Promise<void> {
  const { db } = books;
  if (invoice.voided_at) throw conflict('The invoice is void already.');
  if (invoice.amount_paid > 0 || invoice.outcome || (await creditable(db, invoice)) < invoice.total)
    throw conflict('The invoice has been paid or credited in part. Issue a credit note instead.');
  const uses = db.deleteFrom('credit_uses').where('invoice_id', '=', invoice.id).returningAll();
  for (const { note_id, amount } of await uses.execute()) await addToNote(db, note_id, amount);
  await updateInvoice(db, invoice.id, {
    voided_at: timestamp(books),
    amount_due: 0,
    credit_used: 0,
    paid_at: null,
    remind_at: null,
    charge_at: null,
    failure: null,
  });
  await applyCredit(books, invoice.customer_id);
}

/** For a purchase that will not be delivered: what has been paid for it becomes credit. */
export async function cancelPurchase(books: Books, invoiceId: number, why: string): Promise<void> {
  const invoice = await getInvoice(books.db, invoiceId);
  const left = await creditable(books.db, invoice);
  if (invoice.voided_at) return;
  if (invoice.amount_paid === 0 && !invoice.outcome && left === invoice.total)
    return voidInvoice(books, invoice);
  if (left > 0) await creditPart(books, invoice, left, 'order_cancellation');
  await applyCredit(books, invoice.customer_id);
  await updateInvoice(books.db, invoiceId, { outcome: 'failed', failure: why, remind_at: null });
}
