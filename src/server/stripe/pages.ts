import type Stripe from 'stripe';
import { conflict } from '../../core/api/errors.ts';
import { NOTHING_DUE } from '../../core/rules/billing.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { documentNumber } from '../../core/rules/money.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { getInvoice, type InvoiceRow } from '../billing/books.ts';
import { getPayer, type Payer } from '../billing/payer.ts';
import { tryLease, withLease } from '../db/leases.ts';
import { linkTo } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import {
  attemptsOf,
  beginAttempt,
  failAttempt,
  metadataOf,
  paymentLease,
  updateAttempt,
  writeOff,
  type Attempt,
} from './attempts.ts';
import {
  askStripe,
  findCustomer,
  isRefusal,
  isTooSmall,
  noteSilence,
  openStripe,
  toStripe,
} from './client.ts';
import { needlessPages } from './queries.ts';

/** Stripe's page lasts for a day. */
const PAGE_LIFETIME = 23 * HOUR;

async function customerAtStripe(services: Services, stripe: Stripe, payer: Payer): Promise<string> {
  const known = payer.stripeCustomer;
  if (known && (await findCustomer(stripe, known))) return known;
  const { id } = await stripe.customers.create({
    email: payer.email,
    name: payer.address.split('\n')[0],
  });
  // Of two that are made at once, the first stays.
  await services.db
    .updateTable('customers')
    .set({ stripe_customer: id, stripe_card: null })
    .where('id', '=', payer.id)
    .where('stripe_customer', known ? '=' : 'is', known)
    .execute();
  return (await getPayer(services, payer.id)).stripeCustomer ?? id;
}

/** False if the page has been paid, in which case its event is on the way. */
export async function closePage(
  services: Services,
  stripe: Stripe,
  attempt: Attempt,
): Promise<boolean> {
  if (attempt.stripe_id) {
    const { status } = await stripe.checkout.sessions.retrieve(attempt.stripe_id);
    if (status === 'complete') return false;
    if (status === 'open') await stripe.checkout.sessions.expire(attempt.stripe_id);
  }
  await failAttempt(services.db, attempt.id);
  return true;
}

/** While Stripe is silent, or the page is still being made, it is left to the next billing run. */
export async function closeNeedlessPage(services: Services, invoiceId: number): Promise<void> {
  const lease = services.settings.stripe && (await tryLease(services, [paymentLease(invoiceId)]));
  if (!lease) return;
  try {
    const pages = needlessPages(services).where('invoices.id', '=', invoiceId);
    const page = await pages.selectAll('payment_attempts').executeTakeFirst();
    if (!page) return;
    await closePage(services, await openStripe(services), page).catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
    });
    // Asking again would change nothing. If it has been paid, its event is booked all the same.
    await failAttempt(services.db, page.id);
  } catch (error) {
    noteSilence(services, error);
  } finally {
    await lease.release();
  }
}

async function newPage(
  services: Services,
  stripe: Stripe,
  invoice: InvoiceRow,
  attempt: Attempt,
): Promise<string> {
  const customer = await customerAtStripe(
    services,
    stripe,
    await getPayer(services, invoice.customer_id),
  );
  const [metadata, back] = [metadataOf(attempt), linkTo(services, webPaths.checkout(invoice.id))];
  const price_data = {
    currency: invoice.currency.toLowerCase(),
    unit_amount: toStripe(attempt.amount, invoice.currency),
    product_data: {
      name: `${services.settings.brandName} ${documentNumber('invoices', invoice.id)}`,
    },
  };
  const { id, url } = await stripe.checkout.sessions.create(
    {
      mode: 'payment',
      customer,
      metadata,
      client_reference_id: `${invoice.id}`,
      line_items: [{ quantity: 1, price_data }],
      payment_intent_data: { setup_future_usage: 'off_session', metadata },
      success_url: `${back}?paid`,
      cancel_url: back,
    },
    { idempotencyKey: attempt.key },
  );
  await updateAttempt(services.db, attempt.id, { stripe_id: id, url });
  return url ?? '';
}

/** Nothing if too little is due for a card. That is written off, unless it is the whole price of an offer. */
async function pageOrWriteOff(
  services: Services,
  stripe: Stripe,
  invoice: InvoiceRow,
): Promise<string | undefined> {
  const attempt = await beginAttempt(services, invoice, 'checkout');
  try {
    return await newPage(services, stripe, invoice, attempt);
  } catch (error) {
    if (!isTooSmall(error) || (invoice.purchase && invoice.amount_due === invoice.total))
      throw error;
    return void (await writeOff(services, attempt));
  }
}

const UNDER_WAY = 'A card payment of this invoice is under way. Look again in a moment.';

/** An invoice has one open page at a time. */
export function openCardPage(services: Services, invoiceId: number): Promise<string | undefined> {
  return withLease(services, paymentLease(invoiceId), () =>
    askStripe(services, async (stripe) => {
      const invoice = await getInvoice(services.db, invoiceId);
      if (invoice.amount_due === 0) throw conflict(NOTHING_DUE);
      const open = (await attemptsOf(services.db, invoiceId)).find(
        ({ status }) => status === 'open',
      );
      const isCurrent =
        open?.amount === invoice.amount_due &&
        open.created_at > timestamp(services, -PAGE_LIFETIME);
      if (open?.url && isCurrent) return open.url;
      if (open && (open.kind === 'card' || !(await closePage(services, stripe, open))))
        throw conflict(UNDER_WAY);
      return pageOrWriteOff(services, stripe, invoice);
    }),
  );
}

export function openPortal(services: Services, customerId: number): Promise<string> {
  return askStripe(services, async (stripe) => {
    const customer = await customerAtStripe(services, stripe, await getPayer(services, customerId));
    const return_url = linkTo(services, webPaths.billing);
    return (await stripe.billingPortal.sessions.create({ customer, return_url })).url;
  });
}
