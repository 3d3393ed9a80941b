import type { Choice, Offer } from '../actions/action.ts';
import type { Plan } from '../api/catalogue.ts';
import { priceOfTerm } from './money.ts';
import type { PlanTerms } from './plans.ts';
import { countOf } from './text.ts';
import { formatDynamicRequests, formatPrice, formatStorage, UNLIMITED } from './units.ts';

export const PERIOD_CHOICES: readonly Choice[] = [
  { value: 'month', label: 'Monthly' },
  { value: 'year', label: 'Annual' },
];

export const UNDER_CONTRACT = 'This Bolt has a custom contract. Contact support to change it.';

export const FREE_PLAN = 'free';

export function freeLimitText(limit: number): string {
  return `Free Bolts Limit Reached. An account can have ${countOf(limit, 'free Bolt')}. Delete one to make room.`;
}

export function planIncludes({
  sites,
  storage,
  dynamicRequests,
  phpMemoryLimit,
  backupDays,
}: PlanTerms): string[] {
  return [
    sites === UNLIMITED ? 'Unlimited sites' : countOf(sites, 'site'),
    storage === UNLIMITED ? 'Unlimited storage' : `${formatStorage(storage)} of storage`,
    `${formatDynamicRequests(dynamicRequests)} dynamic requests`,
    `${phpMemoryLimit} MB of PHP memory`,
    `${countOf(backupDays, 'day')} of backups`,
  ];
}

/** Empty for someone who is not billed. */
function planPrice({ price, currency, trialDays }: Plan): Pick<Offer, 'price' | 'terms'> {
  if (!price) return { price: price === 0 ? 'No charge' : '', terms: [] };
  return {
    price: `${formatPrice(price, currency)} a month`,
    terms: [
      `or ${formatPrice(priceOfTerm(price, 'year'), currency)} a year (1 month free)`,
      ...(trialDays > 0 ? [`after ${countOf(trialDays, 'day')} of trial`] : []),
    ],
  };
}

export function planChoice(plan: Plan): Choice {
  const offer = { ...planPrice(plan), slogan: plan.callToAction, includes: planIncludes(plan) };
  const cost = `${offer.price} ${offer.terms.join(', ')}`.trim();
  const sentences = [cost, offer.includes.join(', '), offer.slogan].filter(Boolean);
  return { value: plan.id, label: plan.name, hint: `${sentences.join('. ')}.`, offer };
}
