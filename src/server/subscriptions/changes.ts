import { beingDeleted, conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { subscriptionsApi, type Quote } from '../../core/api/subscriptions.ts';
import { noDedicatedText } from '../../core/rules/billing.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { priceOfTerm } from '../../core/rules/money.ts';
import { UNDER_CONTRACT } from '../../core/rules/plan-texts.ts';
import { exceeds, planTerms } from '../../core/rules/plans.ts';
import type { Period } from '../../core/rules/terms.ts';
import { countOf } from '../../core/rules/text.ts';
import { formatLimit, formatPrice, formatStorage, UNLIMITED } from '../../core/rules/units.ts';
import { hasStaffPowers } from '../access/caller.ts';
import type { Books } from '../billing/books.ts';
import { totalsOf } from '../billing/documents.ts';
import type { Payer } from '../billing/payer.ts';
import {
  addonPriceIn,
  planPriceFor,
  planPriceIn,
  refuseUnpayable,
  type Price,
} from '../billing/prices.ts';
import { allowancesOf, useOf, type Amounts } from '../bolts/allowances.ts';
import { refuseBeyondFreeLimit } from '../bolts/free-limit.ts';
import { choosePlan, termsText, type CataloguePlan } from '../catalogue/plans.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { hasPaidTerm, switchNow, type Step } from './proration.ts';
import { dealName, storageBlocks, type Deal, type SubscriptionState } from './state.ts';

export interface Wish {
  readonly plan?: string;
  readonly period?: Period;
  /** In GB. */
  readonly extraStorage?: number;
}

export interface Change extends Step {
  readonly when: Quote['when'];
}

const PLAN_MEMBERS = ['plan', 'price', 'period'];

function without(scheduled: Partial<Deal> | null, part: Partial<Deal>): Partial<Deal> {
  const gone = 'plan' in part ? PLAN_MEMBERS : Object.keys(part);
  return Object.fromEntries(
    Object.entries(scheduled ?? {}).filter(([name]) => !gone.includes(name)),
  );
}

/** Only a limit that is lowered counts, so that a Bolt which is over one can still raise another. */
export function refuseBelowUse(
  field: string,
  used: Amounts,
  before: Amounts,
  after: Amounts,
): void {
  const texts = {
    sites: `it has ${countOf(used.sites, 'site')}, and would be allowed ${after.sites}`,
    storage: `it uses ${formatStorage(used.storage)} of storage, and would be allowed ${formatStorage(after.storage)}`,
    requests: `it has had ${formatLimit(used.requests)} dynamic requests this month, and would be allowed ${formatLimit(after.requests)}`,
  };
  const over = (['sites', 'storage', 'requests'] as const).filter(
    (name) =>
      exceeds(used[name], after[name]) &&
      (before[name] === UNLIMITED || after[name] < before[name]),
  );
  if (over.length > 0)
    throw invalid({
      [field]: `That is less than the Bolt uses: ${over.map((name) => texts[name]).join('; ')}.`,
    });
}

export async function refuseIfTooSmall(
  services: Services,
  field: string,
  { bolt }: SubscriptionState,
  deal: Deal,
): Promise<void> {
  const next = { ...bolt, plan_terms: termsText(deal.plan), extra_storage: deal.storage };
  const [before, after] = [
    await allowancesOf(services.db, bolt),
    await allowancesOf(services.db, next),
  ];
  const used = await useOf(services, bolt);
  refuseBelowUse(field, bolt.is_provider ? { ...used, sites: 0 } : used, before, after);
}

/** More applies now. Less waits for the end of a term that has been paid for. */
function timed(
  books: Books,
  state: SubscriptionState,
  part: Partial<Deal>,
  isMore: boolean,
  trialDays = 0,
): Change {
  const scheduled = without(state.scheduled, part);
  if (isMore || !hasPaidTerm(state) || !state.payer.isBilled)
    return {
      when: 'now',
      ...switchNow(
        { ...state, scheduled },
        { ...state.deal, ...part },
        timestamp(books),
        trialDays,
      ),
    };
  return { when: 'term_end', lines: [], state: { ...state, scheduled: { ...scheduled, ...part } } };
}

function priceIn(plan: CataloguePlan, state: SubscriptionState): Price {
  const { payer, currency, deal } = state;
  if (!hasPaidTerm(state) && deal.storage === 0) return planPriceFor(plan, payer.currency);
  const cents = planPriceIn(plan, currency);
  if (cents === undefined)
    throw invalid({ plan: `The ${plan.name} plan has no price in ${currency}.` });
  return { cents, currency };
}

async function planChange(
  call: Call<'bolt'> & Books,
  state: SubscriptionState,
  wish: Wish,
): Promise<Change> {
  const { deal, bolt, payer } = state;
  if (state.contract !== null) throw conflict(UNDER_CONTRACT);
  const plan = await choosePlan(call, wish.plan ?? deal.plan.id);
  const period = wish.period ?? deal.period;
  const { cents: price, currency } = priceIn(plan, state);
  if (termsText(plan) === bolt.plan_terms && period === deal.period)
    throw invalid({
      plan: `The Bolt is on this plan already.${state.scheduled ? ' To stay on it, withdraw the scheduled change.' : ''}`,
    });
  if (!hasStaffPowers(call.caller)) {
    if (bolt.dedicated && !plan.dedicated && plan.id !== bolt.plan)
      throw invalid({ plan: noDedicatedText(plan) });
    if (plan.id !== bolt.plan) await refuseBeyondFreeLimit(call, payer.id, plan.id);
  }
  const part = { plan: planTerms.parse(plan), price, period };
  await refuseIfTooSmall(call, 'plan', state, { ...deal, ...part });
  const isMore = price >= deal.price && !(deal.period === 'year' && period === 'month');
  return timed(call, { ...state, currency }, part, isMore, plan.trialDays);
}

async function storageChange(
  books: Books,
  state: SubscriptionState,
  gigabytes: number,
): Promise<Change> {
  const { deal, currency, payer } = state;
  const storage = gigabytes * 1024;
  const block = addonPriceIn(books.settings, 'storagePrice', currency);
  if (deal.plan.storage === UNLIMITED && storage > 0)
    throw invalid({ extraStorage: "The plan's storage has no limit." });
  if (block === undefined && payer.isBilled)
    throw invalid({ extraStorage: `Extra storage has no price in ${currency}.` });
  if (storage === deal.storage)
    throw invalid({ extraStorage: `The Bolt has ${gigabytes} GB of extra storage already.` });
  const part = { storage, storagePrice: storageBlocks(storage) * (block ?? 0) };
  await refuseIfTooSmall(books, 'extraStorage', state, { ...deal, ...part });
  return timed(books, state, part, storage > deal.storage);
}

/** The preview and the change itself both come from here. */
export function changeFor(
  call: Call<'bolt'> & Books,
  state: SubscriptionState,
  wish: Wish,
): Promise<Change> {
  if (state.renewsAt === null || state.renewsAt <= timestamp(call))
    throw conflict(beingDeleted('Bolt'));
  if (wish.extraStorage === undefined) return planChange(call, state, wish);
  if (wish.plan ?? wish.period)
    throw invalid({ extraStorage: 'Change the plan or the storage, one at a time.' });
  return storageChange(call, state, wish.extraStorage);
}

/** Applies now, whichever way the price moves. */
export async function contractChange(
  books: Books,
  state: SubscriptionState,
  { price, note, ...wish }: ParsedInputOf<typeof subscriptionsApi.contract>,
): Promise<Change> {
  const { deal, currency } = state;
  const listed =
    wish.plan !== undefined || price === undefined
      ? await choosePlan(books, wish.plan ?? deal.plan.id)
      : undefined;
  const cents = price ?? (listed && planPriceIn(listed, currency));
  if (cents === undefined)
    throw invalid({ price: `The plan has no price in ${currency}, so give one.` });
  refuseUnpayable('price', cents, currency);
  const part = {
    plan: planTerms.parse(listed ?? deal.plan),
    price: cents,
    period: wish.period ?? deal.period,
  };
  await refuseIfTooSmall(books, 'plan', state, { ...deal, ...part });
  return timed(books, { ...state, contract: price === undefined ? null : note }, part, true);
}

/** What a deal costs in each term, or nothing if it is free. */
export function regularPrice(deal: Deal, currency: string, payer: Payer): string | undefined {
  const cents = priceOfTerm(deal.price + deal.storagePrice, deal.period);
  if (cents === 0) return undefined;
  return `${formatPrice(cents, currency)} a ${deal.period}${payer.taxRate ? ' before tax' : ''}`;
}

export function quoteOf({ when, state, lines }: Change): Quote {
  const { currency, payer, trialEndsAt, renewsAt } = state;
  // The next term also brings what was scheduled before this change.
  const next = { ...state.deal, ...state.scheduled };
  const deal = when === 'term_end' ? next : state.deal;
  const { total, tax } = totalsOf(lines, currency);
  const money = (cents: number): string => formatPrice(cents, currency) + (tax ? ' with tax' : '');
  const day = formatDate(renewsAt ?? 0);
  const regular = regularPrice(next, currency, payer) ?? 'nothing';
  const now =
    total > 0
      ? `${money(total)} is charged now.`
      : total < 0
        ? `${money(-total)} is credited.`
        : 'Nothing is charged now.';
  const text =
    when === 'term_end'
      ? `It applies when the term ends on ${day}, and then costs ${regular}. ${now}`
      : `It applies at once. ${now} ${trialEndsAt ? 'When the trial ends on' : 'From'} ${day} it costs ${regular}.`;
  return {
    when,
    lines: [...lines],
    total,
    currency,
    text: `${dealName(deal)}. ${payer.isBilled ? text : 'It applies at once.'}`,
  };
}
