import { sql } from 'kysely';
import { getInvoice, HAS_LAPSED, type Books } from './books.ts';
import { invoiceInAdvance } from './prepayment.ts';
import { ensureCharge, payerOfBolt, type Charge, type Chargeable } from './recurring.ts';
import { cancelPurchase } from './settle.ts';

// Several add-ons that are ordered together, as from a cart, share one invoice.

type Subject = Pick<Chargeable, 'kind' | 'subjectId'>;

async function invoicesOf({ db }: Books, subjects: readonly Subject[]): Promise<number[]> {
  const rows = await db
    .selectFrom('recurring_charges')
    .select('prepaid_by')
    .where(({ or, and }) =>
      or(subjects.map(({ kind, subjectId }) => and({ kind, subject_id: subjectId }))),
    )
    .execute();
  return [...new Set(rows.flatMap(({ prepaid_by }) => prepaid_by ?? []))];
}

/** The whole of each order goes, since an invoice is never edited. What has been paid becomes credit. */
export async function withdrawOrders(books: Books, subjects: readonly Subject[]): Promise<void> {
  for (const invoiceId of await invoicesOf(books, subjects)) {
    await books.db.deleteFrom('recurring_charges').where('prepaid_by', '=', invoiceId).execute();
    await cancelPurchase(books, invoiceId, 'The order was withdrawn.');
  }
}

/** Whether an open invoice of these is for anything else too, or has lapsed, or leaves one of them out. */
async function differsFromEarlier(
  books: Books,
  addons: readonly Chargeable[],
  due: readonly Charge[],
): Promise<boolean> {
  const earlier = await books.db
    .selectFrom('recurring_charges')
    .innerJoin('invoices', 'invoices.id', 'prepaid_by')
    .select([
      'recurring_charges.id',
      sql<number>`case when ${HAS_LAPSED} then 1 else 0 end`.as('lapsed'),
    ])
    .where('prepaid_by', 'in', [0, ...(await invoicesOf(books, addons))])
    .execute();
  return (
    earlier.length !== due.length ||
    earlier.some(({ id, lapsed }) => lapsed || !due.some((charge) => charge.id === id))
  );
}

async function chargesToPay(books: Books, addons: readonly Chargeable[]): Promise<Charge[]> {
  const charges: Charge[] = [];
  for (const addon of addons) charges.push(await ensureCharge(books, addon));
  return charges.filter(({ price, anchor }) => price > 0 && anchor === null);
}

/** `awaitPayment` for a cart. Gives those that must wait. The same cart again keeps its invoice. */
export async function awaitJointPayment(
  books: Books,
  addons: readonly Chargeable[],
  isAsked: boolean,
): Promise<Chargeable[]> {
  if (!addons[0]) return [];
  const payer = await payerOfBolt(books, addons[0].boltId);
  const paysFirst = payer.isBilled && (payer.paysFirst || isAsked);
  const toPay = async (): Promise<Charge[]> => (paysFirst ? chargesToPay(books, addons) : []);

  if (await differsFromEarlier(books, addons, await toPay())) {
    await withdrawOrders(books, addons);
    const due = await toPay();
    for (const currency of new Set(due.map((charge) => charge.currency)))
      await invoiceInAdvance(
        books,
        due.filter((charge) => charge.currency === currency),
        payer,
      );
  }

  const waiting: number[] = [];
  for (const { subject_id, prepaid_by } of await toPay())
    if ((await getInvoice(books.db, prepaid_by ?? 0)).paid_at === null) waiting.push(subject_id);
  return addons.filter(({ subjectId }) => waiting.includes(subjectId));
}
