import { spanOf, type Span } from '../../core/rules/addresses.ts';
import { asFolder } from '../../core/rules/block-lists.ts';
import type { SiteSpec } from '../../host/specs.ts';

export const PROTECTION_MAPS = [
  'protections',
  'siteBlocks',
  'exemptPaths',
  'countryLists',
] as const;

export type ProtectionTables = Record<(typeof PROTECTION_MAPS)[number], Map<string, string>>;

type Entry = readonly [string, string];

/** The leading hex digits of every address in the range. One that ends within a digit takes up to eight. */
export function leadingDigits(range: string): string[] {
  const { first, bits } = spanOf(range) as Span;
  const digits = Math.ceil(bits / 4);
  if (digits === 0) return [''];
  const lowest = first >> BigInt(128 - 4 * digits);
  return Array.from({ length: 2 ** (4 * digits - bits) }, (_none, step) =>
    (lowest + BigInt(step)).toString(16).toUpperCase().padStart(digits, '0'),
  );
}

export function hasBlockLists({ ipBlocks, domains }: SiteSpec): boolean {
  return ipBlocks !== undefined || domains.some(({ countries }) => countries);
}

/** What the site uses. One that uses nothing has no entry, and skips every rule. */
function usedBy(spec: SiteSpec): Entry[] {
  const used = [...(hasBlockLists(spec) ? ['lists'] : []), ...(spec.modules ?? [])];
  return used.length > 0 ? [[spec.key, `:${used.join(':')}:`]] : [];
}

function blockEntries({ key, ipBlocks = [] }: SiteSpec): Entry[] {
  return ipBlocks.flatMap(leadingDigits).map((digits) => [`${key}|${digits}`, '1']);
}

function pathEntries({ key, exemptPaths = [] }: SiteSpec): Entry[] {
  return exemptPaths.map((path) => [
    path.includes('?') ? `${key}?${path}|` : `${key}|${asFolder(path)}`,
    '1',
  ]);
}

/** By site too, since two specs have a name while it moves. */
function countryEntries({ key, domains }: SiteSpec): Entry[] {
  return domains.flatMap(({ name, countries }): Entry[] =>
    countries
      ? [
          [`${key}|${name}`, countries.mode],
          ...countries.codes.map((code): Entry => [`${key}|${name}|${code}`, '1']),
        ]
      : [],
  );
}

export function protectionTables(sites: readonly SiteSpec[]): ProtectionTables {
  return {
    protections: new Map(sites.flatMap(usedBy)),
    siteBlocks: new Map(sites.flatMap(blockEntries)),
    exemptPaths: new Map(sites.flatMap(pathEntries)),
    countryLists: new Map(sites.flatMap(countryEntries)),
  };
}
