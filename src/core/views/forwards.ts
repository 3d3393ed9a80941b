import { endForward } from '../actions/relocation.ts';
import type { Forward } from '../api/relocation.ts';
import { formatDateTime } from '../rules/dates.ts';
import { NONE, type View } from './view.ts';

export const forwardsView: View<Forward> = {
  title: 'Forwards',
  purpose: 'Names whose visitors a server passes on after a move, until their DNS follows.',
  empty: 'No name is forwarded.',
  columns: [
    { label: 'Name', text: ({ name }) => name, sort: 'title' },
    { label: 'Bolt', text: ({ boltName }) => boltName, minor: true },
    { label: 'From', text: ({ serverName }) => serverName, minor: true },
    { label: 'Point it to', text: ({ targetAddress }) => targetAddress ?? NONE, copy: true },
    {
      label: 'Ends (UTC)',
      text: ({ endsAt }) => (endsAt ? formatDateTime(endsAt) : 'waits for DNS'),
      dim: true,
    },
  ],
  actions: [endForward],
};
