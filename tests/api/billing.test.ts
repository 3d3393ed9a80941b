import { execFileSync } from 'node:child_process';
import { buffer } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { grantBucket } from '../../src/core/actions/allocation.ts';
import { initialValues } from '../../src/core/actions/form.ts';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { runBilling } from '../../src/server/billing/run.ts';
import { adoptOlderBolts } from '../../src/server/subscriptions/lifecycle.ts';
import { placesFor } from '../../tui/places/places.ts';
import { mailsTo } from '../support/accounts.ts';
import { useBilling } from '../support/billing.ts';
import { unique } from '../support/people.ts';
const books = useBilling({ PANEL_OTHER_CURRENCIES: 'EUR' });
const { server } = books;

const staffCall = (op, input) => books.staff.call(op, input);

async function billed(details) {
  const customer = await books.regular(details);
  const boltId = await customer.bolt({ plan: 'pro' });
  return { customer, boltId, invoiceId: (await customer.last()).id };
}

describe('bad input is refused with the numbers', () => {
  test('a downgrade below what is in use', async () => {
    const { customer, boltId } = await billed();
    for (let count = 0; count < 4; count++)
      await customer.call(api.sites.create, { boltId, title: unique('site') });
    await expect(customer.call(api.subscriptions.update, { boltId, plan: 'free' })).rejects.toThrow(
      'it has 4 sites, and would be allowed 3',
    );
    expect(await customer.call(api.subscriptions.suggest, { boltId })).toMatchObject({
      plan: 'pro',
      sites: 4,
    });
  });

  test('an amount that is negative, too large or in another currency', async () => {
    const { invoiceId } = await billed();
    const path = `admin/invoices/${invoiceId}/payments`;
    const negative = await server.request('POST', path, {
      token: books.staff.token,
      body: { data: { attributes: { amount: -500 } } },
    });
    expect(negative.text).toContain('at least 0.01, and it is -5.00');
    await expect(
      staffCall(api.invoices.recordPayment, { invoiceId, currency: 'eur' }),
    ).rejects.toThrow('is in USD, not EUR');
    await expect(staffCall(api.invoices.credit, { invoiceId, amount: 2901 })).rejects.toThrow(
      '$29.01 is more than the $29.00',
    );
    await expect(staffCall(api.plans.update, { key: 'pro', prices: 'XYZ=1' })).rejects.toThrow(
      "XYZ is not one of the provider's currencies: USD, EUR",
    );
  });

  test('a share beyond the bucket, and a bucket below its shares', async () => {
    const customer = await books.customer();
    const [first, second] = [await customer.bolt(), await customer.bolt()];
    const bucketId = async () => (await customer.call(api.auth.userInfo)).account_bucket_id;
    expect(await bucketId()).toBeNull();
    await staffCall(api.allocation.grant, { customerId: customer.id, sites: 5, storage: 20 });
    expect(await bucketId()).not.toBeNull();
    const { rows } = await staffCall(api.users.listCustomers, { customerId: customer.id });
    expect(initialValues(grantBucket, rows[0])).toEqual({
      sites: '5',
      storage: '20',
      requests: '0',
    });
    await customer.call(api.allocation.allocate, { boltId: first, sites: 1, storage: 15 });
    await expect(
      customer.call(api.allocation.allocate, { boltId: second, storage: 6 }),
    ).rejects.toThrow('6 GB is more than the 5');
    await expect(
      staffCall(api.allocation.grant, { customerId: customer.id, storage: 10 }),
    ).rejects.toThrow('have 15 GB');

    const addSite = () => customer.call(api.sites.create, { boltId: first, title: unique('site') });
    for (let count = 0; count < 4; count++) await addSite();
    await expect(addSite()).rejects.toThrow('4');
  });
});

test('a bank transfer counts once, and what is too much pays the next invoice', async () => {
  const { customer, invoiceId } = await billed();
  const record = (amount, reference) =>
    staffCall(api.invoices.recordPayment, { invoiceId, amount, reference });
  expect(await record(900, 'A')).toMatchObject({ status: 'posted', amountDue: 2000 });
  await expect(record(900, 'A')).rejects.toThrow('recorded already');
  expect((await record(2500, 'B')).status).toBe('paid');
  await customer.bolt({ plan: 'pro' });
  expect(await customer.last()).toMatchObject({ total: 2900, creditUsed: 500, amountDue: 2400 });
});

test('a change to the catalogue reaches only those who choose the plan after it', async () => {
  await staffCall(api.plans.create, {
    key: 'agency',
    name: 'Agency',
    prices: 'USD=10 EUR=9,50',
    sites: 5,
  });
  const [early, late] = [await books.regular(), await books.regular()];
  const boltId = await early.bolt({ plan: 'agency' });
  await staffCall(api.plans.update, { key: 'agency', prices: { USD: 2000, EUR: 1900 }, sites: 1 });
  await staffCall(api.invoices.updateAccount, { customerId: late.id, currency: 'EUR' });
  await late.bolt({ plan: 'agency' });
  expect(await early.call(api.subscriptions.show, { boltId })).toMatchObject({
    plan_price: 1000,
    plan: { sites: 5 },
  });
  expect(await late.last()).toMatchObject({ total: 1900, currency: 'EUR' });
});

test('a transfer credits the old owner and bills the new one', async () => {
  const [{ customer, boltId, invoiceId }, buyer] = [
    await billed(),
    await books.regular({ country: 'NO' }),
  ];
  await staffCall(api.invoices.recordPayment, { invoiceId });
  await staffCall(api.transfers.instant, { boltId, email: buyer.email });
  const [note] = await customer.notes();
  // The day that has begun is used up.
  expect(note.availableAmount).toBeGreaterThanOrEqual(Math.floor((2900 * 27) / 28));
  expect(note.availableAmount).toBeLessThanOrEqual(2900);
  expect(await buyer.invoices()).toMatchObject([{ total: 3625 }]);
});

test('whoever is offered a Bolt is told what they would pay, in the mail too', async () => {
  const { customer, boltId } = await billed();
  const buyer = await books.regular({ country: 'NO' });
  await customer.call(api.subscriptions.quota, { boltId, extraStorage: 10 });
  const freeId = await customer.bolt();
  for (const id of [freeId, boltId])
    await customer.call(api.transfers.request, { boltId: id, email: buyer.email });
  const cost = '$34.00 a month before tax';
  expect((await buyer.call(api.transfers.list)).rows).toMatchObject([{ cost }, { cost: null }]);
  expect((await mailsTo(server, buyer.email))[0].body).toContain(`you pay ${cost}.`);
});

test('a quote names the plan, says where tax is in, and counts what is scheduled', async () => {
  const { customer, boltId } = await billed({ country: 'NO' });
  const quote = async (wish) =>
    (await customer.call(api.subscriptions.preview, { boltId, ...wish })).text;
  expect(await quote({ plan: 'free' })).toMatch(/^Free plan\. .* and then costs nothing\./);
  await customer.call(api.subscriptions.update, { boltId, plan: 'free' });
  expect(await quote({ extraStorage: 10 })).toMatch(
    /^Pro plan, with 10 GB of extra storage\. .* \$6\.25 with tax is charged now\. .* \$5\.00 a month before tax\.$/,
  );
});

test('an account with an unpaid invoice cannot be deleted', async () => {
  const { customer, boltId } = await billed();
  server.advanceClock(5 * DAY);
  await customer.call(api.bolts.delete, { boltId, cancelImmediately: true });
  await expect(
    customer.inPerson.call(api.account.delete, { password: customer.password }),
  ).rejects.toThrow(/invoice/);
});

test('the PDF holds names in Latin, Greek and Cyrillic script, and the figures', async () => {
  const name = 'Þóra Łącka Ğül Ζωή Жанна';
  const { customer, invoiceId } = await billed({ name, country: 'NO' });
  await books.staff.call(api.invoices.credit, { invoiceId, amount: 625 });
  const { bytes } = await customer.call(api.invoices.pdf, { invoiceId });
  const text = execFileSync('pdftotext', ['-', '-'], {
    input: await buffer(bytes),
    encoding: 'utf8',
  });
  for (const part of [
    name,
    (await customer.last()).number,
    '29.00 USD',
    '25%',
    '7.25 USD',
    '36.25 USD',
    '30.00 USD is left to pay',
    'IBAN',
  ])
    expect(text).toContain(part);
});

test('a Bolt from before there were plan terms gets its plan, and pays from its next term', async () => {
  const customer = await books.regular();
  const boltId = await customer.bolt();
  const { db } = server.services;
  await db.deleteFrom('subscriptions').where('bolt_id', '=', boltId).execute();
  await db
    .updateTable('bolts')
    .set({ plan: 'pro', plan_terms: '' })
    .where('id', '=', boltId)
    .execute();
  await adoptOlderBolts(server.services);
  await books.run();
  expect(await customer.invoices()).toEqual([]);
  server.advanceClock(32 * DAY);
  await books.run();
  expect(await customer.invoices()).toMatchObject([{ total: 2900 }]);
});

describe('with billing off', () => {
  const free = useBilling({ PANEL_BILLING: 'off' });

  test('plans are only limits, and nothing shows or asks for money', async () => {
    const customer = await free.customer();
    const boltId = await customer.bolt({ plan: 'scale' });
    free.server.advanceClock(90 * DAY);
    await runBilling(free.server.services);
    expect(await customer.call(api.subscriptions.update, { boltId, plan: 'pro' })).toMatchObject({
      billed: false,
      plan: { id: 'pro' },
      total_price: 0,
      scheduled: null,
    });
    expect(await free.server.services.db.selectFrom('invoices').selectAll().execute()).toEqual([]);
    expect((await customer.call(api.auth.userInfo)).billing).toBe(false);
    expect((await customer.call(api.catalogue.plans)).map(({ price }) => price)).toEqual(
      Array(5).fill(null),
    );
    await expect(customer.invoices()).rejects.toThrow('Billing is turned off');
    expect(placesFor({ role: 'admin', billing: false }).map(({ name }) => name)).not.toContain(
      'invoices',
    );
  });
});
