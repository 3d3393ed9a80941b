import type { InvoiceLine } from '../../core/api/invoices.ts';
import { DAY } from '../../core/rules/dates.ts';
import { priceOfTerm, share } from '../../core/rules/money.ts';
import { termAt } from '../billing/prices.ts';
import { itemsOf, type Deal, type Item, type SubscriptionState } from './state.ts';

/** A negative line gives back what is unused of the invoice `takenFrom`. */
export type StepLine = InvoiceLine & { readonly takenFrom?: number };

/** A new state, and what getting there costs. */
export interface Step {
  readonly state: SubscriptionState;
  readonly lines: readonly StepLine[];
}

/** A day that has begun belongs to a new deal (`ceil`), and is used up if the subscription ends (`floor`). */
type Rounding = 'ceil' | 'floor';

function daysBetween(from: string, to: string, rounding: Rounding = 'ceil'): number {
  return Math.max(0, Math[rounding]((Date.parse(to) - Date.parse(from)) / DAY));
}

export function isOnTrial({ trialEndsAt }: SubscriptionState, now: string): boolean {
  return trialEndsAt !== null && trialEndsAt > now;
}

export function hasPaidTerm({ items }: SubscriptionState): boolean {
  return items.some(({ charged }) => charged !== undefined);
}

function unusedLine(
  { bolt, currency }: SubscriptionState,
  { name, charged }: Item,
  now: string,
  rounding: Rounding,
): StepLine[] {
  if (!charged) return [];
  const { from, to, taxRate, invoiceId: takenFrom } = charged;
  const whole = daysBetween(from, to);
  const amount = share(
    -(charged.returnable ?? charged.amount),
    Math.min(whole, daysBetween(now, to, rounding)),
    whole,
    currency,
  );
  return amount === 0
    ? []
    : [
        {
          description: `Unused: ${name} for ${bolt.name}`,
          amount,
          taxRate,
          from: now,
          to,
          takenFrom,
        },
      ];
}

/** Charges the items that are not charged yet, from `from` to the end of the term that it is in. */
function chargeRest(state: SubscriptionState, from: string): Step {
  const { bolt, payer, currency, deal } = state;
  const { start, end: to } = termAt(state.anchor, deal.period, from);
  const lines: InvoiceLine[] = [];
  const items = state.items.map((item) => {
    const amount = share(
      priceOfTerm(item.price, deal.period),
      daysBetween(from, to),
      daysBetween(start, to),
      currency,
    );
    if (item.charged || amount === 0 || !payer.isBilled) return item;
    const charged = { amount, taxRate: payer.taxRate, from, to };
    lines.push({ ...charged, description: `${item.name} for ${bolt.name}` });
    return { ...item, charged };
  });
  return { state: { ...state, items, renewsAt: to }, lines };
}

/** The next term, with the change that has waited for it. */
export function nextTerm(state: SubscriptionState, start: string): Step {
  const deal = { ...state.deal, ...state.scheduled };
  const startsAnew = state.trialEndsAt !== null || deal.period !== state.deal.period;
  const anchor = startsAnew ? start : state.anchor;
  return chargeRest(
    { ...state, deal, anchor, items: itemsOf(deal), scheduled: null, trialEndsAt: null },
    start,
  );
}

/** Another deal from now on. `trialDays` are given to a customer's first paid plan. */
export function switchNow(state: SubscriptionState, deal: Deal, now: string, trialDays = 0): Step {
  const { payer } = state;
  const costs = payer.isBilled && deal.price + deal.storagePrice > 0;
  const next = { ...state, deal, items: itemsOf(deal) };
  const getsTrial = trialDays > 0 && deal.price > 0 && !payer.hadTrial && !hasPaidTerm(state);
  if (costs && (isOnTrial(state, now) || getsTrial)) {
    const trialEndsAt = isOnTrial(state, now)
      ? state.trialEndsAt
      : new Date(Date.parse(now) + trialDays * DAY).toISOString();
    return { state: { ...next, trialEndsAt, renewsAt: trialEndsAt }, lines: [] };
  }
  const startsAnew = deal.period !== state.deal.period || (costs && !hasPaidTerm(state));
  const stays = (old: Item): boolean =>
    !startsAnew && next.items.some(({ name, price }) => name === old.name && price === old.price);
  const items = next.items.map(
    (item) => state.items.find((old) => old.key === item.key && stays(old)) ?? item,
  );
  const charge = chargeRest(
    { ...next, items, trialEndsAt: null, anchor: startsAnew ? now : state.anchor },
    now,
  );
  const unused = state.items
    .filter((old) => !stays(old))
    .flatMap((old) => unusedLine(state, old, now, 'ceil'));
  return { state: charge.state, lines: [...charge.lines, ...unused] };
}

export function endNow(state: SubscriptionState, now: string): Step {
  return {
    state: { ...state, items: itemsOf(state.deal), renewsAt: null },
    lines: state.items.flatMap((item) => unusedLine(state, item, now, 'floor')),
  };
}
