import { unblockAgent, unblockIp } from '../actions/blocks.ts';
import type { AgentBlock, Block, IpBlock } from '../api/blocks.ts';
import { formatDateTime } from '../rules/dates.ts';
import { byColumn, createdColumn } from './columns.ts';
import { NONE, type Column, type View } from './view.ts';

const terms: readonly Column<Block>[] = [
  { label: 'Reason', text: ({ reason }) => reason || NONE },
  byColumn,
  { label: 'Server', text: ({ serverName }) => serverName ?? 'all' },
  {
    label: 'Expires (UTC)',
    text: ({ expiresAt }) => (expiresAt ? formatDateTime(expiresAt) : 'never'),
    dim: true,
  },
  { ...createdColumn, sort: 'date' },
];

export const ipBlocksView: View<IpBlock> = {
  title: 'IP blocks',
  purpose: 'Addresses that get a 403 from every site.',
  empty: 'No address is blocked.',
  columns: [{ label: 'IP address', text: ({ ipAddress }) => ipAddress, sort: 'title' }, ...terms],
  actions: [unblockIp],
};

export const agentBlocksView: View<AgentBlock> = {
  title: 'User-agent blocks',
  purpose: 'Programs that get a 403 from every site.',
  empty: 'No user agent is blocked.',
  columns: [{ label: 'User agent', text: ({ userAgent }) => userAgent, sort: 'title' }, ...terms],
  actions: [unblockAgent],
};
