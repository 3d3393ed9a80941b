import ipaddr from 'ipaddr.js';
import * as z from 'zod';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const INVALID =
  'Please enter an IP address or a range, such as 198.51.100.7, 198.51.100.0/25 or 2001:db8:5::/64.';

/** A range as numbers. IPv4 has its place within IPv6, as it has at the edge. */
export interface Span {
  readonly first: bigint;
  readonly bits: number;
}

const IPV4: Span = { first: 0xffffn << 32n, bits: 96 };

/** The library also reads `10.1` and `010.0.0.1`, which seldom mean what it makes of them. */
function addressIn(text: string): Address | undefined {
  const bare = text.trim().replace(/^\[(.*)\]$/, '$1');
  const isValid =
    ipaddr.IPv4.isValidFourPartDecimal(bare) || (ipaddr.IPv6.isValid(bare) && !bare.includes('%'));
  return isValid ? ipaddr.parse(bare) : undefined;
}

function numberOf(address: Address): bigint {
  const value = address.toByteArray().reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return address.kind() === 'ipv4' ? IPV4.first | value : value;
}

/** The range of this length that holds the address. */
export function spanAround(address: bigint, bits: number): Span {
  const rest = BigInt(128 - bits);
  return { first: (address >> rest) << rest, bits };
}

function covers(outer: Span, inner: Span): boolean {
  return outer.bits <= inner.bits && spanAround(inner.first, outer.bits).first === outer.first;
}

function prefixLength(text: string, address: Address): number | undefined {
  const size = address.kind() === 'ipv4' ? 32 : 128;
  const mask = addressIn(text);
  const length = /^\d{1,3}$/.test(text)
    ? Number(text)
    : mask?.kind() === address.kind() && mask.prefixLengthFromSubnetMask();
  return typeof length === 'number' && length <= size ? length + 128 - size : undefined;
}

/** `first-last`, if that is exactly one range. */
function spanBetween(first: string, last: string): Span | undefined {
  const [from, to] = [addressIn(first), addressIn(last)].map((end) => end && numberOf(end));
  if (from === undefined || to === undefined || to < from) return undefined;
  const span = spanAround(from, 129 - (to - from + 1n).toString(2).length);
  return span.first === from && from + (1n << BigInt(128 - span.bits)) - 1n === to
    ? span
    : undefined;
}

/** Reads an address, `address/length`, `address/netmask`, `198.51.100.*` or `first-last`. */
export function spanOf(text: string): Span | undefined {
  const [, first, last] = /^([^-]+)-([^-]+)$/.exec(text) ?? [];
  if (first && last) return spanBetween(first, last);
  const stars = /^[\d.]*((?:\*\.)*\*)$/.exec(text.trim())?.[1]?.split('.').length;
  const written = stars ? `${text.replaceAll('*', '0')}/${32 - 8 * stars}` : text;
  const [start = '', length, ...more] = written.split('/').map((part) => part.trim());
  const address = addressIn(start);
  const bits = address && (length === undefined ? 128 : prefixLength(length, address));
  if (!address || bits === undefined || more.length > 0) return undefined;
  return spanAround(numberOf(address), bits);
}

function textOfSpan(span: Span): string {
  const size = covers(IPV4, span) ? 4 : 16;
  const bytes = Array.from({ length: size }, (_none, index) =>
    Number((span.first >> BigInt(8 * (size - 1 - index))) & 0xffn),
  );
  const length = span.bits === 128 ? '' : `/${span.bits - 128 + 8 * size}`;
  return ipaddr.fromByteArray(bytes).toString() + length;
}

/** Each range has one spelling. */
export function rangeIn(text: string): string | undefined {
  const span = spanOf(text);
  return span && textOfSpan(span);
}

/** Every range that holds this address or range. */
export function rangesAround(text: string): string[] {
  const span = spanOf(text);
  if (!span) return [];
  return Array.from({ length: span.bits + 1 }, (_none, bits) =>
    textOfSpan(spanAround(span.first, bits)),
  );
}

export const ipRange = z.string(INVALID).transform((text, context) => {
  const range = rangeIn(text);
  if (range === undefined) context.addIssue(INVALID);
  return range ?? z.NEVER;
});

export const ipAddress = ipRange.refine(
  (range) => !range.includes('/'),
  'Please enter one address, not a range.',
);

export const NEEDS_CONFIRMING = 'This turns away ordinary visitors. To do so, send `confirmed`.';

/** Wider than any one network, so that it is a large part of the internet or all of it. */
export function coversCrowd(range: string): boolean {
  const span = spanOf(range);
  if (!span) return false;
  return covers(IPV4, span) ? span.bits < IPV4.bits + 8 : span.bits < 16 || covers(span, IPV4);
}

export interface ProxyTarget {
  readonly https: boolean;
  readonly address: string;
  readonly port: number;
}

const NOT_A_HOST = ['unspecified', 'broadcast', 'multicast', 'linkLocal'];

/** The machine that an origin such as `http://192.0.2.10:8080` names. */
export function proxyTargetOf(origin: string): ProxyTarget | undefined {
  const [, scheme = 'http', host = '', port] =
    /^(?:(https?):\/\/)?([\d.]+|\[[^\]]+\])(?::(\d{1,5}))?\/?$/.exec(origin.toLowerCase()) ?? [];
  const address = addressIn(host) && ipaddr.process(host.replace(/[[\]]/g, ''));
  const https = scheme === 'https';
  const number = Number(port ?? (https ? 443 : 80));
  if (!address || NOT_A_HOST.includes(address.range()) || number < 1 || number > 65535)
    return undefined;
  return { https, address: address.toString(), port: number };
}

/** An origin in one spelling, or null for none. */
export const proxyOrigin = z
  .string()
  .nullable()
  .transform((typed, context) => {
    const text = typed?.trim();
    if (!text) return null;
    const target = proxyTargetOf(ipaddr.IPv6.isValid(text) ? `[${text}]` : text);
    if (!target) {
      context.addIssue("Please enter a machine's IP address, such as http://192.0.2.10:8080.");
      return z.NEVER;
    }
    const { https, address, port } = target;
    return `http${https ? 's' : ''}://${address.includes(':') ? `[${address}]` : address}:${port}`;
  });
