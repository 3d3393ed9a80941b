import {
  deleteBolt,
  deletionNotice,
  eraseBolt,
  keepBolt,
  renameBolt,
  restoreBolt,
  scheduleDeletion,
} from '../actions/bolts.ts';
import { moveBolt } from '../actions/relocation.ts';
import { requestTransfer, transferAtOnce } from '../actions/transfers.ts';
import type { Bolt } from '../api/bolts.ts';
import { formatDate, formatDateTime } from '../rules/dates.ts';
import { UNLIMITED } from '../rules/units.ts';
import { createdColumn, locationColumn } from './columns.ts';
import { statusColumn } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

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

const { name, customer, plan, sites, term } = boltColumns;

export const boltsView: View<Bolt> = {
  title: 'Bolts',
  purpose: 'A Bolt holds your sites and their databases, on one plan.',
  empty: 'No Bolts yet. Create one to host your first site.',
  columns: [name, customer, plan, sites, statusColumn, { ...createdColumn, sort: 'date' }],
  details: [name, customer, plan, sites, statusColumn, locationColumn, term, createdColumn],
  actions: [
    renameBolt,
    requestTransfer,
    transferAtOnce,
    deleteBolt,
    scheduleDeletion,
    keepBolt,
    moveBolt,
  ],
  notice: (bolt) => bolt.notice ?? deletionNotice(bolt),
  sharedNotice: (bolt) => (bolt.isLocked ? null : (bolt.notice ?? deletionNotice(bolt))),
};

export const archiveView: View<Bolt> = {
  title: 'Archive',
  purpose: 'Deleted Bolts do not serve. They keep their files and databases until they are erased.',
  empty: 'No deleted Bolts.',
  columns: [
    name,
    customer,
    plan,
    statusColumn,
    { label: 'Erased (UTC)', text: ({ eraseAt }) => (eraseAt ? formatDateTime(eraseAt) : NONE) },
  ],
  actions: [restoreBolt, eraseBolt, moveBolt],
};
