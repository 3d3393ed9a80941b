import { cancellationText, scheduledText, SUBSCRIPTION_ACTIONS } from '../actions/subscriptions.ts';
import type { Subscription } from '../api/subscriptions.ts';
import { formatDate, SECOND } from '../rules/dates.ts';
import { planIncludes } from '../rules/plan-texts.ts';
import { countOf } from '../rules/text.ts';
import { formatPrice } from '../rules/units.ts';
import { NONE, type Column, type Tone, type View } from './view.ts';

const STATUSES: Record<Subscription['status'], { word: string; tone: Tone }> = {
  in_trial: { word: 'trial', tone: 'secondary' },
  active: { word: 'active', tone: 'good' },
  non_renewing: { word: 'cancelled', tone: 'busy' },
  cancelled: { word: 'ended', tone: 'neutral' },
};

function statusText({ status, trial_days_left }: Subscription): string {
  return status === 'in_trial'
    ? `trial, ${countOf(trial_days_left, 'day')} left`
    : STATUSES[status].word;
}

function addonLines({ addons }: Subscription): string[] {
  return addons.map(
    ({ name, price, currency, period }) => `${name}: ${formatPrice(price, currency)} a ${period}`,
  );
}

const PLAN: View<Subscription>['columns'] = [
  {
    label: 'Plan',
    text: ({ plan, custom_contract }) =>
      plan.name + (custom_contract ? ', by custom contract' : ''),
  },
  {
    label: 'Includes',
    text: ({ plan }) => planIncludes(plan).join(', '),
    lines: ({ plan }) => planIncludes(plan),
  },
  {
    label: 'Extra storage',
    text: ({ extraStorage }) => (extraStorage > 0 ? `${extraStorage} GB` : NONE),
  },
];

const MONEY: Column<Subscription>[] = [
  { label: 'Status', text: statusText, tone: ({ status }) => STATUSES[status].tone },
  {
    label: 'Price',
    text: (row) =>
      `${formatPrice(row.plan_price, row.currency_code)} a ${row.billing_period_unit}, before tax`,
  },
  { label: 'Add-ons', text: (row) => addonLines(row).join('; ') || NONE, lines: addonLines },
  {
    label: 'Term ends',
    text: ({ renewal_date }) => (renewal_date ? formatDate(renewal_date * SECOND) : NONE),
  },
];

const planView: View<Subscription> = {
  title: 'Plan',
  purpose: 'What this Bolt may hold.',
  empty: '',
  columns: PLAN,
  actions: SUBSCRIPTION_ACTIONS,
  notice: (row) => (row.status === 'non_renewing' ? cancellationText(row) : scheduledText(row)),
};

/** What is not billed shows nothing of money. */
export function subscriptionView({ billed }: Pick<Subscription, 'billed'>): View<Subscription> {
  return billed
    ? {
        ...planView,
        title: 'Plan and billing',
        purpose: 'What this Bolt may hold, and what it costs.',
        columns: [...PLAN, ...MONEY],
      }
    : planView;
}
