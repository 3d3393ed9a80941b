import type { SiteImport } from '../../core/api/moving.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { AgentOutput } from '../../host/operations.ts';
import {
  databasesOfBolt,
  databasesOfSite,
  insertDatabase,
  recordsOf,
  refuseIfNoMoreDatabases,
  type DatabaseRecord,
} from '../databases/queries.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';

export interface Target {
  readonly id: number;
  readonly isNew: boolean;
}

export type Found = AgentOutput<'unpackSite'>;

function freeName(wanted: string, taken: readonly string[]): string {
  let name = wanted;
  for (let number = 2; taken.includes(nameKey(name)); number++) name = `${wanted}-${number}`;
  return name;
}

/**
 * A database for each dump, and one for a WordPress that came without. A repeated import takes the
 * ones that it filled before, but never one that another site uses. Call within the Bolt's `changeLive`.
 */
export async function chooseDatabases(
  services: Services,
  site: SiteRecord,
  { dumps, wordpress, presentDatabase }: Found,
): Promise<Target[]> {
  const { db } = services;
  const connected = await recordsOf(db, await databasesOfSite(db, site.id));
  const own = connected.filter(({ sites }) => sites.length === 1);
  const before = [presentDatabase, ...(lastImportOf(site)?.databases ?? [])];
  const ownNamed = (name?: string): DatabaseRecord | undefined =>
    own.find(({ db_name }) => db_name === name);
  // The site's own export names each dump after its database, and no other dump may take that one.
  const reusable = [...new Set(before)]
    .filter((name) => !dumps.some((dump) => dump.name === name))
    .flatMap((name) => ownNamed(name) ?? []);
  const targets: Target[] = [];
  for (let at = 0; at < Math.max(dumps.length, wordpress ? 1 : 0); at++) {
    const known = ownNamed(dumps[at]?.name) ?? reusable.shift();
    const others = await databasesOfBolt(db, site.bolt_id);
    if (!known) refuseIfNoMoreDatabases(others);
    const name = freeName(
      site.internal_name,
      others.map(({ name_key }) => name_key),
    );
    const id =
      known?.id ?? (await insertDatabase(services, site.bolt_id, { name, siteId: site.id }));
    targets.push({ id, isNew: !known });
  }
  return targets;
}

export function lastImportOf({ last_import }: SiteRecord): SiteImport | null {
  return JSON.parse(last_import ?? 'null') as SiteImport | null;
}
