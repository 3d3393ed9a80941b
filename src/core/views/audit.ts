import { siteSubject } from '../actions/subjects.ts';
import { customerSubject } from '../actions/users.ts';
import type { AuditEntry } from '../api/audit.ts';
import { formatDateTime } from '../rules/dates.ts';
import { tabsOn } from './filters.ts';
import { NONE, type Column, type View } from './view.ts';

/** The first that fits says most. A block's server, for one, says less than its address. */
const TELLING = [
  /^(ipAddress|userAgent)$/,
  /^(site|bolt|job|token|customer|user|server|block|alert)Id$/,
  /^(username|email|name|flow|hostname)$/,
  /Id$/,
];

function about({ input }: AuditEntry): string {
  const members = Object.entries(input);
  const [name = '', value] =
    TELLING.flatMap((names) => members.filter(([member]) => names.test(member)))[0] ?? [];
  if (typeof value !== 'string' && typeof value !== 'number') return NONE;
  return name.endsWith('Id') ? `${name.slice(0, -2)} ${value}` : `${value}`;
}

const columns: View<AuditEntry>['columns'] = [
  { label: 'Operation', text: (entry) => entry.operation },
  { label: 'About', text: about },
  {
    label: 'By',
    text: ({ actor, actingFor }) => (actingFor ? `${actor} for customer ${actingFor}` : actor),
  },
  {
    label: 'Result',
    text: ({ status }) => (status < 400 ? 'done' : `refused (${status})`),
    tone: ({ status }) => (status < 400 ? 'good' : 'bad'),
  },

  { label: 'At (UTC)', text: (entry) => formatDateTime(entry.at), dim: true },
];

const input: Column<AuditEntry> = { label: 'Input', text: (entry) => JSON.stringify(entry.input) };

export const auditView: View<AuditEntry> = {
  title: 'Audit log',
  purpose: 'Every change that was asked for, and by whom.',
  empty: 'Nothing has been changed yet.',
  columns,
  details: [...columns, { label: 'From', text: (entry) => entry.ip }, input],
  filters: [
    tabsOn('result', { '': 'All', done: 'Done', refused: 'Refused' }),
    { name: 'actor', label: 'By', kind: 'text', optional: true },
    { name: 'operation', label: 'Operation', kind: 'text', optional: true },
    {
      name: 'customerId',
      label: 'Customer',
      kind: 'pick',
      subject: customerSubject,
      optional: true,
    },
    { name: 'siteId', label: 'Site', kind: 'pick', subject: siteSubject, optional: true },
    { name: 'since', label: 'First day', hint: 'As YYYY-MM-DD', kind: 'text', optional: true },
    { name: 'until', label: 'Last day', hint: 'As YYYY-MM-DD', kind: 'text', optional: true },
  ],
};
