import { isDeepStrictEqual } from 'node:util';
import type { SiteSpec } from '../../host/specs.ts';
import type { EdgePaths } from '../edge/config.ts';
import { RuntimeApi } from '../edge/runtime-api.ts';
import { countryTable, listedCountries } from './countries.ts';
import { PROTECTION_MAPS, protectionTables } from './tables.ts';

interface Change {
  readonly others: readonly SiteSpec[];
  /** The one site that changes, or none where it is new or goes. */
  readonly from: readonly SiteSpec[];
  readonly to: readonly SiteSpec[];
}

/** A map is replaced whole and at once, and only if the site's part of it differs. */
export async function applyProtections(
  api: RuntimeApi,
  paths: EdgePaths,
  { others, from, to }: Change,
): Promise<void> {
  const [had, has] = [protectionTables(from), protectionTables(to)];
  const changed = PROTECTION_MAPS.filter((map) => !isDeepStrictEqual(had[map], has[map]));
  if (changed.length === 0) return;

  const [before, after] = [
    [...others, ...from],
    [...others, ...to],
  ];
  const [listed, needed] = [listedCountries(before), listedCountries(after)];
  // While the lists change, the table holds the countries of both, or an allowed visitor would be turned away.
  const isGrowing = needed.some((code) => !listed.includes(code));
  if (isGrowing) await api.replaceMap(paths.countries, await countryTable([...before, ...to]));
  const tables = protectionTables(after);
  for (const map of changed.toReversed()) await api.replaceMap(paths[map], tables[map]);
  if (listed.some((code) => !needed.includes(code)))
    await api.replaceMap(paths.countries, await countryTable(after));
}
