import { Resolver } from 'node:dns/promises';
import { isIPv6 } from 'node:net';
import { errorCode } from '../../system/files.ts';
import { allServers } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { lineageOf } from './suffixes.ts';

export type RecordType = 'A' | 'AAAA' | 'CNAME' | 'TXT';

interface Answer<Value = string> {
  readonly values: Value[];
  /** Why there is no knowing. */
  readonly failure?: string;
}

/** One spelling for each value: IPv6 addresses and names have several. */
export function canonical(type: RecordType, value: string): string {
  if (type === 'TXT') return value;
  return isIPv6(value)
    ? new URL(`http://[${value}]`).hostname.slice(1, -1)
    : value.toLowerCase().replace(/\.$/, '');
}

/** A new resolver each time, so that nothing is answered from what we saw before a change. */
async function ask<Value>(
  { settings }: Services,
  name: string,
  query: (resolver: Resolver) => Promise<Value[]>,
): Promise<Answer<Value>> {
  const resolver = new Resolver({ timeout: 2000, tries: 2 });
  if (settings.dnsServers) resolver.setServers(settings.dnsServers);
  try {
    return { values: await query(resolver) };
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENODATA' || code === 'ENOTFOUND') return { values: [] };
    return { values: [], failure: `DNS gave no answer for ${name} (${code}).` };
  }
}

function lookUp(services: Services, type: RecordType, name: string): Promise<Answer> {
  return ask(services, name, async (resolver) => {
    const found = (await resolver.resolve(name, type)) as (string | string[])[];
    return found.map((parts) => canonical(type, [parts].flat().join('')));
  });
}

export async function addressesOf(services: Services, name: string): Promise<string[]> {
  const answers = await Promise.all([lookUp(services, 'A', name), lookUp(services, 'AAAA', name)]);
  return answers.flatMap(({ values }) => values);
}

/** The `issue` values of the nearest name, from this one upwards, that has any CAA record (RFC 8659). */
export async function caaPolicyOf(
  services: Services,
  name: string,
): Promise<{ zone: string; issuers: string[]; failure?: string }> {
  for (const zone of lineageOf(name)) {
    const { values, failure } = await ask(services, zone, (resolver) => resolver.resolveCaa(zone));
    if (failure || values.length > 0)
      return { zone, failure, issuers: values.flatMap(({ issue }) => issue ?? []) };
  }
  return { zone: name, issuers: [] };
}

/** Says what was found instead. Other TXT values may stand beside ours; other addresses may not. */
export async function recordMismatch(
  services: Services,
  type: RecordType,
  name: string,
  value: string,
): Promise<string | undefined> {
  const wanted = canonical(type, value);
  const { values, failure } = await lookUp(services, type, name);
  if (failure) return failure;
  if (values.length === 0) return `${name} has no ${type} record. It should be ${wanted}.`;
  const others = values.filter((found) => found !== wanted);
  const found = others
    .slice(0, 5)
    .map((other) => other.slice(0, 100))
    .join(', ');
  if (!values.includes(wanted))
    return `The ${type} record of ${name} is ${found}. It should be ${wanted}.`;
  return type !== 'TXT' && others.length > 0
    ? `${name} also points to ${found}. Remove that ${type} record.`
    : undefined;
}

/** An AAAA record that leads to none of our machines sends some visitors, and the authority, astray. */
export async function strayIpv6(services: Services, name: string): Promise<string | undefined> {
  const ours = (await allServers(services.db)).map(({ ipv6 }) => ipv6 && canonical('AAAA', ipv6));
  const stray = (await lookUp(services, 'AAAA', name)).values.find(
    (found) => !ours.includes(found),
  );
  return stray && `${name} also points to ${stray}. Remove or change that AAAA record.`;
}

/** Whether every address leads here. An authority may try any, and prefers a forgotten IPv6 one. */
export async function pointsHere(
  services: Services,
  name: string,
  ...servers: { ip: string | null; ipv6: string | null }[]
): Promise<boolean> {
  const found = await addressesOf(services, name);
  const ours = servers.flatMap(({ ip, ipv6 }) => [ip, ipv6 && canonical('AAAA', ipv6)]);
  return found.length > 0 && found.every((address) => ours.includes(address));
}
