import { beforeAll, describe, expect, test } from 'vitest';
import { orderAcd } from '../../src/core/actions/cdn.ts';
import { linkCertificate, orderCertificate } from '../../src/core/actions/certificates.ts';
import { copySite } from '../../src/core/actions/copies.ts';
import { fieldsToAsk } from '../../src/core/actions/form.ts';
import { questionFor } from '../../src/core/actions/perform.ts';
import { api } from '../../src/core/api/registry.ts';
import { DAY, HOUR } from '../../src/core/rules/dates.ts';
import { selfSign } from '../../src/server/certificates/order-steps.ts';
import { getCertificate, updateCertificate } from '../../src/server/certificates/queries.ts';
import { timestamp } from '../../src/server/services.ts';
import { createBolt } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { useDns } from '../support/dns.ts';
import { unique } from '../support/people.ts';
import { freePort } from '../support/ports.ts';

const books = useBilling({
  PANEL_OTHER_CURRENCIES: 'EUR',
  PANEL_ADDON_PRICES: 'EUR: { sslPrice: 8800, acdPrice: 27000 }',
  PANEL_SECTIGO_EAB_KID: 'kid',
  PANEL_SECTIGO_EAB_KEY: 'key',
  prepare(env) {
    useDns(env);
    beforeAll(async () => {
      env.PANEL_SECTIGO_DIRECTORY = `https://127.0.0.1:${await freePort()}/dir`;
    });
  },
});
const { server } = books;

async function withDomain() {
  const customer = await books.regular();
  const { site } = await createBolt(customer);
  const name = `${unique('name')}.example.com`;
  const domain = await customer.call(api.domains.create, { siteId: site.id, name });
  return { customer, domain };
}

const pay = async (customer) =>
  books.staff.call(api.invoices.recordPayment, { invoiceId: (await customer.last()).id });
const totals = async (customer) => (await customer.invoices()).map(({ total }) => total);

async function after(days) {
  server.advanceClock(days * DAY);
  await books.run();
  await books.run();
}

test('what costs money is asked about with its price, and what is free is not', async () => {
  const { customer, domain } = await withDomain();
  const asked = async (action, values) =>
    (await questionFor(customer.client, action, domain, values))?.question;
  const order = (type, isWildcard) => asked(orderCertificate, { type, isWildcard });
  expect(await order('SECTIGO', false)).toContain('$99/year');
  expect(await order('SECTIGO', true)).toContain('$299/year');
  expect(await order('LETS_ENCRYPT', false)).toBeUndefined();
  expect(await asked(orderAcd, {})).toContain('$299/month');
});

test('a form offers only certificates for its domain, and no site as its own target', async () => {
  const { customer, domain } = await withDomain();
  const { site } = await createBolt(customer);
  const other = await customer.call(api.domains.create, { siteId: site.id, name: 'offered.com' });
  const order = ({ id }) =>
    customer.call(api.certificates.order, { domainId: id, type: 'SECTIGO', checkout: true });
  const [own] = [await order(domain), await order(other)];
  const offered = async (action, row) => {
    const { subject, within } = fieldsToAsk(action, {}, false, row)[0];
    return (await subject.search(customer.client, '', within)).map(({ id }) => id);
  };
  expect(await offered(linkCertificate, domain)).toEqual([own.id]);
  expect(await offered(copySite, site)).toEqual([domain.environmentId]);
});

describe('a paid certificate', () => {
  const order = (customer, domain, checkout) =>
    customer.call(api.certificates.order, {
      domainId: domain.id,
      type: 'SECTIGO',
      challenge: 'http',
      checkout,
    });

  /** No agent runs here, so the local authority signs in Sectigo's place. */
  async function issue(id, domain) {
    const { db } = server.services;
    await selfSign(server.services, await getCertificate(db, id));
    await link(domain, id);
  }
  const link = ({ id }, certificate_id) =>
    server.services.db
      .updateTable('domains')
      .set({ certificate_id })
      .where('id', '=', id)
      .execute();

  test('is billed when it is issued, then once a year, until it is deleted', async () => {
    const { customer, domain } = await withDomain();
    const { id } = await order(customer, domain);
    expect(await totals(customer)).toEqual([]);
    await issue(id, domain);
    await pay(customer);
    await after(200);
    await issue(id, domain);
    expect(await totals(customer)).toEqual([9900]);
    await after(167);
    await pay(customer);
    await link(domain, null);
    await customer.call(api.certificates.delete, { certificateId: id });
    await after(367);
    expect(await totals(customer)).toEqual([9900, 9900]);
    expect(await customer.notes()).toEqual([]);
  });

  /** Issued and paid, with auto-renew off and so many days to live. */
  async function runningOut(days) {
    server.resetClock();
    const { customer, domain } = await withDomain();
    books.setClock('2029-01-01T12:00Z');
    const { id } = await order(customer, domain);
    await issue(id, domain);
    await pay(customer);
    const expires_at = timestamp(server.services, days * DAY + HOUR);
    await updateCertificate(server.services.db, id, { expires_at, auto_renew: 0 });
    return { customer, domain, id };
  }

  test('with auto-renew off is billed for the days that it outlives its year, and no longer', async () => {
    const [short, long] = [await runningOut(365), await runningOut(365 + 73)];
    await after(366);
    await pay(long.customer);
    await after(400);
    expect(await totals(short.customer)).toEqual([9900]);
    // 73 days are a fifth of a year.
    expect(await totals(long.customer)).toEqual([9900, 1980]);
  });

  test('that served no domain on its anniversary is billed again once it does', async () => {
    const { customer, domain, id } = await runningOut(700);
    await updateCertificate(server.services.db, id, { auto_renew: 1 });
    await link(domain, null);
    await after(370);
    expect(await totals(customer)).toEqual([9900]);
    await link(domain, id);
    await after(0);
    expect(await totals(customer)).toEqual([9900, 9900]);
  });

  test('whose invoice is void gets a new one from pay, until it is deleted', async () => {
    const { customer, domain } = await withDomain();
    const { id: certificateId, checkoutId } = await order(customer, domain, true);
    await books.staff.call(api.invoices.void, { invoiceId: checkoutId });
    await expect(customer.call(api.certificates.renew, { certificateId })).rejects.toThrow(
      'has lapsed',
    );
    const { id: invoiceId } = await customer.call(api.invoices.pay, { invoiceId: checkoutId });
    expect(await customer.call(api.certificates.show, { certificateId })).toMatchObject({
      checkoutId: invoiceId,
      checkoutLapsed: false,
    });
    await books.staff.call(api.invoices.void, { invoiceId });
    await customer.call(api.certificates.delete, { certificateId });
    await expect(customer.call(api.invoices.pay, { invoiceId })).rejects.toThrow('Nothing is due');
  });

  test('with use_checkout waits for its invoice, which covers the first year', async () => {
    const { customer, domain } = await withDomain();
    const customerId = customer.id;
    await books.staff.call(api.invoices.updateAccount, { customerId, use_checkout: true });
    const { id: certificateId, status } = await order(customer, domain);
    expect(status).toBe('PENDING_PAYMENT');
    await expect(customer.call(api.certificates.renew, { certificateId })).rejects.toMatchObject({
      status: 402,
    });
    await pay(customer);
    expect((await customer.call(api.certificates.show, { certificateId })).checkoutId).toBeNull();
    await issue(certificateId, domain);
    await after(364);
    expect(await totals(customer)).toEqual([9900]);
    await after(3);
    expect(await totals(customer)).toEqual([9900, 9900]);
  });

  test("and Accelerated Domains are billed in the new owner's currency after a transfer", async () => {
    const [{ customer, domain }, buyer] = [await withDomain(), await books.regular()];
    await books.staff.call(api.invoices.updateAccount, { customerId: buyer.id, currency: 'EUR' });
    const { id: orderId } = await customer.call(api.cdn.orderFor, { domain: domain.name });
    await books.staff.call(api.cdn.fulfil, { orderId });
    await pay(customer);
    await order(customer, domain, true);
    await books.staff.call(api.transfers.instant, { boltId: domain.boltId, email: buyer.email });
    await after(32);
    expect(await buyer.invoices()).toMatchObject([
      { total: 8800, currency: 'EUR' },
      { total: 27_000, currency: 'EUR' },
    ]);
  });

  test('that is ordered twice and deleted before its issue leaves its price as credit', async () => {
    const { customer, domain } = await withDomain();
    await order(customer, domain, true);
    const { id: certificateId } = await order(customer, domain, true);
    await pay(customer);
    await customer.call(api.certificates.delete, { certificateId });
    await after(0);
    expect(await customer.call(api.invoices.account)).toEqual(
      expect.objectContaining({ due: {}, credit: { USD: 9900 } }),
    );
    expect(await customer.invoices()).toMatchObject([{ status: 'voided' }, { status: 'paid' }]);
  });
});

test('Accelerated Domains is billed each month from its delivery, until it is deleted', async () => {
  const { customer, domain } = await withDomain();
  const { id: orderId } = await customer.call(api.cdn.orderFor, { domain: domain.name });
  await books.staff.call(api.cdn.fulfil, { orderId });
  await pay(customer);
  await after(32);
  await pay(customer);
  await customer.call(api.cdn.delete, { orderId });
  await after(32);
  const [first, second] = (await customer.invoices()).map(({ lines }) => lines[0]);
  expect(await totals(customer)).toEqual([29_900, 29_900]);
  expect(second.from).toBe(first.to);
});

describe('an order of Accelerated Domains that is paid first', () => {
  async function ordered() {
    const { customer, domain } = await withDomain();
    await books.staff.call(api.invoices.updateAccount, {
      customerId: customer.id,
      use_checkout: true,
    });
    const { id: orderId, checkoutId: invoiceId } = await customer.call(api.cdn.orderFor, {
      domain: domain.name,
    });
    return { customer, domain, orderId, invoiceId };
  }

  test('says that its invoice has lapsed, and is taken up with a new one', async () => {
    const { customer, orderId, invoiceId } = await ordered();
    await after(31);
    expect((await customer.call(api.cdn.show, { orderId })).message).toContain('has lapsed');
    await expect(books.staff.call(api.cdn.fulfil, { orderId })).rejects.toThrow('has lapsed');
    const again = () => customer.call(api.invoices.pay, { invoiceId });
    const tries = await Promise.allSettled([again(), again()]);
    expect(tries.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await pay(customer);
    await books.staff.call(api.cdn.fulfil, { orderId });
    expect(await customer.invoices()).toMatchObject([
      { status: 'voided', orderWaits: false },
      { status: 'paid', total: 29_900 },
    ]);
  });

  test('is invoiced to the new owner when its Bolt is transferred', async () => {
    const [{ customer, domain }, buyer] = [await ordered(), await books.regular()];
    await books.staff.call(api.transfers.instant, { boltId: domain.boltId, email: buyer.email });
    expect(await customer.invoices()).toMatchObject([{ status: 'voided', orderWaits: false }]);
    const [{ id: orderId, checkoutId }] = (await buyer.call(api.cdn.list)).rows;
    expect(await buyer.invoices()).toMatchObject([{ id: checkoutId, status: 'pending' }]);
    await pay(buyer);
    await books.staff.call(api.cdn.fulfil, { orderId });
  });
});
