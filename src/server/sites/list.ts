import { sql, type Expression, type SqlBool } from 'kysely';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import type { Site, sitesApi } from '../../core/api/sites.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { firstSiteTitle } from '../../core/rules/names.ts';
import { seesEverything } from '../access/scope.ts';
import { countRows, pageByIds, sorted } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import { hasSearchTables, matchesOf, searched, type Search } from '../db/search.ts';
import type { Call } from '../http/handler.ts';
import { presentSite } from './present.ts';
import { isReadableSite, selectSites } from './queries.ts';
import { siteSearch } from './search.ts';

type Input = ParsedInputOf<typeof sitesApi.list>;

const DELETED_BOLTS = sql<number>`(select id from bolts where deleted_at is not null)`;

function isCalled(db: Db, name: string): Expression<SqlBool> {
  const domains = db.selectFrom('domains').where('name', '=', domainIn(name) ?? name);
  // A short Bolt name still means the first site, whose title had to be lengthened.
  const isFirstOfBolt = sql`sites.title_key = ${firstSiteTitle(name)}
    and sites.bolt_id in (select id from bolts where name_key = ${name})`;
  return sql`sites.deleted_at is null and (sites.title_key = ${name} or sites.internal_name = ${name}
    or sites.id in ${domains.select('site_id')} or (${isFirstOfBolt}))`;
}

function filtersOf(
  { show, boltId, name }: Input,
  { db, caller }: Call<'caller'>,
): Expression<SqlBool>[] {
  return [
    !seesEverything(caller) && isReadableSite(db, caller, 'sites.id'),
    show === 'disabled' && sql<SqlBool>`disabled_reason is not null`,
    boltId !== undefined && sql<SqlBool>`sites.bolt_id = ${boltId}`,
    name !== undefined && isCalled(db, name),
  ].filter((filter) => filter !== false);
}

/** The total of the whole cloud's list, from indexes alone. That of the search has no archived Bolt's sites. */
async function countAll(db: Db, search: Search | undefined): Promise<number> {
  if (search) return countRows(db.selectFrom(sql`${matchesOf(search)}`.as('matches')));
  const sites = db.selectFrom('sites');
  return (await countRows(sites)) - (await countRows(sites.where('bolt_id', 'in', DELETED_BOLTS)));
}

export async function listSites(input: Input, call: Call<'caller'>): Promise<Page<Site>> {
  const { db } = call;
  const [filters, search] = [filtersOf(input, call), siteSearch(db, input.q)];
  const query = db
    .selectFrom('sites')
    .select('sites.id')
    .where('sites.bolt_id', 'not in', DELETED_BOLTS)
    .where(({ and }) => and(filters));
  const ordered = sorted(query, input, { title: 'sites.title_key', id: 'sites.id' });
  const isWhole = filters.length === 0 && hasSearchTables(db);
  const paging = { ...input, count: isWhole ? () => countAll(db, search) : undefined };
  return pageByIds(await searched(db, ordered, input, search), paging, async (ids) => {
    const sites = await selectSites(db).where('sites.id', 'in', ids).execute();
    return sites.map((site) => presentSite(call, site));
  });
}
