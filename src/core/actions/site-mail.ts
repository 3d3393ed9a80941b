import { conflict } from '../api/errors.ts';
import { siteMailApi, type SiteMail } from '../api/site-mail.ts';
import type { Client } from '../client/client.ts';
import { systemClock } from '../rules/clock.ts';
import { SECOND } from '../rules/dates.ts';
import { whyUnsendable } from '../rules/site-mail.ts';
import { action, type Subject } from './action.ts';
import { findById } from './find.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

/** Long enough for a relay that does not answer to be given up on. */
const LONGEST_WAIT = 40 * SECOND;

export const siteMailSubject: Subject<SiteMail> = {
  noun: 'mail',
  key: 'mailId',
  idOf: (mail) => mail.id,
  nameOf: (mail) => mail.subject || '(no subject)',
  describe: (mail) => mail.subject,
  parent: (mail) => ({ siteId: mail.environmentId }),
  find: (client, reference, within) =>
    findById(reference, (mailId) =>
      client.call(siteMailApi.show, { siteId: Number(within.siteId), mailId }),
    ),
};

/** Waits for the first attempt. */
async function followMail(
  client: Client,
  first: SiteMail,
  signal?: AbortSignal,
): Promise<SiteMail> {
  const until = systemClock.now() + LONGEST_WAIT;
  let mail = first;
  while (
    mail.status === 'pending' &&
    mail.error === null &&
    systemClock.now() < until &&
    !signal?.aborted
  ) {
    await systemClock.sleep(SECOND / 2, signal);
    mail = await client.call(siteMailApi.show, { siteId: mail.environmentId, mailId: mail.id });
  }
  if (mail.status === 'failed') throw conflict(mail.error ?? 'The mail was not sent.');
  return mail;
}

const delivering = {
  follow: followMail,
  unfinished: ({ status, error }: SiteMail) =>
    status === 'pending'
      ? `${error ?? 'It has not been sent yet.'} The panel keeps trying.`
      : undefined,
  success({ status, recipients }: SiteMail): string {
    if (status === 'held')
      return "mail() works. The mail is held in the site's list, and is not sent.";
    if (status === 'outbox')
      return 'mail() works. The mail stays in the outbox, since no mail server is set.';
    return `The mail server has taken the mail for ${recipients.join(', ')}.`;
  },
};

export const sendTestMail = action({
  ...delivering,
  id: 'siteMail.test',
  label: 'Send test mail',
  operation: siteMailApi.test,
  subject: siteSubject,
  fields: [
    { name: 'to', label: 'To', hint: 'Your own address if empty', kind: 'text', optional: true },
  ],
  command: { name: 'mail test' },
  example: { to: 'me@example.com' },
  blocked: whyDeleted,
});

export const sendKeptMail = action({
  ...delivering,
  id: 'siteMail.send',
  label: 'Send now',
  operation: siteMailApi.send,
  subject: siteMailSubject,
  fields: [],
  command: { name: 'mail send', arguments: ['mailId'] },
  example: {},
  blocked: whyUnsendable,
  confirm: ({ recipients }) => ({
    question: `Send this mail, written for ${recipients.join(', ')}?`,
  }),
});
