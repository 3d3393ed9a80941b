import { LIMIT_LABELS, PLAN_ACTIONS } from '../actions/plans.ts';
import type { EditedPlan } from '../api/plans.ts';
import { countOf } from '../rules/text.ts';
import { formatLimit, formatPrice, UNLIMITED } from '../rules/units.ts';
import { PLAN_COLUMNS } from './catalogue.ts';
import type { Column, View } from './view.ts';

const name: Column<EditedPlan> = { label: 'Plan', text: (plan) => plan.name };
const offer: Column<EditedPlan>[] = [
  { label: 'Id', text: ({ key }) => key, dim: true, minor: true },
  {
    label: 'Prices a month',
    text: ({ prices }) =>
      Object.entries(prices)
        .map(([currency, cents]) => formatPrice(cents, currency))
        .join(', ') || 'free',
  },
  { label: 'Bolts', text: ({ boltCount }) => `${boltCount}` },
  {
    label: 'Status',
    text: ({ retired }) => (retired ? 'retired' : 'offered'),
    tone: ({ retired }) => (retired ? 'neutral' : 'good'),
  },
];

function limitColumn(
  member: 'siteMemory' | 'siteCpu' | 'siteProcesses' | 'databaseConnections',
  unit = '',
): Column<EditedPlan> {
  return {
    label: LIMIT_LABELS[member],
    text: (plan) => formatLimit(plan[member]) + (plan[member] === UNLIMITED ? '' : unit),
  };
}

export const catalogueView: View<EditedPlan> = {
  title: 'Plans',
  purpose: 'The catalogue. A change reaches only those who choose a plan after it.',
  empty: 'No plans.',
  columns: [
    name,
    ...offer,
    ...PLAN_COLUMNS.slice(0, 3).map((column) => ({ ...column, minor: true as const })),
  ],
  details: [
    name,
    ...offer,
    { label: 'Trial', text: ({ trialDays }) => countOf(trialDays, 'day') },
    ...PLAN_COLUMNS,
    limitColumn('siteMemory', ' MB'),
    limitColumn('siteCpu', '% of a core'),
    limitColumn('siteProcesses'),
    limitColumn('databaseConnections'),
    { label: 'Dedicated server', text: ({ dedicated }) => (dedicated ? 'allowed' : 'no') },
  ],
  actions: PLAN_ACTIONS,
};
