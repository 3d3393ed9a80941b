import { isUtf8 } from 'node:buffer';
import { encodeWord, foldLines, quoteString } from 'nodemailer/lib/mime-funcs';
import { printable } from '../../core/rules/text.ts';
import {
  envelopeAddress,
  headerText,
  mailboxesIn,
  textIn,
  valuesOf,
  type Header,
  type Mailbox,
  type Message,
} from '../../system/mail/message.ts';
import { decodeWords, structuredValue } from '../../system/mail/reading.ts';

/** What would show the blind copies, name another sender, or steer the operator's relay. */
const DROPPED =
  /^(bcc|from|sender|return-path|resent-.*|x-smtpapi|x-(ses|mc|mailgun|pm|msys|mj|mailjet)-.*)$/i;
const EIGHT_BIT = /[\x80-\xff]/;
const LONGEST_LINE = 998;

export interface Stamp {
  readonly from: Mailbox;
  /** The sender that the site asked for and may not have. */
  readonly replyTo?: Mailbox;
  readonly date: Date;
  readonly messageId: string;
}

/** In words short enough to be folded. */
function encoded(text: string): string {
  return encodeWord(text, 'B', 52);
}

function mailboxText({ name, address }: Mailbox): string {
  const shown = printable(decodeWords(name)).trim().slice(0, 200);
  const bytes = Buffer.from(address).toString('latin1');
  if (shown === '') return bytes;
  return `${/^[ -~]*$/.test(shown) && !shown.includes('=?') ? quoteString(shown) : encoded(shown)} <${bytes}>`;
}

function header(name: string, value: string): Header {
  return {
    name,
    value: foldLines(`${name}: ${value}`, 76)
      .slice(name.length + 1)
      .trimStart(),
  };
}

/** Scripts put raw text and long lists in headers, where only short lines of ASCII are sure to arrive. */
function fitToSend(old: Header): Header {
  if (!EIGHT_BIT.test(old.value) && !hasLongLine(`${old.name}: ${old.value}`)) return old;
  const text = textIn(old.value.replaceAll('\r\n', ''));
  if (/^subject$/i.test(old.name)) return header(old.name, encoded(decodeWords(text)));
  if (!/^(to|cc|reply-to)$/i.test(old.name)) return old;
  const mailboxes = mailboxesIn(text).flatMap(({ name, address: typed }) => {
    const address = envelopeAddress(typed);
    return address ? mailboxText({ name, address }) : [];
  });
  return header(old.name, mailboxes.join(', '));
}

function hasLongLine(body: string): boolean {
  for (let start = 0, end = 0; end !== -1; start = end + 2) {
    end = body.indexOf('\r\n', start);
    if ((end === -1 ? body.length : end) - start > LONGEST_LINE) return true;
  }
  return false;
}

/** A body of one part goes in base64 if a relay would refuse or break its lines. */
function withSafeBody(message: Message): Message {
  const { headers, body } = message;
  const isEncoded = /base64|quoted-printable/.test(
    structuredValue(message, 'content-transfer-encoding').value,
  );
  const hasParts = /^(multipart|message)\//.test(structuredValue(message, 'content-type').value);
  if (isEncoded || hasParts || !hasLongLine(body)) return message;
  return {
    headers: [
      ...headers.filter(({ name }) => !/^content-transfer-encoding$/i.test(name)),
      header('Content-Transfer-Encoding', 'base64'),
    ],
    body: Buffer.from(body, 'latin1')
      .toString('base64')
      .replace(/.{1,76}/g, '$&\r\n'),
  };
}

/** The message as the relay gets it, with what `mail()` leaves to a mail server filled in. */
export function compose(message: Message, { from, replyTo, date, messageId }: Stamp): string {
  const charset = isUtf8(Buffer.from(message.body, 'latin1')) ? 'UTF-8' : 'windows-1252';
  const missing = Object.entries({
    'Reply-To': replyTo && mailboxText(replyTo),
    Date: date.toUTCString().replace('GMT', '+0000'),
    'Message-ID': messageId,
    'MIME-Version': '1.0',
    'Content-Type': `text/plain; charset=${charset}`,
    'Content-Transfer-Encoding': EIGHT_BIT.test(message.body) ? '8bit' : undefined,
  }).flatMap(([name, value]) =>
    value && valuesOf(message, name.toLowerCase()).length === 0 ? header(name, value) : [],
  );
  const kept = message.headers.filter(({ name }) => !DROPPED.test(name)).map(fitToSend);
  const whole = withSafeBody({
    headers: [header('From', mailboxText(from)), ...kept, ...missing],
    body: message.body,
  });
  return `${headerText(whole)}\r\n${whole.body}`;
}
