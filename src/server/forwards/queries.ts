import { type Expression, sql, type SqlBool } from 'kysely';
import type { Db } from '../db/schema.ts';
import { markStale } from '../desired/records.ts';
import { domainsOfSite } from '../domains/queries.ts';
import { type Services, timestamp } from '../services.ts';

/** Those in force. */
export function selectForwards(db: Db) {
  return db
    .selectFrom('forwards')
    .innerJoin('departures', 'departures.id', 'forwards.departure_id')
    .innerJoin('domains', 'domains.id', 'forwards.domain_id')
    .where('forwards.ended_at', 'is', null)
    .select(['forwards.id', 'forwards.site_id', 'forwards.pointed_at', 'forwards.departure_id'])
    .select(['domains.name', 'domains.is_internal']);
}

/** The servers besides its own through which a name can be reached. */
export function forwardersOf(
  db: Db,
  name: string,
): Promise<{ ip: string | null; ipv6: string | null }[]> {
  return selectForwards(db)
    .innerJoin('servers', 'servers.id', 'departures.server_id')
    .select(['servers.ip', 'servers.ipv6'])
    .where('domains.name', '=', name)
    .execute();
}

/** For a query on `bolts`. A machine speaks for its own, and for those that it still has news of. */
export function isReportedBy(serverId: number): Expression<SqlBool> {
  return sql`(bolts.id in (select id from bolts where server_id = ${serverId} union all select bolt_id from departures where server_id = ${serverId} and is_drained = 0))`;
}

export async function speaksFor(
  db: Db,
  serverId: number,
  { server_id, bolt_id }: { server_id: number; bolt_id: number },
): Promise<boolean> {
  if (server_id === serverId) return true;
  const bolt = db.selectFrom('bolts').select('id').where('id', '=', bolt_id);
  return (await bolt.where(isReportedBy(serverId)).executeTakeFirst()) !== undefined;
}

/** Has the servers that a site has left get their specs again. */
export async function resendForwards(db: Db, siteId: number): Promise<void> {
  const left = db.selectFrom('forwards').select('departure_id').distinct();
  const rows = await left.where('site_id', '=', siteId).where('ended_at', 'is', null).execute();
  for (const { departure_id } of rows) await markStale(db, { kind: 'forward', id: departure_id });
}

export async function forwardDomainsOf(
  services: Services,
  departure_id: number,
  site_id: number,
): Promise<void> {
  const created_at = timestamp(services);
  const domains = await domainsOfSite(services.db, site_id);
  await services.db
    .insertInto('forwards')
    .values(domains.map(({ id }) => ({ departure_id, site_id, domain_id: id, created_at })))
    .onConflict((known) => known.doNothing())
    .execute();
}

/**
 * Call when a site has changed, since its names and certificates may have. A new domain is forwarded
 * wherever the internal name is, since its DNS may be a CNAME to that.
 */
export async function followSite(services: Services, siteId: number): Promise<void> {
  const internal = selectForwards(services.db).where('domains.is_internal', '=', 1);
  for (const { departure_id } of await internal.where('forwards.site_id', '=', siteId).execute())
    await forwardDomainsOf(services, departure_id, siteId);
  await resendForwards(services.db, siteId);
}
