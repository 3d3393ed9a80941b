import { sql } from 'kysely';
import type { Db } from '../db/schema.ts';
import { timestamp } from '../services.ts';
import { updateInvoice, type Books, type InvoiceRow } from './books.ts';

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
