import type { AuditEntry } from '../api/audit.ts';
import { formatDateTime } from '../rules/dates.ts';
import type { Column, View } from './view.ts';

const columns: View<AuditEntry>['columns'] = [
  { label: 'Operation', text: (entry) => entry.operation },
  {
    label: 'By',
    text: ({ actor, actingFor }) => (actingFor ? `${actor} for customer ${actingFor}` : actor),
  },
  {
    label: 'Result',
    text: ({ status }) => (status < 400 ? 'done' : `refused (${status})`),
    tone: ({ status }) => (status < 400 ? 'good' : 'bad'),
  },
  { label: 'From', text: (entry) => entry.ip, dim: true },
  { label: 'At (UTC)', text: (entry) => formatDateTime(entry.at), dim: true },
];

const input: Column<AuditEntry> = { label: 'Input', text: (entry) => JSON.stringify(entry.input) };

export const auditView: View<AuditEntry> = {
  title: 'Audit log',
  purpose: 'Every change that was asked for, and by whom.',
  empty: 'Nothing has been changed yet.',
  columns,
  details: [...columns, input],
};
