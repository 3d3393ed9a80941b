import { afterEach, beforeAll } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { openSession } from '../../src/terminal/session.ts';
import { createBolt, useApiServer } from './api-server.ts';
import { createUser } from './people.ts';
import { useStripe } from './stripe.ts';

/** A session would end while the clock is moved on. */
async function withToken(server, person) {
  const { id, token } = await person.client.call(api.tokens.create, { name: 'years' });
  await server.services.db
    .updateTable('credentials')
    .set({ expires_at: '9999' })
    .where('id', '=', id)
    .execute();
  const { client } = await openSession({ url: server.url, token });
  return {
    ...person,
    client,
    token,
    inPerson: person.client,
    id: person.user.account_id,
    call: (op, input = {}) => client.call(op, input),
  };
}

/** An API server whose billing runs only when a test says so. `cards` adds Stripe, `prepare` other stand-ins. */
export function useBilling({ cards, prepare, ...settings } = {}) {
  const env = {
    PANEL_BILLING_SECONDS: '3600',
    PANEL_TAX_RATES: 'NO: 25',
    PANEL_BANK_DETAILS: 'IBAN NO93 8601 1117 947',
    ...settings,
  };
  const stripe =
    cards && useStripe(env, () => ({ url: server.url, now: server.services.clock.now() }));
  const standIns = prepare?.(env);
  const server = useApiServer(env);
  const books = {
    ...standIns,
    server,
    stripe,
    run: () => books.staff.call(api.invoices.run),

    /** Sets the clock. An hour or more must lie between a term's start and what depends on it. */
    setClock(time) {
      server.resetClock();
      server.advanceClock(Date.parse(time) - Date.now());
    },
    async on(day) {
      books.setClock(`${day}T13:00Z`);
      await books.run();
    },

    async customer({ name, country } = {}) {
      const person = await createUser(server, 'customer', name);
      if (country) await person.client.call(api.account.update, { country });
      const customer = await withToken(server, person);
      return Object.assign(customer, {
        invoices: async () => (await listAll(customer.client, api.invoices.list, {})).reverse(),
        notes: async () => (await listAll(customer.client, api.invoices.listNotes, {})).reverse(),
        last: async () => (await customer.invoices()).at(-1),
        bolt: async (input) => (await createBolt(customer, { site: false, ...input })).bolt.id,
      });
    },

    /** Has had the trial, so that a paid plan is billed at once. */
    async regular(details) {
      const customer = await books.customer(details);
      await server.services.db
        .updateTable('customers')
        .set({ had_trial: 1 })
        .where('id', '=', customer.id)
        .execute();
      return customer;
    },

    async payByCard(customer, invoiceId) {
      stripe.pay((await customer.call(api.invoices.pay, { invoiceId })).url);
      await stripe.deliver();
    },
  };
  beforeAll(async () => void (books.staff = await withToken(server, server.admin)));
  afterEach(() => server.resetClock());
  return books;
}
