import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { addMember, createBolt } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { unique } from '../support/people.ts';
import { useSmtp } from '../support/smtp.ts';
import { makeKey } from '../support/ssh.ts';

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

describe('the unused time that an upgrade has given back', () => {
  /** Half of April's 30 days are left: 1450 of Pro's 2900 come off 4950 for Business. */
  async function upgraded({ isPaid }) {
    const customer = await books.regular();
    books.setClock('2031-04-01T12:00Z');
    const boltId = await (isPaid ? paidBolt(customer) : customer.bolt({ plan: 'pro' }));
    books.setClock('2031-04-16T13:00Z');
    await books.staff.call(api.subscriptions.update, { boltId, plan: 'business' });
    const [first, second] = await customer.invoices();
    expect(second.total).toBe(3500);
    return { customer, boltId, invoiceId: first.id, second };
  }

  test('cannot be refunded or credited as well', async () => {
    const { invoiceId } = await upgraded({ isPaid: true });
    for (const op of [api.invoices.refund, api.invoices.credit])
      await expect(books.staff.call(op, { invoiceId, amount: 2900 })).rejects.toThrow(
        'more than the $14.50',
      );
    expect(await books.staff.call(api.invoices.refund, { invoiceId })).toMatchObject({
      amountRefunded: 1450,
    });
  });

  test('keeps its invoice from being voided, and outlasts a void of the next', async () => {
    const { customer, boltId, invoiceId, second } = await upgraded({ isPaid: false });
    await expect(books.staff.call(api.invoices.void, { invoiceId })).rejects.toThrow(
      'credited in part',
    );
    await books.staff.call(api.invoices.void, { invoiceId: second.id });

    const { lines } = await books.staff.call(api.subscriptions.preview, { boltId, plan: 'scale' });
    expect([lines[1].amount, await customer.notes()]).toEqual([-1450, []]);
  });
});

test("a deletion's credit counts against each invoice that it comes from", async () => {
  const customer = await books.regular();
  books.setClock('2031-04-01T12:00Z');
  const boltId = await paidBolt(customer);
  await customer.call(api.subscriptions.quota, { boltId, extraStorage: 10 });
  const { id: invoiceId, total } = await customer.last();
  await books.staff.call(api.invoices.recordPayment, { invoiceId });
  books.setClock('2031-04-16T11:00Z');
  await customer.call(api.bolts.delete, { boltId, cancelImmediately: true });
  expect((await books.staff.call(api.invoices.credit, { invoiceId })).total).toBe(total / 2);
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

test("nothing else changes a blocked owner's Bolt either, while its site can purge and its users can leave", async () => {
  const [owner, admin] = [await books.regular(), await books.customer()];
  const { bolt, site } = await createBolt(owner, { plan: 'pro' });
  const [boltId, siteId] = [bolt.id, site.id];
  await addMember(server, bolt, admin, 'admin');
  const newKey = () => ({
    siteId,
    sshkey: readFileSync(`${makeKey(server.folder).path}.pub`, 'utf8'),
  });
  const { id: keyId } = await owner.call(api.ssh.addKey, newKey());
  const { id: databaseId } = await owner.call(api.databases.create, { boltId, name: 'extra' });
  const domain = await owner.call(api.domains.create, { siteId, name: 'owing.example.com' });
  const { id: orderId } = await owner.call(api.cdn.orderFor, { domain: domain.name });
  const { apikey } = await owner.call(api.sites.show, { siteId });
  const { deploymentUrl } = await owner.call(api.git.connect, {
    siteId,
    repodef: 'git@git.example.com:a/b.git',
    branch: 'main',
    autopull: true,
  });
  server.advanceClock(60 * DAY);

  const link = { databaseIds: [databaseId], environmentIds: [siteId] };
  for (const [op, input] of [
    [api.ssh.addKey, newKey()],
    [api.ssh.deleteKey, { keyId }],
    [api.databases.connect, link],
    [api.databases.disconnect, link],
    [api.cdn.resume, { orderId }],
    [api.cdn.delete, { orderId }],
  ])
    await expect.soft(admin.call(op, input), op.id).rejects.toThrow('unpaid invoices');
  const push = await fetch(deploymentUrl.replace(/^.*?\/v1\//, `${server.url}/v1/`), {
    method: 'POST',
  });
  expect.soft(await push.text()).toContain('unpaid invoices');

  const withKey = (method, path, body) =>
    server.request(method, `environments/${siteId}${path}`, { token: apikey, body });
  expect((await withKey('PATCH', '', { cacheMode: 'all' })).text).toContain('unpaid invoices');
  expect((await withKey('GET', '')).status).toBe(200);
  // It gets as far as the agent, of which there is none here.
  expect((await withKey('POST', '/purge_cache', { all: true })).status).toBe(503);

  const { id: userId } = (await admin.call(api.members.list, { boltId })).rows.find(
    ({ isYou }) => isYou,
  );
  await admin.call(api.members.remove, { boltId, userId });
});
