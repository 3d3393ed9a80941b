// Apart from the views, whose actions the web's dashboard does not load.
import { deletionNotice } from '../rules/bolt-deletion.ts';
import type { Bolt } from '../api/bolts.ts';
import { formatDate } from '../rules/dates.ts';
import { UNLIMITED } from '../rules/units.ts';
import type { Column, View } from './view.ts';

export const boltColumns = {
  name: { label: 'Name', text: (bolt) => bolt.name, sort: 'title' },
  customer: { label: 'Customer', text: (bolt) => bolt.customerName, staffOnly: true },
  plan: { label: 'Plan', text: (bolt) => bolt.planName + (bolt.dedicated ? ', dedicated' : '') },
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

export const boltTexts: Pick<View<Bolt>, 'empty' | 'notice' | 'sharedNotice'> = {
  empty: 'No Bolts yet. Create one to host your first site.',
  notice: (bolt) => bolt.notice ?? deletionNotice(bolt),
  sharedNotice: (bolt) => (bolt.isLocked ? null : (bolt.notice ?? deletionNotice(bolt))),
};
