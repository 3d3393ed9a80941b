import { sendKeptMail, siteMailSubject } from '../actions/site-mail.ts';
import type { SiteMail } from '../api/site-mail.ts';
import { formatDateTime } from '../rules/dates.ts';
import { formatBytes } from '../rules/units.ts';
import { tabsOn } from './filters.ts';
import { statusColumn } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

const subject: Column<SiteMail> = {
  label: 'Subject',
  text: (mail) => siteMailSubject.nameOf(mail),
};
const to: Column<SiteMail> = { label: 'To', text: (mail) => mail.recipients.join(', ') || NONE };
const written: Column<SiteMail> = {
  label: 'Written (UTC)',
  text: (mail) => formatDateTime(mail.createdAt),
  dim: true,
};

export const siteMailView: View<SiteMail> = {
  title: 'Mail',
  purpose: "What the site has sent with PHP's mail(), and what became of it.",
  empty: 'The site has sent no mail yet.',
  columns: [subject, to, statusColumn, written],
  details: [
    subject,
    { label: 'From', text: (mail) => mail.sender },
    to,
    statusColumn,
    written,
    { label: 'Size', text: (mail) => (mail.size > 0 ? formatBytes(mail.size) : NONE), dim: true },
    { label: 'Attachments', text: (mail) => mail.attachments?.join(', ') || NONE },
  ],
  filters: [
    tabsOn('status', {
      '': 'All',
      held: 'Held',
      pending: 'Pending',
      failed: 'Failed',
      refused: 'Refused',
    }),
  ],
  actions: [sendKeptMail],
  notice: (mail) => mail.error,
  sharedNotice: (mail) => (mail.status === 'pending' ? mail.error : null),
};

/** What stands in the place of the text. */
export function whyNoText({ isKept, status }: SiteMail): string {
  if (isKept) return 'Only those who may run code in the site can read it.';
  return status === 'sent' || status === 'refused'
    ? `The text of ${status} mail is not kept.`
    : 'Its text is no longer kept.';
}
