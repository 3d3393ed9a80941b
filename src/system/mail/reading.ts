import { parseHeaderValue } from 'nodemailer/lib/mime-funcs';
import { MAIL_LIMITS } from '../../core/rules/site-mail.ts';
import { printable } from '../../core/rules/text.ts';
import { parseMessage, textIn, valuesOf, type Message } from './message.ts';

const DEEPEST = 5;
const MOST_PARTS = 50;

function fromQuotedPrintable(text: string): string {
  return text.replace(/=(?:\r\n|([0-9a-f]{2}))/gi, (_all, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : '',
  );
}

function fromBase64(text: string): string {
  return Buffer.from(text, 'base64').toString('latin1');
}

/** RFC 2047's encoded words. */
export function decodeWords(text: string): string {
  return text
    .replace(/(?<=\?=)[ \t]+(?==\?)/g, '')
    .replace(
      /=\?([\w-]+)\?([bq])\?([^?\s]*)\?=/gi,
      (_all, charset: string, kind: string, word: string) =>
        textIn(
          /b/i.test(kind) ? fromBase64(word) : fromQuotedPrintable(word.replaceAll('_', ' ')),
          charset,
        ),
    );
}

export function subjectOf(message: Message): string {
  return printable(decodeWords(textIn(valuesOf(message, 'subject')[0] ?? ''))).slice(0, 300);
}

export function structuredValue(
  message: Message,
  name: string,
): ReturnType<typeof parseHeaderValue> {
  const { value, params } = parseHeaderValue(textIn(valuesOf(message, name)[0] ?? ''));
  return { value: (value || '').toLowerCase(), params };
}

function leavesOf(message: Message, depth = 0): Message[] {
  const { value, params } = structuredValue(message, 'content-type');
  if (!value.startsWith('multipart/') || !params.boundary || depth >= DEEPEST) return [message];
  return `\r\n${message.body}`
    .split(`\r\n--${params.boundary}`, MOST_PARTS)
    .slice(1)
    .filter((part) => !part.startsWith('--'))
    .flatMap((part) =>
      leavesOf(parseMessage(part.slice(part.indexOf('\n') + 1), MAIL_LIMITS.headers), depth + 1),
    );
}

function fileNameOf(part: Message): string | undefined {
  return (
    structuredValue(part, 'content-disposition').params.filename ??
    structuredValue(part, 'content-type').params.name
  );
}

function textOf(part: Message): string {
  const encoding = structuredValue(part, 'content-transfer-encoding').value;
  const decode =
    encoding === 'base64'
      ? fromBase64
      : encoding === 'quoted-printable'
        ? fromQuotedPrintable
        : String;
  return textIn(decode(part.body), structuredValue(part, 'content-type').params.charset);
}

/** The plain text, or failing that the HTML's source, and the names of the files. */
export function readMessage(message: Message): { text: string; attachments: string[] } {
  const leaves = leavesOf(message);
  const ofType = (...types: string[]): Message | undefined =>
    leaves.find(
      (part) => !fileNameOf(part) && types.includes(structuredValue(part, 'content-type').value),
    );
  const shown = ofType('text/plain', '') ?? ofType('text/html');
  return {
    text: shown ? textOf(shown).replaceAll('\r\n', '\n') : '',
    attachments: leaves
      .flatMap((part) => fileNameOf(part) ?? [])
      .map((name) => printable(decodeWords(name))),
  };
}
