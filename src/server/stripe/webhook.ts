import { buffer } from 'node:stream/consumers';
import type Stripe from 'stripe';
import { ApiError } from '../../core/api/errors.ts';
import { inBooks } from '../billing/books.ts';
import { deliver } from '../billing/purchases.ts';
import { bookRefund, endRefund } from '../billing/refunds.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { boundedBody } from '../uploads.ts';
import { failAttempt, findAttempt, receive, receivedIn, type Received } from './attempts.ts';
import { declined, refundStatus, saveCard } from './cards.ts';
import { askStripe, fromStripe, idOf, openStripe } from './client.ts';

const IGNORED = 'There is nothing to do about it.';

/** The payment is booked first. If saving the card then fails, Stripe sends the event again. */
async function paid(
  services: Services,
  received: Received,
  intent?: Stripe.PaymentIntent,
): Promise<string> {
  const outcome = await receive(services, received);
  const attempt = await findAttempt(services.db, received.metadata);
  if (attempt?.status !== 'succeeded') return outcome;
  await deliver(services, attempt.invoice_id);
  if (!attempt.card)
    await saveCard(
      services,
      attempt,
      intent ??
        (await askStripe(services, (stripe) => stripe.paymentIntents.retrieve(received.reference))),
    );
  return outcome;
}

function pagePaid(services: Services, session: Stripe.Checkout.Session): Promise<string> | string {
  const { metadata, amount_total, currency, payment_status } = session;
  const reference = idOf(session.payment_intent);
  if (payment_status !== 'paid' || !reference) return IGNORED;
  return paid(services, {
    metadata,
    reference,
    amount: amount_total ?? 0,
    currency: currency ?? '',
  });
}

/** One that was made in Stripe's dashboard is booked too. */
function refundChanged(services: Services, made: Stripe.Refund): Promise<string> {
  return inBooks(services, async (books) => {
    const { db } = books;
    const status = refundStatus(made);
    const known = await db
      .selectFrom('refunds')
      .select('id')
      .where('key', 'in', [made.metadata?.panel_key ?? '', made.id])
      .executeTakeFirst();
    if (known) return endRefund(books, known.id, status, made.id).then(() => 'Noted.');
    const payment = await db
      .selectFrom('payments')
      .selectAll()
      .where('method', '=', 'card')
      .where('reference', '=', idOf(made.payment_intent) ?? '')
      .executeTakeFirst();
    if (!payment) return IGNORED;
    const amount = fromStripe(made.amount, made.currency.toUpperCase());
    const state = { key: made.id, stripe_id: made.id, status };
    if (status !== 'failed') return bookRefund(books, payment, amount, state).then(() => 'Booked.');
    // Kept, so that an earlier event which comes after this one books nothing.
    const failed = { ...state, amount, payment_id: payment.id, invoice_id: payment.invoice_id };
    await db
      .insertInto('refunds')
      .values({ ...failed, taken_from: '[]', created_at: timestamp(books) })
      .execute();
    return 'Noted.';
  });
}

async function take(services: Services, event: Stripe.Event): Promise<string> {
  switch (event.type) {
    case 'checkout.session.completed':
    case 'checkout.session.async_payment_succeeded':
      return pagePaid(services, event.data.object);
    case 'payment_intent.succeeded':
      return paid(services, receivedIn(event.data.object), event.data.object);
    case 'checkout.session.expired':
    case 'checkout.session.async_payment_failed': {
      const attempt = await findAttempt(services.db, event.data.object.metadata);
      return attempt && (await failAttempt(services.db, attempt.id)) ? 'Noted.' : IGNORED;
    }
    case 'payment_intent.payment_failed': {
      const { metadata, last_payment_error } = event.data.object;
      const attempt = await findAttempt(services.db, metadata);
      // On a page the customer can try another card.
      if (attempt?.kind !== 'card') return IGNORED;
      await declined(services, attempt, last_payment_error?.message ?? 'The card was declined.');
      return 'Noted.';
    }
    case 'refund.created':
    case 'refund.updated':
    case 'refund.failed':
      return refundChanged(services, event.data.object);
    default:
      return IGNORED;
  }
}

/** Events come in any order and more than once, so each only moves things forward. */
export async function takeStripeEvent(call: Call): Promise<string> {
  const { http, settings, clock } = call;
  const { webhooks } = await openStripe(call);
  const body = await buffer(boundedBody(http, 1));
  const [signature, secret] = [
    String(http.headers['stripe-signature']),
    settings.stripe?.webhookSecret ?? '',
  ];
  const event = await webhooks
    .constructEventAsync(body, signature, secret, undefined, undefined, clock.now())
    .catch(() => Promise.reject(new ApiError(400, 'The signature is wrong, or too old.')));
  return take(call, event);
}
