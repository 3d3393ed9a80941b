import { invalid } from '../../core/api/errors.ts';
import { amountText, coinOf, share } from '../../core/rules/money.ts';
import { currentTerm, type Period } from '../../core/rules/terms.ts';
import type { CataloguePlan } from '../catalogue/plans.ts';
import type { Call } from '../http/handler.ts';
import type { AddonPrices, ServerSettings } from '../settings.ts';
import { findPayer, type Payer } from './payer.ts';

export interface Price {
  readonly cents: number;
  readonly currency: string;
}

/** The settings can name cents in a currency that has none. */
function payable(cents: number | undefined, currency: string): number | undefined {
  return cents && share(cents, 1, 1, currency);
}

/** A plan that costs nothing does so in every currency. */
export function planPriceIn({ prices }: CataloguePlan, currency: string): number | undefined {
  return (
    payable(prices[currency], currency) ?? (Object.values(prices).some(Boolean) ? undefined : 0)
  );
}

/** In the payer's currency, or else in the first that the plan is sold in. */
export function planPriceFor(plan: CataloguePlan, wanted: string): Price {
  const currency =
    planPriceIn(plan, wanted) === undefined ? (Object.keys(plan.prices)[0] ?? wanted) : wanted;
  return { cents: planPriceIn(plan, currency) ?? 0, currency };
}

export function addonPriceIn(
  settings: ServerSettings,
  addon: keyof AddonPrices,
  currency: string,
): number | undefined {
  const own = currency === settings.currency ? settings[addon] : undefined;
  return payable(settings.addonPrices[currency]?.[addon] ?? own, currency);
}

export function addonPriceFor(
  settings: ServerSettings,
  addon: keyof AddonPrices,
  payer: Pick<Payer, 'currency'>,
): Price {
  const cents = addonPriceIn(settings, addon, payer.currency);
  return cents === undefined
    ? { cents: addonPriceIn(settings, addon, settings.currency) ?? 0, currency: settings.currency }
    : { cents, currency: payer.currency };
}

/** What the caller would pay for an add-on. */
export async function offeredPrices(
  call: Call<'caller'>,
): Promise<(addon: keyof AddonPrices) => Price> {
  const { caller, settings } = call;
  const payer = caller.kind === 'person' && (await findPayer(call, caller.actsAs.customer_id));
  return (addon) =>
    settings.billing
      ? addonPriceFor(settings, addon, payer || settings)
      : { cents: 0, currency: settings.currency };
}

export function refuseUnknownCurrency(
  { currencies }: ServerSettings,
  field: string,
  currency: string,
): void {
  if (!currencies.includes(currency))
    throw invalid({
      [field]: `${currency} is not one of the provider's currencies: ${currencies.join(', ')}.`,
    });
}

export function refuseUnpayable(field: string, cents: number, currency: string): void {
  if (cents % coinOf(currency) !== 0)
    throw invalid({ [field]: `${currency} has no cents, so ${amountText(cents)} cannot be paid.` });
}

export function termAt(
  anchor: string,
  period: Period,
  now: string,
): { start: string; end: string } {
  const { start, end } = currentTerm(new Date(anchor), period, new Date(now));
  return { start: start.toISOString(), end: end.toISOString() };
}
