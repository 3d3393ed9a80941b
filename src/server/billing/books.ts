import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { notFound } from '../../core/api/errors.ts';
import type { InvoiceLine } from '../../core/api/invoices.ts';
import type { Place } from '../access/scope.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';

export type InvoiceRow = RowOf<'invoices'>;
export type NoteRow = RowOf<'credit_notes'>;
export type DocumentKind = RowOf<'document_numbers'>['kind'];

/** Services whose `db` is a transaction that holds the books. */
export type Books = Services & { readonly holdsBooks: true };

async function count(db: Db, kind: DocumentKind, step: number): Promise<number> {
  const { last } = await db
    .insertInto('document_numbers')
    .values({ kind, last: step })
    .onConflict((known) =>
      known.column('kind').doUpdateSet({ last: sql`document_numbers.last + ${step}` }),
    )
    .returning('last')
    .executeTakeFirstOrThrow();
  return last;
}

/** For a transaction that is open already. Gapless numbers allow one writer anyway, so one lock guards all money. */
export async function holdBooks(services: Services, trx: Db): Promise<Books> {
  await count(trx, 'invoices', 0);
  return { ...services, db: trx, holdsBooks: true };
}

/** All of `work` is booked or none of it, and nobody else books meanwhile. */
export function inBooks<T>(services: Services, work: (books: Books) => Promise<T>): Promise<T> {
  return services.db.transaction().execute(async (trx) => work(await holdBooks(services, trx)));
}

/** A number is used up only if its document is committed. */
export function nextNumber({ db }: Books, kind: DocumentKind): Promise<number> {
  return count(db, kind, 1);
}

export function findInvoice(db: Db, id: number): Promise<InvoiceRow | undefined> {
  return db.selectFrom('invoices').selectAll().where('id', '=', id).executeTakeFirst();
}

export async function getInvoice(db: Db, id: number): Promise<InvoiceRow> {
  const invoice = await findInvoice(db, id);
  if (!invoice) throw notFound('Invoice');
  return invoice;
}

/** What was issued is never among these. */
type Progress = Omit<
  Partial<InvoiceRow>,
  Exclude<keyof NoteRow, 'type' | 'reason_code' | 'invoice_id' | 'available'> | 'due_at'
>;

export async function updateInvoice(db: Db, id: number, values: Progress): Promise<void> {
  await db.updateTable('invoices').set(values).where('id', '=', id).execute();
}

export function invoicePlace({ customer_id, bolt_id }: InvoiceRow): Place {
  return { customerId: customer_id, boltId: bolt_id ?? 0 };
}

export function linesOf({ lines }: { lines: string }): InvoiceLine[] {
  return JSON.parse(lines) as InvoiceLine[];
}

/** Unpaid, and not a purchase that is still only an offer. */
export const IS_OWED = sql<SqlBool>`(invoices.amount_due > 0 and invoices.purchase is null)`;

/** A purchase that can no longer be paid, and was not delivered. */
export const HAS_LAPSED = sql<SqlBool>`(invoices.voided_at is not null or invoices.outcome = 'failed')`;

/** How many invoices block the customer in this column. */
export function blockingInvoices(services: Services, customerColumn: string): RawBuilder<unknown> {
  if (!services.settings.billing) return sql`0`;
  return sql`(select count(*) from invoices where invoices.customer_id = ${sql.ref(customerColumn)}
    and ${IS_OWED} and invoices.blocks_at <= ${timestamp(services)})`;
}

export async function isBlocked(services: Services, customerId: number): Promise<boolean> {
  const customer = await services.db
    .selectFrom('customers')
    .select(blockingInvoices(services, 'customers.id').as('unpaid'))
    .where('id', '=', customerId)
    .executeTakeFirst();
  return Number(customer?.unpaid) > 0;
}

export function totalOf(rows: readonly { amount: number }[]): number {
  return rows.reduce((sum, { amount }) => sum + amount, 0);
}
