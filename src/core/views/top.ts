import { prefilled, type Action } from '../actions/action.ts';
import { blockAgent, blockIp } from '../actions/blocks.ts';
import { TOP_MINUTES, type Busy, type Top } from '../api/cloud.ts';
import { formatBytes, formatLimit } from '../rules/units.ts';
import { LONGEST_AGENT_PATTERN } from '../rules/user-agents.ts';
import type { View } from './view.ts';

export interface TopList {
  readonly key: 'sites' | 'addresses' | 'userAgents';
  readonly view: View<Busy>;
  /** The action that blocks a row, filled in. */
  block?(row: Busy): Action;
}

function busyView(title: string, label: string): View<Busy> {
  return {
    title,
    purpose: 'The busiest first.',
    empty: 'No requests in these minutes.',
    columns: [
      { label, text: ({ name }) => name || '(none)' },
      { label: 'Requests', text: ({ requests }) => formatLimit(requests) },
      { label: 'PHP', text: ({ dynamic }) => formatLimit(dynamic) },
      { label: 'Refused', text: ({ refused }) => formatLimit(refused) },
      { label: 'Sent', text: ({ bytes }) => formatBytes(bytes), dim: true },
    ],
  };
}

export const TOP_LISTS: readonly [TopList, ...TopList[]] = [
  { key: 'sites', view: busyView('Busiest sites', 'Site') },
  {
    key: 'addresses',
    view: busyView('Busiest addresses', 'Address'),
    block: ({ name }) => prefilled(blockIp, { ipAddress: name }),
  },
  {
    key: 'userAgents',
    view: busyView('Busiest user agents', 'User agent'),
    block: ({ name }) => prefilled(blockAgent, { userAgent: name.slice(0, LONGEST_AGENT_PATTERN) }),
  },
];

export const TOP_SPANS = [5, TOP_MINUTES, 1];

export function topSpanText(minutes: number): string {
  return `the last ${minutes === 1 ? 'minute' : `${minutes} minutes`}`;
}

export function topNotice({ silentServers }: Top): string | null {
  return silentServers.length > 0 ? `No figures came from ${silentServers.join(', ')}.` : null;
}
