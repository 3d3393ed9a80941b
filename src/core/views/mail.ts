import type { Mail } from '../api/mail.ts';
import { formatDateTime } from '../rules/dates.ts';
import { tabsOn } from './filters.ts';
import { statusColumn } from './status.ts';
import type { Column, View } from './view.ts';

const columns: View<Mail>['columns'] = [
  { label: 'Subject', text: (mail) => mail.subject },
  { label: 'To', text: (mail) => mail.recipient },
  statusColumn,
  {
    label: 'Written (UTC)',
    text: (mail) => formatDateTime(mail.createdAt),
    dim: true,
  } satisfies Column<Mail>,
];

export const mailView: View<Mail> = {
  title: 'Outbox',
  purpose: 'The mail that the panel has written. Without a mail server, it stays here.',
  empty: 'No mail yet.',
  columns,
  filters: [tabsOn('status', { '': 'All', pending: 'Pending', failed: 'Failed' })],
  notice: (mail) => mail.error && `The mail server did not take "${mail.subject}". ${mail.error}`,
};
