import { deleteBolt, renameBolt } from '../actions/bolts.ts';
import type { Bolt } from '../api/bolts.ts';
import { formatDate } from '../rules/dates.ts';
import { UNLIMITED } from '../rules/units.ts';
import { createdColumn, locationColumn } from './columns.ts';
import { statusColumn } from './status.ts';
import type { Column, View } from './view.ts';

export const boltColumns = {
  name: { label: 'Name', text: (bolt) => bolt.name, sort: 'title' },
  customer: { label: 'Customer', text: (bolt) => bolt.customerName, staffOnly: true },
  plan: { label: 'Plan', text: (bolt) => bolt.planName },
  sites: {
    label: 'Sites',
    text: ({ environments: { length }, siteLimit }) =>
      siteLimit === UNLIMITED ? String(length) : `${length} of ${siteLimit}`,
  },
  term: {
    label: 'Current term',
    text: (bolt) => `${formatDate(bolt.termStart)} to ${formatDate(bolt.termEnd)}`,
  },
} satisfies Record<string, Column<Bolt>>;

const { name, customer, plan, sites, term } = boltColumns;

export const boltsView: View<Bolt> = {
  title: 'Bolts',
  purpose: 'A Bolt holds your sites and their databases, on one plan.',
  empty: 'No Bolts yet. Create one to host your first site.',
  columns: [name, customer, plan, sites, statusColumn, { ...createdColumn, sort: 'date' }],
  details: [name, customer, plan, sites, statusColumn, locationColumn, term, createdColumn],
  actions: [renameBolt, deleteBolt],
  notice: (bolt) => bolt.notice,
};
