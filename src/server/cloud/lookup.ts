import { sql, type Expression, type SqlBool } from 'kysely';
import type { LookupMatch } from '../../core/api/cloud.ts';
import type { ListInput } from '../../core/api/inputs.ts';
import type { Page } from '../../core/api/output.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Services } from '../services.ts';
import { OWNER_EMAIL } from '../users/list.ts';

type Uses = { readonly bolt_id: number; readonly name: string }[];

/** As it is pasted from a log: `'shop_db3'@'localhost'`, a site's folder or a URL. */
function wantedIn(text: string): string {
  const folder = /^\/(?:cust\/0|kunder)\/[a-z]+_\d+\/([a-z]+_\d+)/.exec(text)?.[1];
  return folder ?? domainIn(text) ?? text.replace(/['"`]/g, '').replace(/@(localhost|%)$/, '');
}

/** `shop_db1` is a part of `shop_db12` too, which may be another customer's. */
function isExactly(wanted: string, internal: string): Expression<SqlBool> {
  return sql`(bolts.internal_name = ${internal} or bolts.id in (
    select bolt_id from databases where db_name = ${wanted}
    union all select bolt_id from sites where internal_name = ${internal}
    union all select bolt_id from sites where id in (select site_id from domains where name = ${wanted})))`;
}

export function lookUp(input: ListInput, { db }: Services): Promise<Page<LookupMatch>> {
  const wanted = wantedIn(input.q ?? '');
  const holds = (text: string, ...columns: string[]): Expression<SqlBool> =>
    text ? contains(text, ...columns) : sql`1 = 0`;
  const internal = wanted.replace('_', '-');
  const domains = db.selectFrom('domains').select('site_id').where(holds(wanted, 'domains.name'));
  const named = db.selectFrom('sites').where(holds(internal, 'sites.internal_name'));
  const databases = db
    .selectFrom('databases')
    .where(holds(wanted, 'db_name', 'databases.name_key'));
  const matches = db
    .selectFrom('bolts')
    .select('bolts.id as bolt_id')
    .where(holds(internal, 'bolts.internal_name'))
    .unionAll(named.select('sites.bolt_id'))
    .unionAll(db.selectFrom('sites').select('sites.bolt_id').where('sites.id', 'in', domains))
    .unionAll(databases.select('databases.bolt_id'));
  const query = db
    .selectFrom('bolts')
    .innerJoin('customers', 'customers.id', 'bolts.customer_id')
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .select([
      'bolts.id',
      'bolts.name as boltName',
      'bolts.deleted_at',
      'bolts.customer_id as customerId',
    ])
    .select(['customers.name as customerName', 'servers.hostname as serverName'])
    .select(OWNER_EMAIL.as('email'))
    .where('bolts.id', 'in', matches)
    .orderBy(isExactly(wanted, internal), 'desc')
    .orderBy('bolts.id');

  return pageOf(query, input, async (rows) => {
    const bolts = [0, ...rows.map(({ id }) => id)];
    const siteIds = db
      .selectFrom('sites')
      .leftJoin('domains', 'domains.site_id', 'sites.id')
      .select('sites.id')
      .where('sites.bolt_id', 'in', bolts)
      .where(({ or }) =>
        or([holds(internal, 'sites.internal_name'), holds(wanted, 'domains.name')]),
      );
    const databaseIds = databases.select('databases.id').where('databases.bolt_id', 'in', bolts);
    const uses = db.selectFrom('site_databases');
    const usedDatabases = uses.select('database_id as id').where('site_id', 'in', siteIds);
    const usingSites = uses.select('site_id as id').where('database_id', 'in', databaseIds);
    const foundDatabases = await db
      .selectFrom('databases')
      .select(['bolt_id', 'db_name as name'])
      .where('id', 'in', databaseIds.union(usedDatabases))
      .execute();
    const foundSites = await db
      .selectFrom('sites')
      .select(['bolt_id', 'internal_name as name'])
      .where('id', 'in', siteIds.union(usingSites))
      .execute();
    const namesIn = (found: Uses, boltId: number): string[] =>
      found.filter(({ bolt_id }) => bolt_id === boltId).map(({ name }) => name);
    return rows.map((row) => ({
      ...row,
      archived: row.deleted_at !== null,
      databases: namesIn(foundDatabases, row.id),
      sites: namesIn(foundSites, row.id),
    }));
  });
}
