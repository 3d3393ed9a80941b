import type { NewBolt } from '../../core/api/bolts.ts';
import { ApiError, conflict } from '../../core/api/errors.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { priceOfTerm } from '../../core/rules/money.ts';
import { nameKey } from '../../core/rules/text.ts';
import { AgentRefusal } from '../../host/operations.ts';
import { countAttempt } from '../auth/rate-limit.ts';
import { checkNewBolt, createBolt, serverFor } from '../bolts/create.ts';
import type { CataloguePlan } from '../catalogue/plans.ts';
import { advanceOrder } from '../certificates/order-jobs.ts';
import { getCertificate } from '../certificates/queries.ts';
import { withLease } from '../db/leases.ts';
import type { Call } from '../http/handler.ts';
import { startNow } from '../jobs/enqueue.ts';
import { deliverAddons } from '../security/orders.ts';
import type { Services } from '../services.ts';
import { itemName } from '../subscriptions/state.ts';
import { findUserByEmail, getUser } from '../users/accounts.ts';
import { getInvoice, inBooks, updateInvoice, type InvoiceRow } from './books.ts';
import { issueInvoice } from './documents.ts';
import { getPayer } from './payer.ts';
import { planPriceFor } from './prices.ts';
import type { Charge } from './recurring.ts';
import { cancelPurchase } from './settle.ts';

export type Purchase =
  | { readonly kind: Charge['kind']; readonly subjectId: number }
  | {
      readonly kind: 'bolt';
      readonly userId: number;
      readonly input: NewBolt;
      readonly plan: CataloguePlan;
    };

function purchaseOf({ purchase }: InvoiceRow): Purchase | undefined {
  return purchase ? (JSON.parse(purchase) as Purchase) : undefined;
}

export function ordersBolt(invoice: InvoiceRow): boolean {
  return invoice.amount_due > 0 && purchaseOf(invoice)?.kind === 'bolt';
}

function isSameOrder(one: NewBolt, other: NewBolt): boolean {
  const hasSameKey = one.requestKey !== undefined && one.requestKey === other.requestKey;
  return hasSameKey || nameKey(one.name) === nameKey(other.name);
}

/** Asking again for the same Bolt gives the same invoice. */
export async function orderBolt(call: Call<'account'>, input: NewBolt): Promise<number> {
  const order = await checkNewBolt(call, input);
  await serverFor(call, input, order);
  const payer = await getPayer(call, order.customerId);
  const { cents, currency } = planPriceFor(order.plan, payer.currency);
  if (!payer.isBilled || cents === 0)
    throw conflict('This Bolt costs nothing. Create it without a checkout.');
  await countAttempt(call, {
    name: `checkouts of customer ${payer.id}`,
    allowed: 30,
    window: HOUR,
    counted: 'checkouts have been opened',
  });
  const owner = await findUserByEmail(call.db, payer.email);
  const description = `${itemName(order.plan, input.period)} for ${input.name}, the first ${input.period}`;
  const lines = [{ description, amount: priceOfTerm(cents, input.period), taxRate: payer.taxRate }];
  return inBooks(call, async (books) => {
    const open = books.db
      .selectFrom('invoices')
      .selectAll()
      .where('customer_id', '=', payer.id)
      .where('amount_due', '>', 0);
    for (const invoice of await open.execute()) {
      const earlier = purchaseOf(invoice);
      if (earlier?.kind !== 'bolt' || !isSameOrder(earlier.input, input)) continue;
      if (invoice.lines !== JSON.stringify(lines) || invoice.currency !== currency) {
        await cancelPurchase(books, invoice.id, 'It was ordered again on other terms.');
        continue;
      }
      await updateInvoice(books.db, invoice.id, {
        purchase: JSON.stringify({ ...earlier, input }),
      });
      return invoice.id;
    }
    const purchase = { kind: 'bolt', userId: owner?.id ?? 0, input, plan: order.plan } as const;
    return issueInvoice(books, { payer, currency, lines }, { purchase });
  });
}

/** Each may be repeated. Accelerated Domains waits for staff, who can now fulfil it. */
async function handOut(
  services: Services,
  invoice: InvoiceRow,
  purchase: Purchase,
): Promise<number | null> {
  if (purchase.kind === 'bolt') {
    const { userId, input, plan } = purchase;
    const caller = { actsAs: await getUser(services.db, userId), staffPowers: false };
    const requestKey = input.requestKey ?? `invoice ${invoice.id}`;
    return createBolt(
      { ...services, caller, meta: {} },
      { ...input, requestKey },
      { plan, invoice },
    );
  }
  if (purchase.kind === 'certificate') {
    const certificate = await getCertificate(services.db, purchase.subjectId);
    if (!certificate.bundle) await startNow(services, await advanceOrder(services, certificate));
  }
  if (purchase.kind === 'security') await deliverAddons(services, invoice.id);
  return invoice.bolt_id;
}

export function deliver(services: Services, invoiceId: number): Promise<void> {
  return withLease(services, `delivery of invoice ${invoiceId}`, async () => {
    const invoice = await getInvoice(services.db, invoiceId);
    const purchase = purchaseOf(invoice);
    if (!purchase || invoice.outcome !== 'due') return;
    try {
      const bolt_id = await handOut(services, invoice, purchase);
      await updateInvoice(services.db, invoiceId, { outcome: 'delivered', bolt_id });
    } catch (error) {
      if (!(error instanceof ApiError || error instanceof AgentRefusal)) throw error;
      const why = `It could not be delivered, so its price has become credit. ${error.message}`;
      await inBooks(services, (books) => cancelPurchase(books, invoiceId, why));
    }
  });
}
