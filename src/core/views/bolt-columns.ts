// Apart from the views, whose actions the web's dashboard does not load.
import { deletionNotice } from '../rules/bolt-deletion.ts';
import type { Bolt } from '../api/bolts.ts';
import { formatDate } from '../rules/dates.ts';
import { UNLIMITED } from '../rules/units.ts';
import { statusColumn, statusOf } from './status.ts';
import type { Column, View } from './view.ts';

/** Trouble matters more than a move, and keeps its word. */
const showsMove = ({ isMoving, status }: Bolt): boolean => isMoving && status === 'online';

function noticeOf(bolt: Bolt): string | null {
  const move = `${bolt.name} is being moved to ${bolt.movingTo ?? 'another server'}. Until that is done, its jobs wait, and sites and databases cannot be added or deleted.`;
  return bolt.notice ?? (bolt.isMoving ? move : deletionNotice(bolt));
}

export const boltColumns = {
  name: { label: 'Name', text: (bolt) => bolt.name, sort: 'title' },
  customer: { label: 'Customer', text: (bolt) => bolt.customerName, staffOnly: true },
  plan: { label: 'Plan', text: (bolt) => bolt.planName + (bolt.dedicated ? ', dedicated' : '') },
  sites: {
    label: 'Sites',
    text: ({ environments: { length }, siteLimit }) =>
      siteLimit === UNLIMITED ? String(length) : `${length} of ${siteLimit}`,
  },
  status: {
    label: statusColumn.label,
    text: (bolt) => (showsMove(bolt) ? 'moving' : statusColumn.text(bolt)),
    tone: (bolt) => (showsMove(bolt) ? 'busy' : statusOf(bolt.status).tone),
  },
  term: {
    label: 'Current term',
    text: (bolt) => `${formatDate(bolt.termStart)} to ${formatDate(bolt.termEnd)}`,
  },
} satisfies Record<string, Column<Bolt>>;

export const boltTexts: Pick<View<Bolt>, 'empty' | 'notice' | 'sharedNotice'> = {
  empty: 'No Bolts yet. Create one to host your first site.',
  notice: noticeOf,
  sharedNotice: (bolt) => (bolt.isLocked ? null : noticeOf(bolt)),
};
