import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll } from 'vitest';

const [KEY, SECRET] = ['sk_test_key', 'whsec_secret'];

/** `a[b]=c` is `{ a: { b: 'c' } }`. */
function nested(form) {
  const result = {};
  for (const [name, value] of new URLSearchParams(form)) {
    const path = name.replaceAll(']', '').split('[');
    const last = path.pop();
    path.reduce((part, key) => (part[key] ??= {}), result)[last] = value;
  }
  return result;
}

const refusal = (status, type, message, more) => [status, { error: { type, message, ...more } }];
const TOO_SMALL = refusal(400, 'invalid_request_error', 'The amount must be at least 50.', {
  code: 'amount_too_small',
});
const MISSING = refusal(404, 'invalid_request_error', 'No such object.', {
  code: 'resource_missing',
});
const listOf = (data) => ({ object: 'list', has_more: false, data });

/**
 * Stands in for Stripe's API and its checkout page. `panel` gives the `url` that events go to, and the time.
 * Events wait in `events` until `deliver`. Set `declines` to refuse cards, and `isSilent` to work without answering.
 */
export function useStripe(env, panel) {
  const objects = new Map();
  const replies = new Map();
  const all = (object) => [...objects.values()].filter((known) => known.object === object);

  function make(prefix, object, values) {
    const made = { id: `${prefix}_${objects.size + 1}`, object, metadata: {}, ...values };
    objects.set(made.id, made);
    return made;
  }
  function raise(type, object) {
    const { id } = make('evt', 'event');
    stripe.events.push({ id, object: 'event', type, data: { object: structuredClone(object) } });
  }

  function charge({ amount, currency, customer, payment_method, metadata }) {
    const outcome = stripe.declines
      ? {
          status: 'requires_payment_method',
          amount_received: 0,
          last_payment_error: { message: 'Your card was declined.' },
        }
      : { status: 'succeeded', amount_received: Number(amount) };
    const intent = make('pi', 'payment_intent', {
      amount: Number(amount),
      currency,
      customer,
      payment_method,
      metadata,
      ...outcome,
    });
    raise(stripe.declines ? 'payment_intent.payment_failed' : 'payment_intent.succeeded', intent);
    return intent;
  }

  function refund({ payment_intent, amount, metadata = {} }) {
    const { amount_received, currency } = objects.get(payment_intent);
    const before = all('refund').filter((made) => made.payment_intent === payment_intent);
    if (before.reduce((sum, made) => sum + made.amount, Number(amount)) > amount_received)
      return refusal(400, 'invalid_request_error', 'The refund is greater than the charge.');
    const made = make('re', 'refund', {
      payment_intent,
      amount: Number(amount),
      currency,
      metadata,
      status: 'succeeded',
    });
    raise('refund.created', made);
    return made;
  }

  const ROUTES = {
    'POST customers': (form) =>
      make('cus', 'customer', { ...form, invoice_settings: { default_payment_method: null } }),
    'POST customers/id': (form, customer) => Object.assign(customer, form),
    'POST checkout/sessions'(form) {
      const { currency, unit_amount } = form.line_items[0].price_data;
      if (unit_amount < 50) return TOO_SMALL;
      if (!objects.has(form.customer)) return MISSING;
      const state = { status: 'open', payment_status: 'unpaid', payment_intent: null };
      const session = make('cs', 'checkout.session', {
        ...form,
        ...state,
        currency,
        amount_total: Number(unit_amount),
      });
      return Object.assign(session, { url: `${stripe.url}/pay/${session.id}` });
    },
    'POST checkout/sessions/id/expire'(_form, session) {
      raise('checkout.session.expired', Object.assign(session, { status: 'expired' }));
      return session;
    },
    'POST payment_intents'(form) {
      if (form.amount < 50) return TOO_SMALL;
      const intent = charge(form);
      return intent.status === 'succeeded'
        ? intent
        : refusal(402, 'card_error', intent.last_payment_error.message, {
            code: 'card_declined',
            payment_intent: intent,
          });
    },
    'GET payment_intents': ({ customer }) =>
      listOf(all('payment_intent').filter((intent) => intent.customer === customer)),
    'GET refunds': ({ payment_intent }) =>
      listOf(all('refund').filter((made) => made.payment_intent === payment_intent)),
    'POST refunds': refund,
    'POST billing_portal/sessions': (form) =>
      make('bps', 'billing_portal.session', {
        ...form,
        url: `${stripe.url}/portal/${form.customer}`,
      }),
  };

  function answer({ method, headers }, path, form) {
    if (headers.authorization !== `Bearer ${KEY}`)
      return refusal(401, 'invalid_request_error', 'Invalid API key.');
    const key = headers['idempotency-key'];
    const earlier = replies.get(key);
    if (earlier)
      return earlier.form === form
        ? earlier.reply
        : refusal(400, 'idempotency_error', 'The key was used with other parameters.');
    const [id] = /[a-z]+_\d+/.exec(path) ?? [];
    const route = ROUTES[`${method} ${path.replace(id, 'id')}`];
    const result = route
      ? route(nested(form), objects.get(id))
      : method === 'GET' && objects.get(id);
    const reply = Array.isArray(result)
      ? result
      : result
        ? [200, structuredClone(result)]
        : MISSING;
    if (key) replies.set(key, { form, reply });
    return reply;
  }

  function page({ method, url }, response) {
    if (method === 'POST')
      return response.writeHead(303, { location: stripe.pay(url).success_url }).end();
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end('<form method="post"><button>Pay</button></form>');
  }

  const server = createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, stripe.url);
    if (!pathname.startsWith('/v1/')) return page(request, response);
    const [status, body] = answer(
      request,
      pathname.slice('/v1/'.length),
      (await text(request)) || search,
    );
    if (!(stripe.isSilent && request.method === 'POST'))
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });

  const stripe = {
    events: [],
    refund,
    forgetKeys: () => replies.clear(),
    /** What has been taken from cards for an invoice. */
    chargesFor: (invoiceId) =>
      all('payment_intent').filter(
        ({ status, metadata }) =>
          status === 'succeeded' && metadata.panel_invoice === `${invoiceId}`,
      ),

    /** Pays on the checkout page at this address. */
    pay(url) {
      const session = objects.get(url.split('/').at(-1));
      if (session.status !== 'open') throw new Error(`The page is ${session.status}.`);
      const { id } = charge({
        ...session,
        amount: session.amount_total,
        payment_method: make('pm', 'payment_method').id,
        metadata: session.payment_intent_data.metadata,
      });
      raise(
        'checkout.session.completed',
        Object.assign(session, { status: 'complete', payment_status: 'paid', payment_intent: id }),
      );
      return session;
    },

    /** Gives the status of the panel's answer. */
    async send(event, { secret = SECRET, age = 0 } = {}) {
      const { url, now = Date.now() } = panel();
      const [time, body] = [Math.floor(now / 1000) - age, JSON.stringify(event, null, 2)];
      const signature = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
      const headers = {
        'content-type': 'application/json',
        'stripe-signature': `t=${time},v1=${signature}`,
      };
      return (await fetch(`${url}/v1/billing/stripe-webhook`, { method: 'POST', headers, body }))
        .status;
    },

    async deliver(events = stripe.events.splice(0)) {
      for (const event of events) {
        const status = await stripe.send(event);
        if (status !== 200) throw new Error(`${event.type} was answered with ${status}.`);
      }
    },
  };

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    stripe.url = `http://127.0.0.1:${server.address().port}`;
    Object.assign(env, {
      PANEL_STRIPE_API: stripe.url,
      PANEL_STRIPE_SECRET_KEY: KEY,
      PANEL_STRIPE_WEBHOOK_SECRET: SECRET,
    });
  });
  afterAll(() => void server.close().closeAllConnections());
  return stripe;
}
