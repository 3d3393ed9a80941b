import * as z from 'zod';

const INVALID_DOMAIN = 'Please enter a valid domain name.';

const LABEL = '[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?';
const HOSTNAME = new RegExp(`^(?=.{1,253}$)(?:${LABEL}\\.)+(?=.{2})(?!\\d+$)${LABEL}$`);
const SCHEME = /^(https?:)?\/\//i;
/** What copying from a page or a document adds, and nobody sees. */
const INVISIBLE = /^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu;
/** Trimming and punycode both take the square of a text's length. */
const LONGEST_ADDRESS = 2048;

function isDomainName(name: string): boolean {
  return HOSTNAME.test(name);
}

function parseAddress(typed: string): URL | undefined {
  if (typed.length > LONGEST_ADDRESS) return undefined;
  const rest = typed.replace(INVISIBLE, '').replace(SCHEME, '');
  // The URL parser would drop line breaks and read `name@` as a login, and so guess a host.
  if (/^[^/?#]*[\s@%\\]/.test(rest) || !URL.canParse(`http://${rest}`)) return undefined;
  return new URL(`http://${rest}`);
}

/** The lower-case ASCII host of a name or address as people paste it, or nothing if it has none. */
export function domainIn(typed: string): string | undefined {
  const name = parseAddress(typed)?.hostname.replace(/\.$/, '');
  return name && isDomainName(name) ? name : undefined;
}

/** Like `domainIn`, but a port, path or query is not passed over: a redirect would lose it. */
export function bareDomainIn(typed: string): string | undefined {
  const address = parseAddress(typed);
  return address && address.href === `http://${address.hostname}/` ? domainIn(typed) : undefined;
}

/** A schema for text that `read` turns into a name. */
export function nameReadBy(
  read: (typed: string) => string | undefined,
  message: string,
): z.ZodType<string, string> {
  return z
    .string('The field cannot be empty.')
    .trim()
    .min(1, 'The field cannot be empty.')
    .transform((typed) => read(typed) ?? '')
    .refine((name) => name !== '', message);
}

export const domainName = nameReadBy(domainIn, INVALID_DOMAIN);

/** The name of a DNS record, whose first labels may start with an underscore. */
export const recordName = nameReadBy((typed) => {
  const [, prefix = '', rest = ''] = /^((?:_[\w-]{1,62}\.){0,2})(.*)$/s.exec(typed) ?? [];
  const name = domainIn(rest);
  return name && prefix.toLowerCase() + name;
}, INVALID_DOMAIN);

export function isWithin(name: string, zone: string): boolean {
  return name === zone || name.endsWith(`.${zone}`);
}

/** Whether a certificate for `names` is valid for this one. A wildcard stands for one label. */
export function covers(names: readonly string[], name: string): boolean {
  return names.includes(name) || names.includes(name.replace(/^[^.]+/, '*'));
}

export interface DnsRecord {
  readonly name: string;
  readonly type: string;
  readonly value: string;
}

export const MINIMUM_TTL = 3600;
