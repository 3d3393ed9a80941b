import { describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { addMember } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { unique } from '../support/people.ts';
import { useSmtp } from '../support/smtp.ts';

const books = useBilling({ PANEL_FREE_BOLTS: '1', prepare: (env) => ({ smtp: useSmtp(env) }) });
const { server, smtp } = books;

async function paidBolt(customer, input) {
  const boltId = await customer.bolt({ plan: 'pro', ...input });
  await books.staff.call(api.invoices.recordPayment, { invoiceId: (await customer.last()).id });
  return boltId;
}

const toFree = (customer, boltId) =>
  customer.call(api.subscriptions.update, { boltId, plan: 'free' });

test('an invoice is mailed with its PDF', async () => {
  const customer = await books.regular();
  await customer.bolt({ plan: 'pro' });
  const { number } = await customer.last();
  const mail = () => smtp.received.find(({ raw }) => raw.includes(`Subject: Invoice ${number}`));
  await expect.poll(mail).toMatchObject({ to: [customer.email] });
  const [, base64] = /filename="?INV-\d+\.pdf"?\r\n\r\n([^-]+)/.exec(mail().raw);
  expect(Buffer.from(base64, 'base64').toString('latin1')).toMatch(/^%PDF-[^]+%%EOF\s*$/);
});

test('what staff have credited is taken off the unused time once, however many changes follow', async () => {
  const customer = await books.regular();
  const boltId = await paidBolt(customer);
  const invoiceId = (await customer.last()).id;
  await books.staff.call(api.invoices.credit, { invoiceId, amount: 1450 });
  await toFree(customer, boltId);
  await customer.call(api.subscriptions.withdraw, { boltId });
  const { total } = await customer.call(api.subscriptions.preview, { boltId, plan: 'business' });
  expect(total).toBe(9900 - 1450);
});

describe('a scheduled downgrade', () => {
  test('waits, a month at a time, while the Bolt has outgrown it', async () => {
    const customer = await books.regular();
    const boltId = await paidBolt(customer, { period: 'year' });
    await toFree(customer, boltId);
    const sites = [];
    for (let count = 0; count < 4; count++)
      sites.push(await customer.call(api.sites.create, { boltId, title: unique('site') }));
    const subscription = () => customer.call(api.subscriptions.show, { boltId });
    server.advanceClock(367 * DAY);
    await books.run();
    expect(await subscription()).toMatchObject({
      plan: { id: 'pro' },
      scheduled: { plan: 'Free' },
    });
    expect(await customer.invoices()).toMatchObject([{ total: 31_900 }, { total: 2900 }]);

    await server.services.db.deleteFrom('sites').where('id', '=', sites[0].id).execute();
    server.advanceClock(31 * DAY);
    await books.run();
    expect(await subscription()).toMatchObject({ plan: { id: 'free' }, scheduled: null });
  });

  test('counts towards the free Bolts, also when its Bolt is restored', async () => {
    const customer = await books.regular();
    const [first, second] = [await paidBolt(customer), await paidBolt(customer)];
    await toFree(customer, first);
    await expect(toFree(customer, second)).rejects.toThrow('Free Bolts Limit');
    await customer.call(api.bolts.delete, { boltId: first, cancelImmediately: true });
    await toFree(customer, second);
    await expect(customer.call(api.bolts.restore, { boltId: first })).rejects.toThrow(
      'Free Bolts Limit',
    );
  });
});

test("a blocked owner's members can look and pay, and change nothing until then", async () => {
  const [owner, admin, clerk] = [
    await books.regular(),
    await books.customer(),
    await books.customer(),
  ];
  const boltId = await owner.bolt({ plan: 'pro' });
  const invoiceId = (await owner.last()).id;
  await addMember(server, { id: boltId }, admin, 'admin');
  await addMember(server, { id: boltId }, clerk, 'billing');
  server.advanceClock(60 * DAY);
  const addSite = () => admin.call(api.sites.create, { boltId, title: unique('site') });
  await expect(addSite()).rejects.toThrow('unpaid invoices');
  await expect(clerk.call(api.subscriptions.update, { boltId, plan: 'scale' })).rejects.toThrow(
    'unpaid invoices',
  );
  await admin.call(api.bolts.show, { boltId });
  await clerk.call(api.invoices.pay, { invoiceId });
  await books.staff.call(api.invoices.recordPayment, { invoiceId });
  await addSite();
});
