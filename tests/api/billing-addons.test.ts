import { beforeAll, describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { selfSign } from '../../src/server/certificates/order-steps.ts';
import { getCertificate } from '../../src/server/certificates/queries.ts';
import { createBolt } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { useDns } from '../support/dns.ts';
import { unique } from '../support/people.ts';
import { freePort } from '../support/ports.ts';

const books = useBilling({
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
