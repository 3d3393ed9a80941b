import ipaddr from 'ipaddr.js';
import type { SiteSpec } from '../../host/specs.ts';
import { rangesOf, type Family } from '../../system/countries.ts';

const BITS = { 4: 32, 6: 128 };

function addressText(family: Family, address: bigint): string {
  const bytes = Buffer.from(address.toString(16).padStart(BITS[family] / 4, '0'), 'hex');
  return ipaddr.fromByteArray([...bytes]).toString();
}

/** The fewest prefixes that make up exactly this range. */
export function* prefixesIn(family: Family, first: bigint, last: bigint): Generator<string> {
  for (let start = first; start <= last;) {
    const aligned = start === 0n ? BITS[family] : (start & -start).toString(2).length - 1;
    const size = Math.min(aligned, (last - start + 1n).toString(2).length - 1);
    yield `${addressText(family, start)}/${BITS[family] - size}`;
    start += 1n << BigInt(size);
  }
}

export function listedCountries(sites: readonly SiteSpec[]): string[] {
  const codes = sites.flatMap(({ domains }) =>
    domains.flatMap(({ countries }) => countries?.codes ?? []),
  );
  return [...new Set(codes)].sort();
}

/** All countries would take HAProxy over 60 MB, so it gets those that some list names. */
export async function countryTable(sites: readonly SiteSpec[]): Promise<Map<string, string>> {
  const table = new Map<string, string>();
  for (const family of [4, 6] as const)
    for (const { first, last, country } of await rangesOf(family, listedCountries(sites)))
      for (const prefix of prefixesIn(family, first, last)) table.set(prefix, country);
  return table;
}
