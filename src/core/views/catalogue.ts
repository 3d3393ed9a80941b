import type { Location, Plan } from '../api/catalogue.ts';
import type { PlanTerms } from '../rules/plans.ts';
import { countOf } from '../rules/text.ts';
import { formatDynamicRequests, formatLimit, formatPrice, formatStorage } from '../rules/units.ts';
import { NONE, type Column, type View } from './view.ts';

export const PLAN_COLUMNS: readonly Column<Omit<PlanTerms, 'id'>>[] = [
  { label: 'Sites', text: (plan) => formatLimit(plan.sites) },
  { label: 'Storage', text: (plan) => formatStorage(plan.storage) },
  { label: 'Dynamic requests', text: (plan) => formatDynamicRequests(plan.dynamicRequests) },
  { label: 'PHP memory', text: (plan) => `${plan.phpMemoryLimit} MB` },
  { label: 'Backups', text: (plan) => countOf(plan.backupDays, 'day') },
];

export const plansView: View<Plan> = {
  title: 'Plans',
  purpose: 'What a Bolt on each plan includes.',
  empty: 'No plans.',
  columns: [
    { label: 'Plan', text: (plan) => plan.name },
    ...PLAN_COLUMNS,
    {
      label: 'A month',
      text: ({ price, currency }) => (price === null ? NONE : formatPrice(price, currency)),
    },
  ],
};

export const locationsView: View<Location> = {
  title: 'Locations',
  purpose: 'Where a Bolt can be hosted.',
  empty: 'No locations.',
  columns: [
    { label: 'Location', text: (location) => location.name },
    {
      label: 'Available',
      text: (location) =>
        location.available ? `yes${location.isLegacy ? ', as legacy' : ''}` : 'no',
    },
  ],
};
