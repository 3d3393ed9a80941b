import type { Found } from '../api/search.ts';
import type { View } from './view.ts';

export const KIND_LABELS: Record<Found['kind'], string> = {
  bolts: 'Bolt',
  sites: 'site',
  domains: 'domain',
  customers: 'customer',
  servers: 'server',
  staff: 'staff',
};

export const searchView: View<Found> = {
  title: 'Search',
  purpose: 'Bolts, sites and domains.',
  empty: 'Nothing matches.',
  columns: [
    { label: 'Name', text: ({ title }) => title },
    { label: 'Kind', text: ({ kind }) => KIND_LABELS[kind] },
    { label: 'In', text: ({ detail }) => detail, dim: true },
  ],
};
