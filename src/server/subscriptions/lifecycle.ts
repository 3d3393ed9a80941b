import { ApiError, conflict } from '../../core/api/errors.ts';
import { planTerms } from '../../core/rules/plans.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import {
  findInvoice,
  getInvoice,
  inBooks,
  linesOf,
  updateInvoice,
  type Books,
  type InvoiceRow,
} from '../billing/books.ts';
import { applyCredit } from '../billing/credit.ts';
import {
  issueInvoice,
  issueNote,
  standingPart,
  totalsOf,
  UNUSED_TIME,
} from '../billing/documents.ts';
import { getPayer, type Payer } from '../billing/payer.ts';
import { addonPriceIn, planPriceFor } from '../billing/prices.ts';
import { resumeCharges } from '../billing/recurring.ts';
import { moveUnpaidOrders } from '../billing/waiting-orders.ts';
import { selectBolts, termOf, type BoltRecord } from '../bolts/queries.ts';
import { allPlans, type CataloguePlan } from '../catalogue/plans.ts';
import { timestamp, type Services } from '../services.ts';
import { termFrom, whyOutgrown } from './outgrown.ts';
import { endNow, switchNow, type Step, type StepLine } from './proration.ts';
import {
  itemsOf,
  loadState,
  saveState,
  storageBlocks,
  type Item,
  type Deal,
  type SubscriptionState,
} from './state.ts';

/** What staff have voided or credited of an invoice is not given back a second time. */
async function withinWhatIsLeft(
  books: Books,
  state: SubscriptionState,
): Promise<SubscriptionState> {
  const items: Item[] = [];
  for (const item of state.items) {
    const { charged } = item;
    const invoice = charged && (await findInvoice(books.db, charged.invoiceId ?? 0));
    const returnable = invoice && (await standingPart(books.db, invoice, charged.amount));
    items.push(charged ? { ...item, charged: { ...charged, returnable } } : item);
  }
  return { ...state, items };
}

/** Notes on each invoice what is given back of it, so that staff cannot give that a second time. */
async function markReturned(
  { db }: Books,
  lines: readonly StepLine[],
  currency: string,
): Promise<void> {
  for (const id of new Set(lines.flatMap(({ takenFrom }) => takenFrom || []))) {
    const { total } = totalsOf(
      lines.filter(({ takenFrom }) => takenFrom === id),
      currency,
    );
    await updateInvoice(db, id, { returned: (await getInvoice(db, id)).returned - total });
  }
}

/** Writes the step's invoice or credit note with its state. Gives the invoice. */
export async function book(books: Books, step: Step): Promise<number | undefined> {
  const { state } = step;
  const { payer, currency, bolt } = state;
  await markReturned(books, step.lines, currency);
  const lines = step.lines.map((line) => ({ ...line, takenFrom: undefined }));
  const { total } = totalsOf(lines, currency);
  const invoiceId =
    total > 0
      ? await issueInvoice(
          books,
          { payer, currency, lines },
          { boltId: bolt.id, isOfSubscription: true },
        )
      : undefined;
  if (total < 0) {
    const given = lines.map((line) => ({ ...line, amount: -line.amount }));
    const credited = step.lines.find(({ takenFrom }) => takenFrom)?.takenFrom;
    const reason = state.renewsAt ? UNUSED_TIME.change : UNUSED_TIME.end;
    await issueNote(books, { payer, currency, lines: given }, { reason, invoiceId: credited });
    await applyCredit(books, payer.id);
  }
  const items = state.items.map((item) =>
    item.charged ? { ...item, charged: { invoiceId: invoiceId ?? 0, ...item.charged } } : item,
  );
  await saveState(books, { ...state, items });
  return invoiceId;
}

/** Bills each term that has begun, and gives the state that a change can then start from. */
export async function renew(books: Books, boltId: number): Promise<SubscriptionState> {
  const state = await loadState(books, boltId);
  const { renewsAt, bolt } = state;
  const isCancelled = bolt.delete_at !== null && renewsAt !== null && bolt.delete_at <= renewsAt;
  if (renewsAt === null || renewsAt > timestamp(books) || isCancelled) return state;
  await book(books, await termFrom(books, state, renewsAt));
  return renew(books, boltId);
}

export async function stateToChange(books: Books, boltId: number): Promise<SubscriptionState> {
  return withinWhatIsLeft(books, await renew(books, boltId));
}

/** The first term of a Bolt has been paid for with this invoice. */
export interface Prepaid {
  readonly plan: CataloguePlan;
  readonly invoice: InvoiceRow;
}

function firstState(
  bolt: BoltRecord,
  payer: Payer,
  plan: CataloguePlan,
  wanted: string,
): SubscriptionState {
  const { cents: price, currency } = planPriceFor(plan, wanted);
  const deal = { plan, price, period: bolt.period, storage: 0, storagePrice: 0 };
  const unset = { trialEndsAt: null, scheduled: null, contract: null };
  return {
    ...unset,
    bolt,
    payer,
    currency,
    deal,
    items: itemsOf(deal),
    anchor: bolt.term_anchor,
    renewsAt: bolt.term_anchor,
  };
}

/** Issues nothing, since the Bolt may yet be refused. Its first term is due at once. */
export async function openSubscription(
  books: Books,
  bolt: BoltRecord,
  plan: CataloguePlan,
  { invoice, mayOwe }: { invoice?: InvoiceRow; mayOwe: boolean },
): Promise<void> {
  const payer = await getPayer(books, bolt.customer_id);
  const first = firstState(bolt, payer, plan, invoice?.currency ?? payer.currency);
  const { state, lines } = switchNow(first, first.deal, first.anchor, invoice ? 0 : plan.trialDays);
  if (invoice) {
    const paid = { taxRate: linesOf(invoice)[0]?.taxRate ?? 0, invoiceId: invoice.id };
    const items = state.items.map((item) => ({
      ...item,
      charged: item.charged && { ...item.charged, ...paid },
    }));
    return saveState(books, { ...state, items });
  }
  if (lines.length > 0 && payer.paysFirst && !mayOwe)
    throw new ApiError(
      402,
      `The ${plan.name} plan is paid for before the Bolt is made. Order it through bolts/checkout.`,
    );
  return saveState(books, lines.length > 0 ? first : state);
}

/** For a Bolt that is deleted or changes hands. Its unused whole days become credit. */
export async function stopSubscription(books: Books, boltId: number): Promise<void> {
  const state = await stateToChange(books, boltId);
  await book(books, endNow(state, timestamp(books)));
  const unshared = { allocated_sites: 0, allocated_storage: 0, allocated_requests: 0 };
  await books.db.updateTable('bolts').set(unshared).where('id', '=', boltId).execute();
}

/** A paid plan starts a new term. */
export async function resumeSubscription(
  books: Books,
  boltId: number,
  change: Partial<SubscriptionState> = {},
): Promise<void> {
  const state = { ...(await loadState(books, boltId)), ...change };
  const waits = (await whyOutgrown(books, state)) !== undefined;
  const deal = waits ? state.deal : { ...state.deal, ...state.scheduled };
  const scheduled = waits ? state.scheduled : null;
  await book(books, switchNow({ ...state, scheduled }, deal, timestamp(books)));
  await resumeCharges(books, boltId);
}

/** A new owner pays the catalogue's price, in their own currency. Storage may have no price in it. */
export async function dealForNewOwner(
  services: Services,
  { deal, ...state }: SubscriptionState,
  payer: Payer,
): Promise<{ deal: Deal; currency: string; isPriced: boolean }> {
  const plan = (await allPlans(services)).find(({ id }) => id === deal.plan.id);
  const { cents: price, currency } = plan
    ? planPriceFor(plan, payer.currency)
    : { cents: deal.price, currency: state.currency };
  const block = addonPriceIn(services.settings, 'storagePrice', currency);
  const storagePrice = storageBlocks(deal.storage) * (block ?? 0);
  const isPriced = block !== undefined || deal.storage === 0;
  return { deal: { ...deal, price, storagePrice }, currency, isPriced };
}

export async function resumeForNewOwner(books: Books, boltId: number): Promise<void> {
  const { db } = books;
  await db.updateTable('invoices').set({ bolt_id: null }).where('bolt_id', '=', boltId).execute();
  await moveUnpaidOrders(books, boltId);
  const state = await loadState(books, boltId);
  const { deal, currency, isPriced } = await dealForNewOwner(books, state, state.payer);
  if (!isPriced && state.payer.isBilled)
    throw conflict(`Extra storage has no price in ${currency}, which the new owner pays in.`);
  await resumeSubscription(books, boltId, { deal, currency, contract: null, scheduled: null });
}

/** Bolts from before there was billing get their plan as it is now, and pay from their next term. */
export async function adoptOlderBolts(services: Services): Promise<void> {
  const older = await selectBolts(services.db).where('plan_terms', '=', '').execute();
  if (older.length === 0) return;
  const plans = await allPlans(services);
  await inBooks(services, async (books) => {
    for (const bolt of older) {
      const unlisted = {
        ...planTerms.parse({ id: bolt.plan, name: bolt.plan, sites: UNLIMITED }),
        prices: {},
        trialDays: 0,
        retired: true,
      };
      const payer = await getPayer(books, bolt.customer_id);
      const state = firstState(
        bolt,
        payer,
        plans.find(({ id }) => id === bolt.plan) ?? unlisted,
        payer.currency,
      );
      await saveState(books, {
        ...state,
        renewsAt: bolt.deleted_at ? null : termOf(books, bolt).end.toISOString(),
      });
    }
  });
}
