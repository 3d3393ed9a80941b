// An add-on's order outlasts the invoice that it was to be paid with.
import { sql, type SqlBool } from 'kysely';
import { conflict } from '../../core/api/errors.ts';
import { NOTHING_DUE } from '../../core/rules/billing.ts';
import type { Db } from '../db/schema.ts';
import { findInvoice, getInvoice, HAS_LAPSED, type Books, type InvoiceRow } from './books.ts';
import { invoiceInAdvance } from './prepayment.ts';
import { IS_GONE, payerOfBolt, updateCharge, type Charge } from './recurring.ts';
import { cancelPurchase } from './settle.ts';

/** The undelivered add-ons whose invoice is among these, and has lapsed. */
export function replaceable(db: Db, invoiceIds: readonly number[]): Promise<Charge[]> {
  const lapsed = db
    .selectFrom('invoices')
    .select('id')
    .where('id', 'in', invoiceIds)
    .where(HAS_LAPSED);
  const liveBolts = db.selectFrom('bolts').select('id').where('deleted_at', 'is', null);
  return db
    .selectFrom('recurring_charges')
    .selectAll()
    .where('prepaid_by', 'in', lapsed)
    .where('bolt_id', 'in', liveBolts)
    .where(sql<SqlBool>`not ${IS_GONE}`)
    .execute();
}

/** Gives the new invoice, at the price of the order. */
export async function replaceLapsed(books: Books, invoiceId: number): Promise<InvoiceRow> {
  const charges = await replaceable(books.db, [invoiceId]);
  if (!charges[0]) throw conflict(NOTHING_DUE);
  const payer = await payerOfBolt(books, charges[0].bolt_id);
  return getInvoice(books.db, await invoiceInAdvance(books, charges, payer));
}

/** After a transfer, since the new owner can neither see nor pay the old one's invoices. */
export async function moveUnpaidOrders(books: Books, boltId: number): Promise<void> {
  const charges = books.db
    .selectFrom('recurring_charges')
    .selectAll()
    .where('bolt_id', '=', boltId)
    .where(sql<SqlBool>`not ${IS_GONE}`);
  const payer = await payerOfBolt(books, boltId);
  for (const charge of await charges.execute()) {
    const invoice = await findInvoice(books.db, charge.prepaid_by ?? 0);
    if (!invoice || (invoice.paid_at && invoice.outcome !== 'failed')) continue;
    await cancelPurchase(books, invoice.id, 'Its Bolt has been transferred.');
    if (payer.isBilled) await invoiceInAdvance(books, [charge], payer);
    else await updateCharge(books.db, charge.id, { prepaid_by: null });
  }
}
