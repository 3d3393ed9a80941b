import type { Server } from '../api/servers.ts';
import { locationColumn } from './columns.ts';
import { statusColumn } from './status.ts';
import { NONE, type View } from './view.ts';

export const serversView: View<Server> = {
  title: 'Servers',
  purpose: 'The machines that host the Bolts.',
  empty: 'No servers.',
  columns: [
    { label: 'Host name', text: (server) => server.hostname },
    locationColumn,
    {
      ...statusColumn,
      text: (server) => (server.status === 'waiting' ? 'not ready' : statusColumn.text(server)),
    },
    { label: 'PHP', text: (server) => server.phpVersion ?? NONE },
    { label: 'Bolts', text: (server) => String(server.boltCount) },
  ],
  notice: (server) => server.notice,
};
