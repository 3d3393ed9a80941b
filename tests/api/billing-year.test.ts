import { expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { useBilling } from '../support/billing.ts';
const books = useBilling({ cards: true });
const { stripe, server } = books;

const figures = ({ subtotal, tax, total }) => [subtotal, tax, total];
const periods = (invoices) =>
  invoices.map(({ lines: [{ from, to }] }) => `${from.slice(5, 10)} to ${to.slice(5, 10)}`);

test("a year in a customer's life, with 25% tax", async () => {
  const customer = await books.customer({ country: 'NO' });
  books.setClock('2041-03-01T12:00Z');
  const boltId = await customer.bolt({ plan: 'pro' });
  const change = (op, input) => customer.call(op, { boltId, ...input });
  expect(await change(api.subscriptions.show)).toMatchObject({
    status: 'in_trial',
    trial_days_left: 14,
  });
  await books.on('2041-03-14');
  expect(await customer.invoices()).toEqual([]);

  await books.on('2041-03-15');
  await books.payByCard(customer, (await customer.last()).id);
  await books.on('2041-04-15');

  await books.on('2041-04-30');
  expect(await change(api.subscriptions.preview, { plan: 'business' })).toMatchObject({
    when: 'now',
    total: 4375,
  });
  await change(api.subscriptions.update, { plan: 'business' });
  await books.on('2041-05-15');
  await books.on('2041-05-25');
  await change(api.subscriptions.quota, { extraStorage: 20 });
  await books.on('2041-06-15');

  await books.on('2041-06-20');
  await change(api.subscriptions.update, { plan: 'pro' });
  expect(await change(api.subscriptions.quota, { extraStorage: 0 })).toMatchObject({
    plan: { id: 'business' },
    extraStorage: 20,
    scheduled: { plan: 'Pro', extraStorage: 0 },
  });
  await books.on('2041-07-15');
  expect(await change(api.subscriptions.show)).toMatchObject({
    plan: { id: 'pro' },
    extraStorage: 0,
    scheduled: null,
  });

  // It is due 14 days after 15 August, and blocks 7 days after that.
  stripe.declines = true;
  for (const day of ['08-15', '08-20', '08-25', '08-30', '09-04']) await books.on(`2041-${day}`);
  await stripe.deliver();
  expect(await customer.last()).toMatchObject({
    status: 'payment_due',
    failure: 'Your card was declined.',
  });
  await change(api.bolts.show);
  await books.on('2041-09-06');
  await expect(change(api.bolts.show)).rejects.toMatchObject({ status: 403, code: 403002 });
  const unpaid = await customer.last();
  expect(unpaid.status).toBe('not_paid');
  stripe.declines = false;
  await books.payByCard(customer, unpaid.id);
  await change(api.bolts.show);

  for (const month of ['2041-09', '2041-10', '2041-11', '2041-12', '2042-01', '2042-02'])
    await books.on(`${month}-15`);
  expect((await change(api.subscriptions.cancel)).status).toBe('non_renewing');
  await books.on('2042-03-15');
  await books.on('2042-04-15');

  const PRO = [2900, 725, 3625];
  const invoices = await customer.invoices();
  expect(invoices.map(figures)).toEqual([
    PRO, // 15 March, when the trial ends
    PRO, // 15 April
    [3500, 875, 4375], // 30 April, with 15 of 30 days left: 99.00 / 2 - 29.00 / 2
    [9900, 2475, 12375], // 15 May
    [677, 169, 846], // 25 May, with 21 of 31 days left: 2 blocks * 5.00 * 21 / 31
    [10900, 2725, 13625], // 15 June: 99.00 + 2 * 5.00
    ...Array(8).fill(PRO), // 15 July to 15 February
  ]);
  expect(invoices.map(({ id, status }) => [status, stripe.chargesFor(id).length])).toEqual(
    Array(14).fill(['paid', 1]),
  );
  expect(await customer.notes()).toEqual([]);
  const mails = await server.services.db
    .selectFrom('mails')
    .select('subject')
    .where('recipient', '=', customer.email)
    .orderBy('id')
    .execute();
  expect(
    mails.map(({ subject }) => subject).filter((subject) => subject.includes(unpaid.number)),
  ).toEqual([
    `Invoice ${unpaid.number}: $36.25`,
    ...Array(4).fill(`The card payment of ${unpaid.number} failed`),
    ...Array(2).fill(`Reminder: ${unpaid.number} is due`),
    `Your account is blocked until ${unpaid.number} is paid`,
    `We have received $36.25 for ${unpaid.number}`,
  ]);
});

test('a term that starts on 31 January ends with each month, and comes back to the 31st', async () => {
  const customer = await books.customer();
  books.setClock('2044-01-17T12:00Z');
  const boltId = await customer.bolt({ plan: 'pro' });
  await books.on('2044-01-31');
  await books.payByCard(customer, (await customer.last()).id);
  await books.on('2044-02-19');
  await customer.call(api.subscriptions.update, { boltId, plan: 'business' });
  // One run bills every term that has begun since the last.
  await books.on('2044-05-31');

  const invoices = await customer.invoices();
  expect(periods(invoices)).toEqual([
    '01-31 to 02-29',
    '02-19 to 02-29',
    '02-29 to 03-31',
    '03-31 to 04-30',
    '04-30 to 05-31',
    '05-31 to 06-30',
  ]);
  // 10 of February's 29 days: 99.00 * 10 / 29 = 34.14, less 29.00 * 10 / 29 = 10.00.
  expect(invoices.map(({ total }) => total)).toEqual([2900, 2414, 9900, 9900, 9900, 9900]);

  // A year costs 11 * 99.00, less 99.00 * 20 / 30 for what is unused of June.
  await books.on('2044-06-10');
  await customer.call(api.subscriptions.update, { boltId, period: 'year' });
  expect((await customer.last()).total).toBe(108900 - 6600);

  // Deleted with 73 whole days left of 365: a fifth comes back.
  books.setClock('2045-03-29T12:00Z');
  await books.run();
  await customer.call(api.bolts.delete, { boltId, cancelImmediately: true });
  expect(await customer.notes()).toMatchObject([
    { total: 21780, availableAmount: 21780, type: 'refundable' },
  ]);
});
