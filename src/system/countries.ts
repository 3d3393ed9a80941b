import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

// The registries' table: sorted lines of `first,last,country`, the addresses as numbers.

export type Family = 4 | 6;

export interface CountryRange {
  readonly first: bigint;
  readonly last: bigint;
  readonly country: string;
}

function readTable(family: Family): Promise<Buffer> {
  const name = `@ip-location-db/asn-country/asn-country-ipv${family}-num.csv`;
  return readFile(createRequire(import.meta.url).resolve(name));
}

/** The line that holds this byte. */
function lineAt(table: Buffer, at: number): CountryRange & { start: number; end: number } {
  const start = at === 0 ? 0 : table.lastIndexOf('\n', at - 1) + 1;
  const end = table.indexOf('\n', start) + 1 || table.length;
  const [first = '', last = '', country = ''] = table
    .toString('latin1', start, end)
    .trim()
    .split(',');
  return { first: BigInt(first), last: BigInt(last), country, start, end };
}

export async function countryAt(family: Family, address: bigint): Promise<string | undefined> {
  const table = await readTable(family);
  for (let [low, high] = [0, table.length]; low < high;) {
    const line = lineAt(table, Math.floor((low + high) / 2));
    if (address < line.first) high = line.start;
    else if (address > line.last) low = line.end;
    else return line.country;
  }
  return undefined;
}

export async function rangesOf(
  family: Family,
  countries: readonly string[],
): Promise<CountryRange[]> {
  if (countries.length === 0) return [];
  const table = await readTable(family);
  const ranges: CountryRange[] = [];
  for (const country of countries)
    for (let at = table.indexOf(country); at >= 0; at = table.indexOf(country, at + 1))
      ranges.push(lineAt(table, at));
  return ranges;
}
