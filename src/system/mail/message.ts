import { domainToASCII } from 'node:url';
import addressparser from 'nodemailer/lib/addressparser';

// A message is a Latin-1 string here, one character for each byte, so that any charset passes unchanged.

export interface Header {
  readonly name: string;
  /** With its folding. */
  readonly value: string;
}

export interface Message {
  readonly headers: readonly Header[];
  readonly body: string;
}

export interface Mailbox {
  readonly name: string;
  readonly address: string;
}

const HEADER_NAME = /([!-9;-~]{1,200})[ \t]*:[ \t]*/y;
const LOCAL_PART = /^[\p{L}\p{N}!#$%&'*+/=?^_`{|}~.-]{1,64}$/u;

function lineEnd(text: string, from: number): number {
  const found = text.indexOf('\r\n', from);
  return found === -1 ? text.length : found;
}

/**
 * Every line comes to end in CRLF, since mail servers disagree on what a lone CR or LF means. The
 * body starts at the first line that is no header, or once `headerLimit` bytes have been passed.
 */
export function parseMessage(raw: string, headerLimit = Infinity): Message {
  const text = raw.replace(/\r\n|\r|\n/g, '\r\n');
  const headers: Header[] = [];
  let at = 0;
  while (at <= headerLimit) {
    HEADER_NAME.lastIndex = at;
    const [start, name] = HEADER_NAME.exec(text) ?? [];
    if (!start || !name) break;
    let end = lineEnd(text, at);
    while (/[ \t]/.test(text.charAt(end + 2))) end = lineEnd(text, end + 2);
    headers.push({ name, value: text.slice(at + start.length, end) });
    at = end + 2;
  }
  return { headers, body: text.slice(text.startsWith('\r\n', at) ? at + 2 : at) };
}

export function headerText({ headers }: Message): string {
  return headers.map(({ name, value }) => `${name}: ${value}\r\n`).join('');
}

export function valuesOf({ headers }: Message, ...names: string[]): string[] {
  return headers
    .filter(({ name }) => names.includes(name.toLowerCase()))
    .map(({ value }) => value.replaceAll('\r\n', '').trim());
}

/** Without a known charset the bytes are UTF-8 if they can be, and otherwise Windows-1252. */
export function textIn(bytes: string, charset?: string): string {
  const buffer = Buffer.from(bytes, 'latin1');
  const isDeclared = charset !== undefined && !/ascii/i.test(charset);
  try {
    return new TextDecoder(isDeclared ? charset : 'utf-8', { fatal: !isDeclared }).decode(buffer);
  } catch {
    return new TextDecoder('windows-1252').decode(buffer);
  }
}

/** The address as it goes into an envelope, if it is one. */
export function envelopeAddress(typed: string): string | undefined {
  const at = typed.lastIndexOf('@');
  const [local, domain] = [typed.slice(0, Math.max(at, 0)), domainToASCII(typed.slice(at + 1))];
  return LOCAL_PART.test(local) && /^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$/.test(domain)
    ? `${local}@${domain}`
    : undefined;
}

export function mailboxesIn(list: string): Mailbox[] {
  return addressparser(list, { flatten: true });
}

export function mailboxesOf(message: Message, ...names: string[]): Mailbox[] {
  return valuesOf(message, ...names).flatMap((value) => mailboxesIn(textIn(value)));
}
