import { MODULE_KEYS, type ModuleKey } from '../../core/rules/modules.ts';
import type { DomainSpec, SiteSpec } from '../../host/specs.ts';
import type { Db } from '../db/schema.ts';
import { hasAddon } from '../security/addons.ts';
import { partsOf } from '../sites/parts.ts';

export async function countryListsOf(
  db: Db,
  siteId: number,
): Promise<Map<number, NonNullable<DomainSpec['countries']>>> {
  const rows = await partsOf(db, 'country_lists', siteId);
  return new Map(
    rows.map(({ domain_id, mode, codes }) => [domain_id, { mode, codes: codes.split(' ') }]),
  );
}

/** They are kept while the add-on is off, and come back with it. */
export async function modulesOn(db: Db, siteId: number): Promise<ModuleKey[]> {
  const rows = await partsOf(db, 'site_modules', siteId);
  if (rows.length === 0 || !(await hasAddon(db, 'vulnerabilities', siteId))) return [];
  return MODULE_KEYS.filter((key) => rows.some(({ module }) => module === key));
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

export async function deriveProtections(
  db: Db,
  siteId: number,
): Promise<Pick<SiteSpec, 'ipBlocks' | 'exemptPaths' | 'modules'>> {
  return {
    ipBlocks: unlessEmpty(
      (await partsOf(db, 'site_ip_blocks', siteId)).map(({ ip_range }) => ip_range),
    ),
    exemptPaths: unlessEmpty((await partsOf(db, 'exempt_paths', siteId)).map(({ path }) => path)),
    modules: unlessEmpty(await modulesOn(db, siteId)),
  };
}
