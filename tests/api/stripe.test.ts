import { beforeEach, describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { boltFlow } from '../../src/core/flows/bolt/flow.ts';
import { FlowRunner } from '../../src/core/flows/runner.ts';
import { DAY, MINUTE } from '../../src/core/rules/dates.ts';
import { createBolt } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { unique } from '../support/people.ts';
const books = useBilling({
  cards: true,
  PANEL_STRIPE_SECONDS: '1',
  PANEL_OTHER_CURRENCIES: 'JPY KWD',
  PANEL_ADDON_PRICES: 'JPY: { acdPrice: 99950 }',
});
const { stripe, server } = books;

beforeEach(() => void Object.assign(stripe, { events: [], declines: false, isSilent: false }));

/** A Bolt that is ordered and paid for on Stripe's page. The panel has not heard of it yet. */
async function paidAtStripe() {
  const customer = await books.regular();
  const order = { name: unique('bolt'), plan: 'pro', site: false };
  await expect(customer.call(api.bolts.create, order)).rejects.toMatchObject({ status: 402 });
  const { id: invoiceId } = await customer.call(api.subscriptions.checkout, order);
  stripe.pay((await customer.call(api.invoices.pay, { invoiceId })).url);
  const state = async () => ({
    status: (await customer.call(api.invoices.checkout, { invoiceId })).status,
    paid: (await customer.call(api.invoices.show, { invoiceId })).amountPaid,
    bolts: (await customer.call(api.bolts.list)).meta.total,
    credit: (await customer.call(api.invoices.account)).credit,
  });
  return { customer, invoiceId, state, events: stripe.events.splice(0) };
}

const OPEN = { status: 'open', paid: 0, bolts: 0, credit: {} };
const DONE = { status: 'complete', paid: 2900, bolts: 1, credit: {} };

async function withSavedCard() {
  const { customer, invoiceId, events } = await paidAtStripe();
  await stripe.deliver(events);
  return { customer, invoiceId };
}

/** Makes the next invoice without the clock, which would renew every other customer's Bolt too. */
async function nextInvoice(customer) {
  await customer.bolt({ plan: 'business' });
  return (await customer.last()).id;
}

describe('an event', () => {
  test('counts once, in any order, however often it comes', async () => {
    const { state, events } = await paidAtStripe();
    expect(await state()).toEqual(OPEN);
    const expired = { ...events[1], type: 'checkout.session.expired' };
    await stripe.deliver([expired, ...events.toReversed()]);
    await Promise.all([stripe.deliver(events), stripe.deliver(events), stripe.deliver([expired])]);
    expect(await state()).toEqual(DONE);
  });

  test('is refused with a wrong, old or missing signature', async () => {
    const {
      state,
      events: [event],
    } = await paidAtStripe();
    const unsigned = await server.request('POST', 'billing/stripe-webhook', { body: event });
    expect([
      await stripe.send(event, { secret: 'whsec_other' }),
      await stripe.send(event, { age: 400 }),
      unsigned.status,
    ]).toEqual([400, 400, 400]);
    expect(await state()).toEqual(OPEN);
  });

  test('counts only with the right invoice, amount and currency', async () => {
    const {
      state,
      events: [intent, session],
    } = await paidAtStripe();
    const changed = (event, values) => ({
      ...event,
      data: { object: { ...event.data.object, ...values } },
    });
    await stripe.deliver([
      changed(intent, { amount_received: 2899 }),
      changed(intent, { currency: 'nok' }),
      changed(intent, { metadata: { ...intent.data.object.metadata, panel_invoice: '999' } }),
      changed(intent, { metadata: {} }),
      changed(session, { payment_status: 'unpaid' }),
    ]);
    expect(await state()).toEqual(OPEN);
    await stripe.deliver([session]);
    expect(await state()).toEqual(DONE);
  });
});

test('a Bolt that cannot be made any more leaves its price as credit', async () => {
  const { customer, invoiceId, state, events } = await paidAtStripe();
  const { description } = await customer.call(api.invoices.checkout, { invoiceId });
  await customer.bolt({ name: /bolt-\d+/.exec(description)[0] });
  await stripe.deliver(events);
  expect(await state()).toEqual({ status: 'failed', paid: 2900, bolts: 1, credit: { USD: 2900 } });
});

test.each([
  ['within the day that Stripe keeps the key', 10 * MINUTE],
  ['after Stripe has forgotten the key', 2 * DAY],
])('a time-out never charges twice, %s', async (_when, pause) => {
  const { customer } = await withSavedCard();
  const invoiceId = await nextInvoice(customer);
  stripe.isSilent = true;
  await books.run();
  stripe.isSilent = false;
  expect((await customer.last()).amountDue).toBe(9900);
  await expect(customer.call(api.invoices.pay, { invoiceId })).rejects.toThrow('under way');

  if (pause > DAY) stripe.forgetKeys();
  server.advanceClock(pause);
  await books.run();
  expect((await customer.last()).status).toBe('paid');
  await stripe.deliver();
  expect(stripe.chargesFor(invoiceId)).toHaveLength(1);
  expect(await customer.notes()).toEqual([]);
});

test('a refund goes back to the card once, and one made at Stripe is booked too', async () => {
  const { customer, invoiceId } = await withSavedCard();
  const refund = (amount) => books.staff.call(api.invoices.refund, { invoiceId, amount });
  expect(await refund(1000)).toMatchObject({ status: 'refunded', amountRefunded: 1000 });
  stripe.refund({ payment_intent: stripe.chargesFor(invoiceId)[0].id, amount: 400 });
  const events = stripe.events.splice(0);
  await stripe.deliver([...events, ...events]);
  expect((await customer.last()).amountRefunded).toBe(1400);
  await expect(refund(1600)).rejects.toThrow('$15.00');
  expect((await customer.call(api.invoices.account)).credit).toEqual({});
});

test('Accelerated Domains waits for its invoice', async () => {
  const customer = await books.regular();
  const { site } = await createBolt(customer);
  const { name } = await customer.call(api.domains.create, {
    siteId: site.id,
    name: `${unique('name')}.example.com`,
  });
  const { id: orderId, checkoutId } = await customer.call(api.cdn.orderFor, { domain: name });
  await expect(books.staff.call(api.cdn.fulfil, { orderId })).rejects.toMatchObject({
    status: 402,
  });
  await books.payByCard(customer, checkoutId);
  await books.staff.call(api.cdn.fulfil, { orderId });
  expect(await customer.invoices()).toMatchObject([{ id: checkoutId, status: 'paid' }]);
  const { addons } = await customer.call(api.subscriptions.show, { boltId: site.boltId });
  expect(addons).toMatchObject([{ period: 'month', price: server.services.settings.acdPrice }]);
});

describe('an amount that is too small for a card is written off', () => {
  const payAllBut = (invoiceId, rest) =>
    books.staff.call(api.invoices.recordPayment, { invoiceId, amount: 9900 - rest });

  test('when the saved card is charged', async () => {
    const { customer } = await withSavedCard();
    await payAllBut(await nextInvoice(customer), 30);
    await books.run();
    expect(await customer.last()).toMatchObject({ status: 'paid', failure: null });
    expect(await customer.notes()).toMatchObject([{ total: 30, reasonCode: 'write_off' }]);
  });

  test('when the customer goes to pay', async () => {
    const { customer } = await withSavedCard();
    const invoiceId = await nextInvoice(customer);
    await payAllBut(invoiceId, 49);
    expect(await customer.call(api.invoices.pay, { invoiceId })).toMatchObject({
      status: 'complete',
      url: null,
    });
  });
});

test('a customer whom Stripe no longer knows is told so, and can pay', async () => {
  const { customer } = await withSavedCard();
  const invoiceId = await nextInvoice(customer);
  const forget = () =>
    server.services.db
      .updateTable('customers')
      .set({ stripe_customer: 'cus_0' })
      .where('id', '=', customer.id)
      .execute();
  await forget();
  await books.run();
  expect((await customer.last()).failure).toBe('There is no saved card.');
  await forget();
  await books.payByCard(customer, invoiceId);
  expect((await customer.last()).status).toBe('paid');
});

test.each([
  ['JPY', '2999', 374_900, 3749],
  ['KWD', '9.99', 1249, 12_490],
])('%s is charged and refunded in its own unit', async (currency, price, total, atStripe) => {
  const key = currency.toLowerCase();
  await books.staff.call(api.plans.create, { key, name: key, prices: `${currency}=${price}` });
  const customer = await books.regular({ country: 'NO' });
  await books.staff.call(api.invoices.updateAccount, { customerId: customer.id, currency });
  const order = { name: unique('bolt'), plan: key, site: false };
  const { id: invoiceId } = await customer.call(api.subscriptions.checkout, order);
  await books.payByCard(customer, invoiceId);
  expect(await customer.last()).toMatchObject({ total, currency, status: 'paid' });
  expect(stripe.chargesFor(invoiceId)).toMatchObject([{ amount: atStripe }]);
  await books.staff.call(api.invoices.refund, { invoiceId });
  expect(stripe.events).toMatchObject([{ data: { object: { amount: atStripe } } }]);
});

test('a price in the settings is rounded to what can be paid', async () => {
  const customer = await books.regular();
  await books.staff.call(api.invoices.updateAccount, { customerId: customer.id, currency: 'JPY' });
  const { site } = await createBolt(customer);
  const name = `${unique('name')}.example.com`;
  await customer.call(api.domains.create, { siteId: site.id, name });
  await customer.call(api.cdn.orderFor, { domain: name });
  expect((await customer.last()).total).toBe(100_000);
});

describe("a Bolt's order that is withdrawn", () => {
  test('by quitting the wizard leaves nothing to pay', async () => {
    const customer = await books.regular();
    const runner = new FlowRunner(boltFlow, { client: customer.client });
    await runner.open();
    await runner.send({ type: 'answer', answers: { name: 'regretted', plan: 'pro' } });
    for (let step = 0; step < 3; step++) await runner.send({ type: 'next' });
    const waiting = runner.send({ type: 'next' });
    await expect.poll(() => runner.getState().checkout?.status).toBe('open');
    expect(await runner.quit('discard')).toBe('Your progress has been deleted.');
    await waiting;
    expect(await customer.invoices()).toMatchObject([{ status: 'voided', ordersBolt: false }]);
  });

  async function withOpenPage() {
    const customer = await books.regular();
    const order = { name: unique('bolt'), plan: 'pro', site: false };
    const { id: invoiceId } = await customer.call(api.subscriptions.checkout, order);
    const { url } = await customer.call(api.invoices.pay, { invoiceId });
    return { customer, order, invoiceId, pay: () => stripe.pay(url) };
  }

  test('can no longer be paid on the page that was open', async () => {
    const [{ customer, invoiceId, pay }, other] = [await withOpenPage(), await withOpenPage()];
    await customer.call(api.invoices.withdraw, { invoiceId });
    expect(pay).toThrow('The page is expired.');
    await books.run();
    expect(other.pay().status).toBe('complete');
  });

  test('in another way, or paid by bank, has its page closed by the billing run', async () => {
    const [replaced, paid] = [await withOpenPage(), await withOpenPage()];
    await replaced.customer.call(api.subscriptions.checkout, { ...replaced.order, period: 'year' });
    await books.staff.call(api.invoices.recordPayment, { invoiceId: paid.invoiceId });
    await books.run();
    for (const { pay } of [replaced, paid]) expect(pay).toThrow('The page is expired.');
  });

  test('makes no Bolt, and a payment that was on its way becomes credit', async () => {
    const { customer, invoiceId, state, events } = await paidAtStripe();
    await customer.call(api.invoices.withdraw, { invoiceId });
    await stripe.deliver(events);
    expect(await state()).toEqual({ ...OPEN, status: 'canceled', credit: { USD: 2900 } });
  });

  test('is refused once it is paid, as is an invoice for a term', async () => {
    const { customer, invoiceId } = await withSavedCard();
    const owing = await books.regular();
    await books.staff.call(api.invoices.updateAccount, {
      customerId: owing.id,
      use_checkout: false,
    });
    await owing.bolt({ plan: 'pro' });
    for (const [who, id] of [
      [customer, invoiceId],
      [owing, (await owing.last()).id],
    ])
      await expect(who.call(api.invoices.withdraw, { invoiceId: id })).rejects.toThrow(
        "Only a new Bolt's order",
      );
  });
});

describe('one request that is changed after its checkout', () => {
  const order = (customer, name) =>
    customer.call(api.subscriptions.checkout, {
      name,
      plan: 'pro',
      site: false,
      requestKey: 'one-request',
    });

  test('leaves one invoice to pay', async () => {
    const customer = await books.regular();
    await order(customer, unique('bolt'));
    await order(customer, unique('bolt'));
    expect(await customer.invoices()).toMatchObject([{ status: 'voided' }, { status: 'pending' }]);
  });

  test('gives credit if it has made another Bolt by the time that it is paid', async () => {
    const customer = await books.regular();
    const { id: invoiceId } = await order(customer, unique('bolt'));
    await customer.bolt({ requestKey: 'one-request' });
    await books.payByCard(customer, invoiceId);
    expect((await customer.call(api.invoices.account)).credit).toEqual({ USD: 2900 });
  });
});
