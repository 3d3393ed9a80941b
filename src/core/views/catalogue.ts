import type { Location, Plan } from '../api/catalogue.ts';
import { countOf } from '../rules/text.ts';
import { formatDynamicRequests, formatLimit, formatStorage, UNLIMITED } from '../rules/units.ts';
import type { View } from './view.ts';

export function planSummary({ sites, phpMemoryLimit }: Plan): string {
  const allowed = sites === UNLIMITED ? 'Unlimited sites' : countOf(sites, 'site');
  return `${allowed}, ${phpMemoryLimit} MB of PHP memory`;
}

export const plansView: View<Plan> = {
  title: 'Plans',
  purpose: 'What a Bolt on each plan includes.',
  empty: 'No plans.',
  columns: [
    { label: 'Plan', text: (plan) => plan.name },
    { label: 'Sites', text: (plan) => formatLimit(plan.sites) },
    { label: 'PHP memory', text: (plan) => `${plan.phpMemoryLimit} MB` },
    { label: 'Storage', text: (plan) => formatStorage(plan.storage) },
    { label: 'Dynamic requests', text: (plan) => formatDynamicRequests(plan.dynamicRequests) },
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
