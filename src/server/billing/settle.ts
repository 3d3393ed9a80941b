import { sql } from 'kysely';
import { conflict } from '../../core/api/errors.ts';
import { documentNumber } from '../../core/rules/money.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { timestamp } from '../services.ts';
import { getInvoice, updateInvoice, type Books, type InvoiceRow } from './books.ts';
import { creditable, creditPart, draftFor, issueNote, OVERPAYMENT } from './documents.ts';
import { mailReceipt } from './letters.ts';

/** Books what credit or a payment covers of an invoice. */
export async function reduceDue(
  books: Books,
  invoice: InvoiceRow,
  { credit = 0, paid = 0 }: { credit?: number; paid?: number },
): Promise<void> {
  const amount_due = invoice.amount_due - credit - paid;
  const settled = { paid_at: timestamp(books), remind_at: null, charge_at: null, failure: null };
  await updateInvoice(books.db, invoice.id, {
    amount_due,
    credit_used: invoice.credit_used + credit,
    amount_paid: invoice.amount_paid + paid,
    ...(amount_due === 0 && { ...settled, outcome: invoice.purchase ? 'due' : null }),
  });
}

export async function addToNote(db: Db, id: number, amount: number): Promise<void> {
  const note = db.updateTable('credit_notes').where('id', '=', id);
  await note.set({ available: sql`available + ${amount}` }).execute();
}

/** Uses the customer's credit on open invoices: a note's own first, then debts before offers, the oldest first. */
export async function applyCredit(books: Books, customerId: number): Promise<void> {
  const { db } = books;
  const notes = db.selectFrom('credit_notes').selectAll().where('customer_id', '=', customerId);
  for (const note of await notes.where('available', '>', 0).orderBy('id').execute()) {
    const open = await db
      .selectFrom('invoices')
      .selectAll()
      .where('customer_id', '=', customerId)
      .where('currency', '=', note.currency)
      .where('amount_due', '>', 0)
      .orderBy(sql`id = ${note.invoice_id ?? 0}`, 'desc')
      .orderBy(sql`purchase is not null`)
      .orderBy('id')
      .execute();
    let left = note.available;
    for (const invoice of open) {
      const amount = Math.min(left, invoice.amount_due);
      if (amount === 0) break;
      left -= amount;
      const use = {
        note_id: note.id,
        invoice_id: invoice.id,
        amount,
        created_at: timestamp(books),
      };
      await db.insertInto('credit_uses').values(use).execute();
      await addToNote(db, note.id, -amount);
      await reduceDue(books, invoice, { credit: amount });
    }
  }
}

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
