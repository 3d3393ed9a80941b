import type { InvoiceLine } from '../../core/api/invoices.ts';
import { DAY } from '../../core/rules/dates.ts';
import { documentNumber, share } from '../../core/rules/money.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { Db } from '../db/schema.ts';
import { timestamp } from '../services.ts';
import {
  findInvoice,
  getInvoice,
  linesOf,
  nextNumber,
  totalOf,
  type Books,
  type DocumentKind,
  type InvoiceRow,
  type NoteRow,
} from './books.ts';
import { applyCredit } from './credit.ts';
import { mailInvoice, mailNote } from './letters.ts';
import type { Payer } from './payer.ts';
import type { Purchase } from './purchases.ts';

export interface Draft {
  readonly payer: Pick<Payer, 'id' | 'address' | 'email'>;
  readonly currency: string;
  readonly lines: readonly InvoiceLine[];
}

type Totals = Pick<InvoiceRow, 'subtotal' | 'tax' | 'total'>;

/** Rates are exact to a thousandth of a percent. */
const WHOLE = 100_000;

/** Tax is rounded once for each rate. */
function taxesOf(
  lines: readonly InvoiceLine[],
  currency: string,
): { rate: number; amount: number }[] {
  return [...new Set(lines.map(({ taxRate }) => taxRate))].map((rate) => {
    const net = totalOf(lines.filter(({ taxRate }) => taxRate === rate));
    return { rate, amount: share(net, Math.round(rate * 1000), WHOLE, currency) };
  });
}

export function totalsOf(lines: readonly InvoiceLine[], currency: string): Totals {
  const [subtotal, tax] = [totalOf(lines), totalOf(taxesOf(lines, currency))];
  return { subtotal, tax, total: subtotal + tax };
}

async function columnsOf(
  books: Books,
  kind: DocumentKind,
  { payer, currency, lines }: Draft,
): Promise<Omit<NoteRow, 'type' | 'reason_code' | 'invoice_id' | 'available'>> {
  const { sellerAddress, brandName } = books.settings;
  const id = await nextNumber(books, kind);
  const words = [documentNumber(kind, id), payer.address.split('\n')[0], payer.email];
  return {
    id,
    currency,
    ...totalsOf(lines, currency),
    created_at: timestamp(books),
    customer_id: payer.id,
    lines: JSON.stringify(lines),
    buyer: payer.address,
    seller: sellerAddress ?? brandName,
    search_key: nameKey([...words, ...lines.map(({ description }) => description)].join(' ')),
  };
}

interface InvoiceOptions {
  readonly boltId?: number;
  readonly isOfSubscription?: boolean;
  /** It is then an offer: nothing is owed, and this is delivered once it is paid. */
  readonly purchase?: Purchase;
}

export async function issueInvoice(
  books: Books,
  draft: Draft & { readonly payer: Payer },
  { boltId, isOfSubscription, purchase }: InvoiceOptions,
): Promise<number> {
  const { db, settings } = books;
  const columns = await columnsOf(books, 'invoices', draft);
  const due_at = timestamp(books, settings.paymentDays * DAY);
  await db
    .insertInto('invoices')
    .values({
      ...columns,
      bolt_id: boltId,
      subscription_id: isOfSubscription ? boltId : null,
      purchase: purchase && JSON.stringify(purchase),
      due_at,
      blocks_at: timestamp(books, (settings.paymentDays + settings.graceDays) * DAY),
      amount_due: columns.total,
      credit_used: 0,
      amount_paid: 0,
      returned: 0,

      remind_at: due_at,
      charge_at: !purchase && draft.payer.card ? columns.created_at : null,
    })
    .execute();
  await applyCredit(books, draft.payer.id);
  await mailInvoice(books, await getInvoice(db, columns.id));
  return columns.id;
}

interface NoteOptions {
  readonly reason: string;
  readonly invoiceId?: number;
  /** Where the total with tax is given, so that rounding cannot move it. */
  readonly total?: number;
}

/** The caller then applies the credit, or pays it out. */
export async function issueNote(
  books: Books,
  draft: Draft,
  { reason, invoiceId, total }: NoteOptions,
): Promise<NoteRow> {
  const columns = await columnsOf(books, 'credit_notes', draft);
  const invoice = await findInvoice(books.db, invoiceId ?? 0);
  const whole = total ?? columns.total;
  const note = await books.db
    .insertInto('credit_notes')
    .values({
      ...columns,
      total: whole,
      tax: whole - columns.subtotal,
      available: whole,
      type: invoice?.amount_due === 0 ? 'refundable' : 'adjustment',
      reason_code: reason,
      invoice_id: invoiceId,
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  await mailNote(books, note);
  return note;
}

export const OVERPAYMENT = 'overpayment';

export const UNUSED_TIME = {
  change: 'subscription_change',
  end: 'subscription_cancellation',
} as const;

/** What has been voided or credited of an invoice. Unused time is counted apart, as `returned`. */
async function forgiven(db: Db, invoice: InvoiceRow): Promise<number> {
  const notes = await db
    .selectFrom('credit_notes')
    .select('total as amount')
    .where('invoice_id', '=', invoice.id)
    .where('reason_code', 'not in', [OVERPAYMENT, ...Object.values(UNUSED_TIME)])
    .execute();
  return invoice.voided_at ? invoice.total : totalOf(notes);
}

/** Its total, before the unused time of earlier invoices was taken off. */
function worthOf(invoice: InvoiceRow): number {
  const charges = linesOf(invoice).filter(({ amount }) => amount > 0);
  return totalsOf(charges, invoice.currency).total;
}

/** What credit notes can still give back of an invoice. */
export async function creditable(db: Db, invoice: InvoiceRow): Promise<number> {
  const most = Math.min(invoice.total, worthOf(invoice) - invoice.returned);
  return Math.max(0, most - (await forgiven(db, invoice)));
}

/** The part of one of its charges that has not been forgiven. */
export async function standingPart(db: Db, invoice: InvoiceRow, charge: number): Promise<number> {
  const worth = worthOf(invoice);
  const left = Math.max(0, worth - (await forgiven(db, invoice)));
  return share(charge, left, worth, invoice.currency);
}

export function draftFor(invoice: InvoiceRow, line: InvoiceLine): Draft {
  const payer = { id: invoice.customer_id, address: invoice.buyer, email: '' };
  return { payer, currency: invoice.currency, lines: [line] };
}

/** A note for so much of an invoice, tax included. */
export function creditPart(
  books: Books,
  invoice: InvoiceRow,
  total: number,
  reason: string,
): Promise<NoteRow> {
  const line = {
    description: `Credit for ${documentNumber('invoices', invoice.id)}`,
    amount: share(total, Math.max(0, invoice.subtotal), invoice.total, invoice.currency),
    taxRate: linesOf(invoice)[0]?.taxRate ?? 0,
  };
  return issueNote(books, draftFor(invoice, line), { reason, invoiceId: invoice.id, total });
}
