import { sql, type SqlBool } from 'kysely';
import { setImmediate } from 'node:timers/promises';
import { DAY } from '../../core/rules/dates.ts';
import { timestamp, type Services } from '../services.ts';
import { chargeCard, sendRefund } from '../stripe/cards.ts';
import { closeNeedlessPage } from '../stripe/pages.ts';
import { needlessPages } from '../stripe/queries.ts';
import { renew } from '../subscriptions/lifecycle.ts';
import { getInvoice, inBooks, updateInvoice, type Books } from './books.ts';
import { mailReminder } from './letters.ts';
import { deliver } from './purchases.ts';
import { IS_GONE, isBackInUse, renewCharge, resumeCharges, sweepCharges } from './recurring.ts';
import { cancelPurchase } from './settle.ts';

/** The last reminder comes this long before the block. */
const LAST_WARNING = 2 * DAY;

/** Mails a reminder when it is due, before the block, and at the block. An offer lapses instead. */
async function remind(books: Books, id: number): Promise<void> {
  const invoice = await getInvoice(books.db, id);
  const now = timestamp(books);
  if (invoice.remind_at === null || invoice.remind_at > now) return;
  if (invoice.purchase) return cancelPurchase(books, id, 'It was not paid in time.');
  const warning = new Date(Date.parse(invoice.blocks_at) - LAST_WARNING).toISOString();
  const remind_at = [warning, invoice.blocks_at].find((time) => time > now) ?? null;
  await updateInvoice(books.db, id, { remind_at });
  await mailReminder(books, invoice);
}

interface Duty {
  readonly name: string;
  due(services: Services): Promise<{ id: number }[]>;
  /** It looks again, under the lock, whether it is still due. */
  attend(services: Services, id: number): Promise<unknown>;
}

function dueBy(table: 'invoices' | 'refunds' | 'recurring_charges', column: string): Duty['due'] {
  return (services) =>
    services.db
      .selectFrom(table)
      .select('id')
      .where(sql.ref(column), '<=', timestamp(services))
      .orderBy('id')
      .execute();
}

/** Terms go on with billing off, so that turning it on bills no past. */
const RENEWALS: readonly Duty[] = [
  {
    name: 'subscription',
    due: (services) =>
      services.db
        .selectFrom('subscriptions')
        .innerJoin('bolts', 'bolts.id', 'bolt_id')
        .select('bolts.id')
        .where('renews_at', '<=', timestamp(services))
        .where(sql<SqlBool>`(delete_at is null or delete_at > renews_at)`)
        .orderBy('renews_at')
        .execute(),
    attend: (services, id) => inBooks(services, (books) => renew(books, id)),
  },
  {
    name: 'deleted add-on',
    due: ({ db }) =>
      db.selectFrom('recurring_charges').select('id').where(IS_GONE).limit(1).execute(),
    attend: (services) => inBooks(services, sweepCharges),
  },
  {
    name: 'add-on',
    due: dueBy('recurring_charges', 'renews_at'),
    attend: (services, id) => inBooks(services, (books) => renewCharge(books, id)),
  },
  {
    name: 'resting add-ons of Bolt',
    due: (services) =>
      services.db
        .selectFrom('recurring_charges')
        .select('bolt_id as id')
        .distinct()
        .where(isBackInUse(services))
        .execute(),
    attend: (services, id) => inBooks(services, (books) => resumeCharges(books, id)),
  },
];

const COLLECTION: readonly Duty[] = [
  { name: 'card payment of invoice', due: dueBy('invoices', 'charge_at'), attend: chargeCard },
  { name: 'refund', due: dueBy('refunds', 'retry_at'), attend: sendRefund },
  {
    name: 'delivery of invoice',
    due: ({ db }) => db.selectFrom('invoices').select('id').where('outcome', '=', 'due').execute(),
    attend: deliver,
  },
  {
    name: 'reminder of invoice',
    due: dueBy('invoices', 'remind_at'),
    attend: (services, id) => inBooks(services, (books) => remind(books, id)),
  },
  {
    name: 'card page of invoice',
    due: async (services) =>
      services.settings.stripe ? needlessPages(services).select('invoices.id').execute() : [],
    attend: closeNeedlessPage,
  },
];

/** Each step is one transaction, so the run can be repeated, killed, or run twice at once. Gives their number. */
export async function runBilling(services: Services, signal?: AbortSignal): Promise<number> {
  let attended = 0;
  for (const duty of [...RENEWALS, ...(services.settings.billing ? COLLECTION : [])]) {
    for (const { id } of await duty.due(services)) {
      if (signal?.aborted) return attended;
      await duty.attend(services, id).then(
        () => attended++,
        (error: unknown) => services.log.error(`Billing failed for ${duty.name} ${id}`, error),
      );
      // SQLite never waits, so a long run would otherwise keep every request waiting.
      await setImmediate();
    }
  }
  return attended;
}
