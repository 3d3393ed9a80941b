import type { Choice } from '../actions/action.ts';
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

export function planSummary({
  sites,
  storage,
  dynamicRequests,
  phpMemoryLimit,
  backupDays,
}: PlanTerms): string {
  const parts = [
    sites === UNLIMITED ? 'Unlimited sites' : countOf(sites, 'site'),
    storage !== UNLIMITED && formatStorage(storage),
    dynamicRequests !== UNLIMITED && `${formatDynamicRequests(dynamicRequests)} dynamic requests`,
    `${phpMemoryLimit} MB of PHP memory`,
    `${countOf(backupDays, 'day')} of backups`,
  ];
  return parts.filter(Boolean).join(', ');
}

/** Empty for someone who is not billed. */
function planPriceText({ price, currency, trialDays }: Plan): string {
  if (price === null) return '';
  if (price === 0) return 'No charge';
  const trial = trialDays > 0 ? `, after ${countOf(trialDays, 'day')} of trial` : '';
  return `${formatPrice(price, currency)} a month or ${formatPrice(priceOfTerm(price, 'year'), currency)} a year (1 month free)${trial}`;
}

export function planChoice(plan: Plan): Choice {
  const sentences = [planPriceText(plan), planSummary(plan), plan.callToAction].filter(Boolean);
  return { value: plan.id, label: plan.name, hint: `${sentences.join('. ')}.` };
}
