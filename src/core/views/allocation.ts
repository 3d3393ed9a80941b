import { allocate, SHARE_LABELS, SHARE_NAMES, sharesText } from '../actions/allocation.ts';
import type { Allocation, Bucket } from '../api/allocation.ts';
import { formatLimit } from '../rules/units.ts';
import type { Column, View } from './view.ts';

export const allocationView: View<Allocation> = {
  title: 'Resource allocation',
  purpose: "Share the account's bucket out over its Bolts. A share comes on top of the plan.",
  empty: 'The account has no Bolts.',
  columns: [
    { label: 'Bolt', text: ({ boltName }) => boltName },
    { label: 'Plan', text: ({ planName }) => planName, dim: true },
    ...SHARE_NAMES.map((name): Column<Allocation> => ({
      label: SHARE_LABELS[name],
      // A bare 0 would read as a Bolt that may have no site.
      text: (row) => `+${formatLimit(row[name])}`,
    })),
  ],
  actions: [allocate],
};

export const bucketView: View<Bucket> = {
  title: 'Bucket',
  purpose: 'What the account may share out.',
  empty: '',
  columns: [
    { label: 'In the bucket', text: ({ granted }) => sharesText(granted) },
    { label: 'Still free', text: ({ free }) => sharesText(free) },
  ],
};
