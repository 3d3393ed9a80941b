import type Stripe from 'stripe';
import { DAY, HOUR, MINUTE } from '../../core/rules/dates.ts';
import { getInvoice, inBooks, updateInvoice, type InvoiceRow } from '../billing/books.ts';
import { mailCardFailure } from '../billing/letters.ts';
import { findPayer, updatePayer, type Payer } from '../billing/payer.ts';
import { endRefund } from '../billing/refunds.ts';
import { tryLease } from '../db/leases.ts';
import type { RowOf } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import {
  attemptsOf,
  beginAttempt,
  failAttempt,
  metadataOf,
  paymentLease,
  receive,
  receivedIn,
  updateAttempt,
  writeOff,
  type Attempt,
} from './attempts.ts';
import {
  askStripe,
  findCustomer,
  idOf,
  isRefusal,
  isTooSmall,
  noteSilence,
  openStripe,
  toStripe,
} from './client.ts';
import { closePage } from './pages.ts';

/** Stripe remembers a key for a day. After that, sending it again could charge again. */
const KEY_LIFETIME = 23 * HOUR;

const SILENCE_PAUSE = 5 * MINUTE;
const RETRY_PAUSE = 4 * DAY;
const TRIES = 4;

/** The saved card is the customer's default at Stripe, which the portal can change. */
export async function saveCard(
  services: Services,
  attempt: Attempt,
  intent: Stripe.PaymentIntent,
): Promise<void> {
  const [card, customer] = [idOf(intent.payment_method), idOf(intent.customer)];
  if (!card || !customer || attempt.card) return;
  await askStripe(services, (stripe) =>
    stripe.customers.update(customer, { invoice_settings: { default_payment_method: card } }),
  );
  const { customer_id } = await getInvoice(services.db, attempt.invoice_id);
  await updatePayer(services.db, customer_id, { stripe_card: card });
  await updateAttempt(services.db, attempt.id, { card });
}

export function declined(services: Services, attempt: Attempt, reason: string): Promise<void> {
  return inBooks(services, async (books) => {
    const { db } = books;
    const invoice = await getInvoice(db, attempt.invoice_id);
    if (!(await failAttempt(db, attempt.id))) return;
    if (invoice.amount_due === 0) return updateInvoice(db, invoice.id, { charge_at: null });
    const tries = (await attemptsOf(db, invoice.id)).filter(({ kind }) => kind === 'card').length;
    const charge_at = tries < TRIES ? timestamp(books, RETRY_PAUSE) : null;
    await updateInvoice(db, invoice.id, { failure: reason, charge_at });
    await mailCardFailure(books, invoice, reason);
  });
}

/** What became of an attempt whose answer was lost, asked for in a way that cannot charge. */
async function lookFor(
  stripe: Stripe,
  attempt: Attempt,
  customer: string,
): Promise<Stripe.PaymentIntent | undefined> {
  if (attempt.stripe_id) return stripe.paymentIntents.retrieve(attempt.stripe_id);
  for await (const intent of stripe.paymentIntents.list({ customer, limit: 100 }))
    if (intent.metadata.panel_key === attempt.key) return intent;
  return undefined;
}

async function ask(
  services: Services,
  stripe: Stripe,
  attempt: Attempt,
  invoice: InvoiceRow,
  customer: string,
): Promise<void> {
  const maySend =
    !attempt.stripe_id &&
    attempt.created_at > timestamp(services, -KEY_LIFETIME) &&
    invoice.amount_due > 0;
  const send = (): Promise<Stripe.PaymentIntent> =>
    stripe.paymentIntents.create(
      {
        amount: toStripe(attempt.amount, invoice.currency),
        currency: invoice.currency.toLowerCase(),
        customer,
        payment_method: attempt.card ?? '',
        off_session: true,
        confirm: true,
        metadata: metadataOf(attempt),
      },
      { idempotencyKey: attempt.key },
    );
  const intent = await (maySend ? send() : lookFor(stripe, attempt, customer)).catch(
    (error: unknown) => {
      if (maySend && isRefusal(error)) return error;
      throw error;
    },
  );
  if (intent instanceof Error)
    return isTooSmall(intent)
      ? writeOff(services, attempt)
      : declined(services, attempt, intent.message);
  if (!intent) return void (await failAttempt(services.db, attempt.id));
  await updateAttempt(services.db, attempt.id, { stripe_id: intent.id });
  if (intent.status === 'succeeded') await receive(services, receivedIn(intent));
  else if (intent.status !== 'processing')
    await declined(
      services,
      attempt,
      intent.last_payment_error?.message ?? 'The card needs your confirmation.',
    );
}

async function defaultCard(stripe: Stripe, customer: string): Promise<string | undefined> {
  return idOf((await findCustomer(stripe, customer))?.invoice_settings.default_payment_method);
}

async function collect(
  services: Services,
  invoice: InvoiceRow,
  payer: Payer,
  customer: string,
): Promise<void> {
  const { db } = services;
  const stripe = await openStripe(services);
  const open = (await attemptsOf(db, invoice.id)).find(({ status }) => status === 'open');
  if (open?.kind === 'card') return ask(services, stripe, open, invoice, customer);
  // The customer may be paying on that page just now.
  if (
    open &&
    (open.created_at > timestamp(services, -HOUR) || !(await closePage(services, stripe, open)))
  )
    return;
  const card = await defaultCard(stripe, customer);
  await updatePayer(db, payer.id, { stripe_card: card ?? null });
  if (card)
    return ask(
      services,
      stripe,
      await beginAttempt(services, invoice, 'card', card),
      invoice,
      customer,
    );
  const failure = 'There is no saved card.';
  await updateInvoice(db, invoice.id, { charge_at: null, failure });
  await mailCardFailure(services, invoice, failure);
}

/** An attempt is on record before Stripe hears of it, and no other begins until its outcome is known. */
export async function chargeCard(services: Services, invoiceId: number): Promise<void> {
  const { db, settings } = services;
  const lease = await tryLease(services, [paymentLease(invoiceId)]);
  if (!lease) return;
  try {
    const invoice = await getInvoice(db, invoiceId);
    if (invoice.charge_at === null || invoice.charge_at > timestamp(services)) return;
    const payer = await findPayer(services, invoice.customer_id);
    if (!settings.stripe || !payer?.stripeCustomer || invoice.amount_due === 0)
      return await updateInvoice(db, invoiceId, { charge_at: null });
    await updateInvoice(db, invoiceId, { charge_at: timestamp(services, SILENCE_PAUSE) });
    await collect(services, invoice, payer, payer.stripeCustomer).catch((error: unknown) =>
      noteSilence(services, error),
    );
  } finally {
    await lease.release();
  }
}

export function refundStatus({ status }: Stripe.Refund): RowOf<'refunds'>['status'] {
  if (status === 'succeeded') return status;
  return status === 'failed' || status === 'canceled' ? 'failed' : 'pending';
}

export async function sendRefund(services: Services, id: number): Promise<void> {
  const { db } = services;
  const refund = await db
    .updateTable('refunds')
    .set({ retry_at: timestamp(services, SILENCE_PAUSE) })
    .where('id', '=', id)
    .where('retry_at', '<=', timestamp(services))
    .returningAll()
    .executeTakeFirst();
  if (!refund || !services.settings.stripe) return;
  const { currency } = await getInvoice(db, refund.invoice_id);
  const payments = db
    .selectFrom('payments')
    .select('reference')
    .where('id', '=', refund.payment_id);
  const { reference: payment_intent } = await payments.executeTakeFirstOrThrow();
  const stripe = await openStripe(services);
  try {
    const { data } = await stripe.refunds.list({ payment_intent, limit: 100 });
    const made =
      data.find(({ metadata }) => metadata?.panel_key === refund.key) ??
      (await stripe.refunds.create(
        { payment_intent, amount: toStripe(refund.amount, currency), metadata: metadataOf(refund) },
        { idempotencyKey: refund.key },
      ));
    await inBooks(services, (books) => endRefund(books, id, refundStatus(made), made.id));
  } catch (error) {
    if (isRefusal(error)) await inBooks(services, (books) => endRefund(books, id, 'failed'));
    else noteSilence(services, error);
  }
}
