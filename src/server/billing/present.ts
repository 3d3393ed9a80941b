import type { BillingAccount, Checkout, CreditNote, Invoice } from '../../core/api/invoices.ts';
import { documentNumber } from '../../core/rules/money.ts';
import { permissionsAt } from '../access/scope.ts';
import type { RowOf } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import {
  getInvoice,
  invoicePlace,
  IS_OWED,
  linesOf,
  totalOf,
  type DocumentKind,
  type InvoiceRow,
  type NoteRow,
} from './books.ts';
import { getPayer } from './payer.ts';
import { ordersBolt } from './purchases.ts';
import { replaceable } from './waiting-orders.ts';

function statusOf(
  services: Services,
  invoice: InvoiceRow,
  refunds: RowOf<'refunds'>[],
): Invoice['status'] {
  const now = timestamp(services);
  if (invoice.voided_at) return 'voided';
  if (invoice.amount_due === 0) {
    if (refunds.some(({ status }) => status === 'pending')) return 'refund_due';
    return refunds.some(({ status }) => status === 'succeeded') ? 'refunded' : 'paid';
  }
  if (invoice.purchase) return 'pending';
  if (invoice.blocks_at <= now) return 'not_paid';
  return invoice.due_at <= now || invoice.failure ? 'payment_due' : 'posted';
}

function presentDocument(
  kind: DocumentKind,
  row: InvoiceRow | NoteRow,
): Omit<CreditNote, 'type' | 'date' | 'reasonCode' | 'invoiceId' | 'availableAmount'> {
  const { id, currency, subtotal, tax, total } = row;
  return {
    ...{ id, currency, subtotal, tax, total },
    number: documentNumber(kind, id),
    customerId: row.customer_id,
    customerName: row.buyer.split('\n')[0] ?? '',
    lines: linesOf(row),
  };
}

export async function presentInvoices(
  call: Call<'caller'>,
  rows: InvoiceRow[],
): Promise<Invoice[]> {
  const ids = [0, ...rows.map(({ id }) => id)];
  const uses = await call.db
    .selectFrom('credit_uses')
    .selectAll()
    .where('invoice_id', 'in', ids)
    .execute();
  const allRefunds = await call.db
    .selectFrom('refunds')
    .selectAll()
    .where('invoice_id', 'in', ids)
    .execute();
  const lapsed = await replaceable(call.db, ids);
  return rows.map((row) => {
    const refunds = allRefunds.filter(({ invoice_id }) => invoice_id === row.id);
    return {
      ...presentDocument('invoices', row),
      status: statusOf(call, row, refunds),
      subscriptionId: row.subscription_id === null ? null : `${row.subscription_id}`,
      invoiceDate: row.created_at,
      dueDate: row.due_at,
      blocksAt: row.amount_due > 0 && !row.purchase ? row.blocks_at : null,
      creditUsed: row.credit_used,
      appliedCredits: uses
        .filter(({ invoice_id }) => invoice_id === row.id)
        .map(({ note_id, amount }) => ({ creditNoteId: note_id, amount })),
      amountPaid: row.amount_paid,
      amountRefunded: totalOf(refunds.filter(({ status }) => status === 'succeeded')),
      amountDue: row.amount_due,
      failure: row.failure,
      ordersBolt: ordersBolt(row),
      orderWaits: lapsed.some(({ prepaid_by }) => prepaid_by === row.id),
      permissions: permissionsAt(call.caller, invoicePlace(row)),
    };
  });
}

export async function showInvoice(call: Call<'caller'>, id: number): Promise<Invoice> {
  return (await presentInvoices(call, [await getInvoice(call.db, id)]))[0] as Invoice;
}

export function presentNote(row: NoteRow): CreditNote {
  return {
    ...presentDocument('credit_notes', row),
    type: row.type,
    date: row.created_at,
    reasonCode: row.reason_code,
    invoiceId: row.invoice_id,
    availableAmount: row.available,
  };
}

function checkoutStatus({ voided_at, outcome, amount_due }: InvoiceRow): Checkout['status'] {
  if (voided_at) return 'canceled';
  if (outcome === 'failed') return 'failed';
  if (amount_due > 0) return 'open';
  return outcome === 'due' ? 'paid' : 'complete';
}

export async function showCheckout(
  { db, settings }: Services,
  id: number,
  url?: string,
): Promise<Checkout> {
  const invoice = await getInvoice(db, id);
  return {
    id,
    number: documentNumber('invoices', id),
    description: linesOf(invoice)[0]?.description ?? '',
    status: checkoutStatus(invoice),
    amountDue: invoice.amount_due,
    currency: invoice.currency,
    takesCard: settings.stripe !== undefined,
    url: url ?? null,
    bankDetails: settings.bankDetails ?? null,
    failure: invoice.failure,
    orderWaits: (await replaceable(db, [id])).length > 0,
    boltId: invoice.bolt_id,
  };
}

export async function showBillingAccount(services: Services, id: number): Promise<BillingAccount> {
  const { db, settings } = services;
  const payer = await getPayer(services, id);
  const byCurrency = (rows: { currency: string; amount: number }[]): Record<string, number> =>
    Object.fromEntries(
      rows.map(({ currency }) => [
        currency,
        totalOf(rows.filter((row) => row.currency === currency)),
      ]),
    );
  const invoices = db
    .selectFrom('invoices')
    .select(['currency', 'amount_due as amount'])
    .where(IS_OWED);
  const notes = db
    .selectFrom('credit_notes')
    .select(['currency', 'available as amount'])
    .where('available', '>', 0);
  return {
    id,
    currency: payer.currency,
    use_checkout: payer.paysFirst,
    hasCard: payer.card !== null,
    hasPortal: settings.stripe !== undefined && payer.stripeCustomer !== null,
    due: byCurrency(await invoices.where('customer_id', '=', id).execute()),
    credit: byCurrency(await notes.where('customer_id', '=', id).execute()),
  };
}
