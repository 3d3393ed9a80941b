import fc from 'fast-check';
import { expect, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { listAll } from '../../src/core/client/paging.ts';
import { DAY } from '../../src/core/rules/dates.ts';
import { runBilling } from '../../src/server/billing/run.ts';
import { useBilling } from '../support/billing.ts';
const books = useBilling();
const { server } = books;

const sum = (rows, amountOf) => rows.reduce((total, row) => total + amountOf(row), 0);

/** A run whose process dies after so many statements: none after them reaches the database. */
async function crashingRun(statements) {
  let left = statements;
  const db = server.services.db.withPlugin({
    transformQuery({ node }) {
      if (left-- <= 0) throw new Error('killed');
      return node;
    },
    transformResult: async ({ result }) => result,
  });
  await runBilling({ ...server.services, db, log: { info() {}, error() {} } }).catch(
    () => undefined,
  );
}

const step = (kind, value = fc.constant()) => fc.record({ kind: fc.constant(kind), value });
const cents = fc.integer({ min: 1, max: 15000 });
const days = step('wait', fc.integer({ min: 1, max: 45 }));
const STEPS = fc.array(
  fc.oneof(
    days,
    days,
    step('run'),
    step('crash', fc.integer({ min: 1, max: 40 })),
    step(
      'plan',
      fc.record({
        plan: fc.constantFrom('free', 'pro', 'business', 'scale'),
        period: fc.constantFrom('month', 'month', 'year'),
      }),
    ),
    step('storage', fc.constantFrom(0, 10, 30)),
    step('pay', cents),
    step('credit', cents),
    step('refund', cents),
    ...['withdraw', 'cancel', 'restore', 'delete', 'void'].map((kind) => step(kind)),
  ),
  { minLength: 25, maxLength: 25 },
);

async function take(customer, boltId, { kind, value }) {
  // As staff, who go on where a blocked customer could not.
  const call = (op, input) => books.staff.call(op, { boltId, ...input });
  const onInvoice = async (op, suits) => {
    const invoice = (await customer.invoices()).find(suits);
    if (invoice) await call(op, { invoiceId: invoice.id, amount: value });
  };
  const isOpen = ({ amountDue }) => amountDue > 0;
  const steps = {
    wait: async () => server.advanceClock(value * DAY),
    run: () => Promise.all([books.run(), books.run()]),
    crash: () => crashingRun(value),
    plan: () => call(api.subscriptions.update, value),
    storage: () => call(api.subscriptions.quota, { extraStorage: value }),
    delete: () => call(api.bolts.delete, { cancelImmediately: true }),
    pay: () => onInvoice(api.invoices.recordPayment, isOpen),
    void: () => onInvoice(api.invoices.void, isOpen),
    credit: () => onInvoice(api.invoices.credit, ({ total }) => total >= value),
    refund: () => onInvoice(api.invoices.refund, ({ amountPaid }) => amountPaid > 0),
  };
  await (steps[kind]?.() ?? call(api.subscriptions[kind])).catch((error) => {
    if (![404, 409, 422].includes(error.status)) throw error;
  });
}

async function expectBalance(customer) {
  const [invoices, notes] = [await customer.invoices(), await customer.notes()];
  const payments = await server.services.db
    .selectFrom('payments')
    .selectAll()
    .where('invoice_id', 'in', [0, ...invoices.map(({ id }) => id)])
    .execute();
  const { due, credit } = await customer.call(api.invoices.account);
  const billed = sum(
    invoices.filter(({ status }) => status !== 'voided'),
    ({ total }) => total,
  );
  // What was paid beyond an invoice is among the credit notes.
  const paid =
    sum(payments, ({ amount }) => amount) - sum(invoices, ({ amountRefunded }) => amountRefunded);
  expect(billed - sum(notes, ({ total }) => total) - paid).toBe((due.USD ?? 0) - (credit.USD ?? 0));
  // Tax is rounded on each document, so each may be a cent out.
  const givenBack = sum(
    notes.filter(({ reasonCode }) => reasonCode !== 'overpayment'),
    ({ total }) => total,
  );
  expect(givenBack, 'more is given back than was billed').toBeLessThanOrEqual(
    billed + notes.length,
  );
  expect(Math.min(due.USD ?? 0, credit.USD ?? 0), 'credit lies unused beside a debt').toBe(0);
  return { invoices, notes };
}

/** A stretch may be charged again only where what was unused of it has been given back. */
function expectBilledOnce({ invoices, notes }) {
  const lines = [
    ...invoices.flatMap(({ lines }) => lines),
    ...notes.flatMap(({ lines }) => lines.map((line) => ({ ...line, amount: -line.amount }))),
  ].filter(({ from }) => from);
  const key = ({ description, from }) => `${description} ${from}`;
  const charges = lines.filter(({ amount }) => amount > 0);
  expect(new Set(charges.map(key)).size).toBe(charges.length);
  const plans = lines.filter(({ description }) => !/storage/i.test(description));
  for (const { from } of plans) {
    // Up to a day is kept at a deletion, so the count is taken a little later.
    const moment = new Date(Date.parse(from) + 1.1 * DAY).toISOString();
    const covering = plans.filter((line) => line.from <= moment && moment < line.to);
    const isWrittenOff =
      invoices.some(({ status }) => status === 'voided') ||
      notes.some(({ reasonCode }) => !reasonCode.startsWith('subscription'));
    if (!isWrittenOff)
      expect(
        sum(covering, ({ amount }) => Math.sign(amount)),
        moment,
      ).toBeLessThanOrEqual(1);
  }
}

test(
  'the books balance and no period is billed twice, whatever is changed, repeated or killed',
  { timeout: 180_000 },
  async () => {
    const issued = new Map();
    const property = fc.asyncProperty(STEPS, async (steps) => {
      server.resetClock();
      const customer = await books.customer({ country: 'NO' });
      const boltId = await customer.bolt({ plan: 'pro' });
      for (const next of [...steps, { kind: 'run' }]) {
        await take(customer, boltId, next);
        const documents = await expectBalance(customer);
        expectBilledOnce(documents);
        for (const { number, lines, total } of [...documents.invoices, ...documents.notes]) {
          expect({ lines, total }).toEqual(issued.get(number) ?? { lines, total });
          issued.set(number, { lines, total });
        }
      }
      // Otherwise the next customer's clock would go on billing this one.
      await take(customer, boltId, { kind: 'delete' });
    });
    await fc.assert(property, { seed: 8, numRuns: 12, endOnFailure: true });

    for (const op of [api.invoices.list, api.invoices.listNotes]) {
      const ids = (await listAll(books.staff.client, op, {})).map(({ id }) => id).reverse();
      expect(ids.length).toBeGreaterThan(12);
      expect(ids).toEqual(ids.map((_id, index) => index + 1));
    }
  },
);

test('a run that is killed at any statement leaves each term to be billed once', async () => {
  const customer = await books.regular();
  await customer.bolt({ plan: 'pro' });
  server.advanceClock(70 * DAY);
  for (let statements = 1; (await customer.invoices()).length < 3; statements++) {
    await crashingRun(statements);
    expect([1, 3]).toContain((await customer.invoices()).length);
  }
  await books.run();
  expect((await customer.invoices()).map(({ total }) => total)).toEqual([2900, 2900, 2900]);
});
