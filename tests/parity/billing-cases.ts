import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { mailsTo } from '../support/accounts.ts';
import { createBolt } from '../support/api-server.ts';
import { createUser, unique } from '../support/people.ts';
import { becomes, runSql } from './scenes.ts';

/** A customer whose trial is over, with a Bolt on Pro and its first invoice. */
async function billedScene(platform) {
  const person = await createUser(platform, 'customer', unique('Person'));
  const customerId = person.user.account_id;
  runSql(platform, 'update customers set had_trial = 1 where id = ?', customerId);
  const { bolt } = await createBolt(person, { plan: 'pro', site: false });
  const call = (op, input) =>
    platform.admin.client.call(op, { boltId: bolt.id, customerId, ...input });
  return { person, bolt, customerId, call };
}

async function planScene(platform, op, input) {
  const { person, bolt, call } = await billedScene(platform);
  if (op) await call(op, input);
  const shown = () => call(api.subscriptions.show);
  return {
    person,
    shown,
    row: await shown(),
    place: 'bolts',
    site: { title: bolt.name },
    key: 'P',
    opens: 'a actions',
    ownPage: true,
    path: webPaths.plan(bolt.id),
  };
}

async function invoiceScene(platform, isPaid) {
  const { call } = await billedScene(platform);
  const shown = async () => (await call(api.invoices.list)).rows[0];
  if (isPaid) await call(api.invoices.recordPayment, { invoiceId: (await shown()).id });
  const row = await shown();
  return {
    person: platform.admin,
    row,
    shown,
    place: 'invoices',
    path: `${webPaths.invoices}?q=${row.number}`,
    values: { amount: '10,50' },
  };
}

async function accountScene(platform) {
  const { person, call } = await billedScene(platform);
  const shown = () => call(api.invoices.account);
  return {
    person: platform.admin,
    row: await shown(),
    shown,
    place: 'customers',
    site: { title: person.user.account_name },
    key: 'B',
    opens: 'Credit',
    ownPage: true,
    path: webPaths.customer(person.user.user_id),
  };
}

async function catalogueScene(platform, key) {
  const { client } = platform.admin;
  const row = key
    ? undefined
    : await client.call(api.plans.create, { key: unique('plan'), name: unique('Plan') });
  const shown = async () =>
    (await listAll(client, api.plans.list, {})).find((plan) => plan.key === (key ?? row.key));
  return { person: platform.admin, row, shown, place: 'plans', path: webPaths.plans };
}

export const BILLING_CASES = {
  'subscriptions.switch': async (platform) =>
    becomes(await planScene(platform), { plan: { id: 'business' } }),
  'subscriptions.storage': async (platform) =>
    becomes(await planScene(platform), { extraStorage: 20 }),
  'subscriptions.withdraw': async (platform) =>
    becomes(await planScene(platform, api.subscriptions.update, { plan: 'free' }), {
      scheduled: null,
    }),
  'subscriptions.cancel': async (platform) =>
    becomes(await planScene(platform), { status: 'non_renewing' }),
  'subscriptions.restore': async (platform) =>
    becomes(await planScene(platform, api.subscriptions.cancel), { status: 'active' }),
  'subscriptions.contract': async (platform) =>
    becomes(
      { ...(await planScene(platform)), person: platform.admin, values: { price: '49' } },
      { custom_contract: true, plan_price: 4900 },
    ),

  async 'invoices.withdraw'(platform) {
    const person = await createUser(platform);
    const order = { name: unique('bolt'), plan: 'pro', site: false };
    const { id: invoiceId } = await person.client.call(api.subscriptions.checkout, order);
    const shown = () => person.client.call(api.invoices.show, { invoiceId });
    return becomes(
      { person, row: await shown(), shown, place: 'invoices', path: webPaths.invoices },
      { status: 'voided' },
    );
  },

  'invoices.recordPayment': async (platform) =>
    becomes(await invoiceScene(platform), { amountPaid: 1050 }),
  'invoices.credit': async (platform) =>
    becomes(await invoiceScene(platform), { creditUsed: 1050 }),
  'invoices.refund': async (platform) =>
    becomes(await invoiceScene(platform, true), { amountRefunded: 1050 }),
  'invoices.void': async (platform) =>
    becomes({ ...(await invoiceScene(platform)), values: {} }, { status: 'voided' }),
  'invoices.setCurrency': async (platform) =>
    becomes(await accountScene(platform), { currency: 'EUR' }),
  'invoices.setPaysFirst': async (platform) =>
    becomes(await accountScene(platform), { use_checkout: true }),

  async 'invoices.run'(platform) {
    const { person, customerId } = await billedScene(platform);
    runSql(platform, "update invoices set remind_at = '2000' where customer_id = ?", customerId);
    const check = async () =>
      expect((await mailsTo(platform, person.email))[0].subject).toContain('Reminder');
    return { person: platform.admin, place: 'invoices', path: webPaths.invoices, check };
  },

  async 'allocation.allocate'(platform) {
    const { person, customerId, call } = await billedScene(platform);
    await call(api.allocation.grant, { sites: 5, storage: 50 });
    const shown = async () => (await call(api.allocation.list)).rows[0];
    return becomes(
      {
        person,
        row: await shown(),
        shown,
        place: 'allocation',
        path: webPaths.allocation(customerId),
      },
      { sites: 2, storage: 10 },
    );
  },

  async 'allocation.grant'(platform) {
    const { person, call } = await billedScene(platform);
    const [row] = (await call(api.users.listCustomers)).rows;
    const scene = {
      person: platform.admin,
      row,
      place: 'customers',
      path: `${webPaths.customers}?q=${person.email}`,
    };
    return becomes(
      { ...scene, shown: () => call(api.allocation.bucket) },
      { granted: { sites: 10, storage: 100 } },
    );
  },

  'plans.create': async (platform) =>
    becomes(await catalogueScene(platform, 'agency'), { prices: { USD: 14900 }, sites: 40 }),
  'plans.edit': async (platform) =>
    becomes(await catalogueScene(platform), { prices: { USD: 3500 }, trialDays: 7 }),
  'plans.setLimits': async (platform) => becomes(await catalogueScene(platform), { sites: 12 }),
};
