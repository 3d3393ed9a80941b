import { MAIL_LIMITS } from '../../core/rules/site-mail.ts';
import { printable } from '../../core/rules/text.ts';
import { formatBytes } from '../../core/rules/units.ts';
import {
  envelopeAddress,
  headerText,
  mailboxesIn,
  mailboxesOf,
  parseMessage,
  type Mailbox,
} from '../../system/mail/message.ts';
import { subjectOf } from '../../system/mail/reading.ts';

/** sendmail's options that take a value, which may be the next argument. */
const WITH_VALUE = /^-([fFrBCLNORVX]|h$)/;

export interface Submission {
  readonly bounceTo?: string;
  readonly recipients: string[];
  readonly subject: string;
  readonly refusal?: string;
}

function readArguments(args: readonly string[]): { options: Map<string, string>; named: string[] } {
  const [rest, options, named] = [[...args], new Map<string, string>(), [] as string[]];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') named.push(...rest.splice(0));
    else if (!word.startsWith('-')) named.push(word);
    else if (WITH_VALUE.test(word))
      options.set(word.slice(0, 2), word.slice(2) || (rest.shift() ?? ''));
    else options.set(word.replace(/^-(ti|it)$/, '-t'), '');
  }
  return { options, named };
}

function whyUndeliverable(mailboxes: readonly Mailbox[], count: number): string | undefined {
  const wrong = mailboxes.find(({ address }) => address !== '' && !envelopeAddress(address));
  if (wrong) return `"${printable(wrong.address).slice(0, 100)}" is not an email address.`;
  if (count === 0) return 'It has no recipient.';
  return count > MAIL_LIMITS.recipients
    ? `It has ${count} recipients, and the limit is ${MAIL_LIMITS.recipients}.`
    : undefined;
}

/** Whom a call of sendmail is for, and why it cannot be taken. */
export function readSubmission(args: readonly string[], content: Buffer): Submission {
  const message = parseMessage(
    content.toString('latin1', 0, 2 * MAIL_LIMITS.headers),
    MAIL_LIMITS.headers,
  );
  if (headerText(message).length > MAIL_LIMITS.headers)
    return {
      recipients: [],
      subject: '',
      refusal: `Its headers are larger than ${formatBytes(MAIL_LIMITS.headers)}.`,
    };

  const { options, named } = readArguments(args);
  const mailboxes = [
    ...named.flatMap(mailboxesIn),
    ...(options.has('-t') ? mailboxesOf(message, 'to', 'cc', 'bcc') : []),
  ];
  const recipients = [
    ...new Set(mailboxes.flatMap(({ address }) => envelopeAddress(address) ?? [])),
  ];
  return {
    bounceTo: envelopeAddress(
      mailboxesIn(options.get('-f') ?? options.get('-r') ?? '')[0]?.address ?? '',
    ),
    recipients: recipients.slice(0, MAIL_LIMITS.recipients),
    subject: subjectOf(message),
    refusal:
      content.length > MAIL_LIMITS.size
        ? `It is larger than ${formatBytes(MAIL_LIMITS.size)}.`
        : whyUndeliverable(mailboxes, recipients.length),
  };
}
