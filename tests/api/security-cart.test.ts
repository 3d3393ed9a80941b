import { describe, expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { createBolt, useApiServer } from '../support/api-server.ts';
import { useBilling } from '../support/billing.ts';
import { createUser, unique } from '../support/people.ts';
import { giveAddons } from '../support/security.ts';

const books = useBilling({
  PANEL_OTHER_CURRENCIES: 'EUR',
  PANEL_ADDON_PRICES: 'EUR: { firewallPrice: 1300 }',
});

async function shop() {
  const customer = await books.regular();
  const { site } = await createBolt(customer);
  const { id: domainId } = await customer.call(api.domains.create, {
    siteId: site.id,
    name: `${unique('name')}.example.com`,
    www: false,
  });
  const offers = async () => (await customer.call(api.security.addons, { domainId })).addons;
  return {
    customer,
    site,
    domainId,
    offers,
    order: (addons, useCheckout) =>
      customer.call(api.security.checkout, { domainId, addons, useCheckout }),
    cancel: (addon) => customer.call(api.security.cancel, { domainId, addon }),
    on: async () => (await offers()).filter(({ enabled }) => enabled).map(({ id }) => id),
    bills: async () =>
      (await customer.invoices()).map(({ total, status }) =>
        status === 'voided' ? -total : total,
      ),
    pay: async () =>
      books.staff.call(api.invoices.recordPayment, { invoiceId: (await customer.last()).id }),
  };
}

async function after(days) {
  books.server.advanceClock(days * DAY);
  await books.run();
  await books.run();
}

describe('an account that is invoiced afterwards', () => {
  test('gets an add-on at once, pays monthly, and pays no month twice', async () => {
    const { order, cancel, on, bills, pay } = await shop();
    await order('Firewall');
    await order(['firewall']);
    await pay();
    await cancel('firewall');
    expect(await on()).toEqual([]);
    await order('firewall');
    await after(32);
    await pay();
    expect([await on(), await bills()]).toEqual([['firewall'], [1500, 1500]]);

    await cancel('firewall');
    await after(62);
    expect(await bills()).toEqual([1500, 1500]);
    await order('firewall');
    expect(await bills()).toEqual([1500, 1500, 1500]);
  });

  test("does not find what it has turned off on its plan's page", async () => {
    const { customer, site, order, cancel } = await shop();
    await order('firewall malware');
    await cancel('firewall');
    const { addons } = await customer.call(api.subscriptions.show, { boltId: site.boltId });
    expect(addons).toMatchObject([{ price: 1000 }]);
  });

  test("hands a Bolt on, and the new owner renews at the new owner's price", async () => {
    const [{ site, order, bills, pay }, buyer] = [await shop(), await books.regular()];
    await books.staff.call(api.invoices.updateAccount, { customerId: buyer.id, currency: 'EUR' });
    await order('firewall');
    await pay();
    await books.staff.call(api.transfers.instant, { boltId: site.boltId, email: buyer.email });
    await after(32);
    expect(await bills()).toEqual([1500]);
    expect(await buyer.invoices()).toMatchObject([{ total: 1300, currency: 'EUR' }]);
  });

  test("stops paying for a deleted domain's firewall, and keeps the site's add-ons", async () => {
    const { customer, site, domainId, order, bills, pay } = await shop();
    await order('firewall');
    await pay();
    await order('malware');
    await pay();
    await customer.call(api.domains.delete, { siteId: site.id, domainId });
    await after(32);
    expect(await bills()).toEqual([1500, 1000, 1000]);
  });
});

describe('a checkout', () => {
  test('has one invoice for the cart, and turns nothing on until that is paid', async () => {
    const { order, offers, on, bills, pay } = await shop();
    await order('firewall, malware', true);
    await order('malware firewall', true);
    const [firewall, malware] = await offers();
    expect([await on(), await bills(), malware.checkoutId]).toEqual([
      [],
      [2500],
      firewall.checkoutId,
    ]);

    await pay();
    await after(1);
    expect([await on(), await bills()]).toEqual([['firewall', 'malware'], [2500]]);
  });

  test('is replaced when the cart changes, and can be withdrawn', async () => {
    const { order, cancel, offers, bills } = await shop();
    await order('firewall malware', true);
    await order('malware vulnerabilities', true);
    expect((await offers()).map(({ checkoutId }) => checkoutId !== null)).toEqual([
      false,
      true,
      true,
    ]);
    await cancel('malware');
    expect(await bills()).toEqual([-2500, -1500]);
    expect((await offers()).map(({ checkoutId }) => checkoutId)).toEqual([null, null, null]);
  });

  test('that has lapsed gets a new invoice for the whole cart', async () => {
    const { customer, order, on, bills, pay } = await shop();
    await order('firewall vulnerabilities', true);
    await after(30);
    await customer.call(api.invoices.pay, { invoiceId: (await customer.last()).id });
    await pay();
    expect([await on(), await bills()]).toEqual([
      ['firewall', 'vulnerabilities'],
      [-2000, 2000],
    ]);
  });

  test('is paid first again once the last paid month is over', async () => {
    const { order, cancel, on, bills, pay } = await shop();
    await order('firewall', true);
    await pay();
    await cancel('firewall');
    await after(32);
    await order('firewall', true);
    expect(await on()).toEqual([]);
    await pay();
    expect([await on(), await bills()]).toEqual([['firewall'], [1500, 1500]]);
  });

  test('is void once its domain is gone', async () => {
    const { customer, site, domainId, order, bills } = await shop();
    await order('firewall', true);
    await customer.call(api.domains.delete, { siteId: site.id, domainId });
    await after(0);
    expect(await bills()).toEqual([-1500]);
  });

  test.each([
    ['', 'Choose at least one add-on'],
    ['antivirus', 'Choose one of: firewall, malware, vulnerabilities'],
  ])('refuses %j', async (addons, message) =>
    expect((await shop()).order(addons)).rejects.toThrow(message),
  );
});

describe("staff's scanner toggle", () => {
  test('is free, withdraws an open order, and is not for the customer to undo', async () => {
    const { site, order, cancel, on, bills } = await shop();
    await order('malware', true);
    await books.staff.call(api.security.enableScanner, { siteId: site.id });
    await after(40);
    expect([await on(), await bills()]).toEqual([['malware'], [-1000]]);
    await expect(cancel('malware')).rejects.toThrow('Staff have turned this on');
    await books.staff.call(api.security.disableScanner, { siteId: site.id });
    expect(await on()).toEqual([]);
  });

  test.each([{ scansMalware: false }, { isLegacy: true }])(
    'is refused on a server with %j',
    async (flags) => {
      const { site, order } = await shop();
      await books.staff.call(api.servers.update, { serverId: 1, ...flags });
      await expect(order('malware')).rejects.toThrow('no malware scanner');
      await expect(
        books.staff.call(api.security.enableScanner, { siteId: site.id }),
      ).rejects.toThrow('no malware scanner');
      await books.staff.call(api.servers.update, {
        serverId: 1,
        scansMalware: true,
        isLegacy: false,
      });
    },
  );
});

describe('with billing off', () => {
  const server = useApiServer({ PANEL_BILLING: 'off' });

  test('add-ons simply come on', async () => {
    const person = await createUser(server);
    const { addons } = await giveAddons(
      person.client,
      (await createBolt(person)).site,
      'firewall',
      'malware',
      'vulnerabilities',
    );
    expect(addons).toMatchObject(Array(3).fill({ enabled: true, price: 0, checkoutId: null }));
    expect(await server.services.db.selectFrom('invoices').selectAll().execute()).toEqual([]);
  });
});
