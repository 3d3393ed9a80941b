import { type Expression, type RawBuilder, sql, type SqlBool } from 'kysely';
import { notFound } from '../../core/api/errors.ts';
import { siteKey } from '../../core/rules/site-paths.ts';
import type { Caller } from '../access/caller.ts';
import { seesEverything, visibleTo, type Place } from '../access/scope.ts';
import type { Db } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { lockTypeOf } from '../lockdowns/locked.ts';
import type { ServerSettings } from '../settings.ts';

export const SITE_PLACE = {
  customer: 'bolts.customer_id',
  bolt: 'bolts.id',
  site: 'sites.id',
};

export function siteIds(db: Db) {
  return db.selectFrom('sites').innerJoin('bolts', 'bolts.id', 'sites.bolt_id').select('sites.id');
}

/** Whether the caller may read the site whose id is in this column. */
export function isReadableSite(db: Db, caller: Caller, column: string): Expression<SqlBool> {
  if (seesEverything(caller)) return sql`1 = 1`;
  return sql`${sql.ref(column)} in ${siteIds(db).where(visibleTo(caller, 'site.read', SITE_PLACE))}`;
}

const LIVE_DEPLOYMENT = sql<number>`(select id from deployments where site_id = sites.id and applied_at is not null order by applied_at desc limit 1)`;

const ADDONS_ON = sql<
  string | null
>`(select string_agg(addon, ' ') from site_addons where site_id = sites.id and enabled = 1)`;

/** After a move, until the internal name has a record for the new server. */
const NAME_LEADS_ELSEWHERE = sql<
  number | null
>`(select 1 from forwards join domains on domains.id = forwards.domain_id where forwards.site_id = sites.id and domains.is_internal = 1 and forwards.ended_at is null and forwards.pointed_at is null limit 1)`;

/** Sites with all that it takes to show them. */
export function selectSites(db: Db) {
  return db
    .selectFrom('sites')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .innerJoin('desired_states as desired', (join) =>
      join.onRef('desired.record_id', '=', 'sites.id').on('desired.kind', '=', 'site'),
    )
    .leftJoin('repositories as git', 'git.site_id', 'sites.id')
    .leftJoin('deployments as live', (join) => join.on('live.id', '=', LIVE_DEPLOYMENT))
    .selectAll('sites')
    .select([
      'git.url as git_url',
      'git.branch as git_branch',
      'git.autopull',
      'git.plan',
      'git.host_keys',
      'git.is_verified',
      'git.hook_token',
      'git.hook_secret',
      'live.id as live_deployment',
      'live.commit_hash as live_commit',
      'live.message as live_message',
      'live.applied_at as live_since',
    ])
    .select([
      'bolts.name as bolt_name',
      'bolts.internal_name as bolt_internal_name',
      'bolts.customer_id',
      'bolts.server_id',
      'servers.status as server_status',
      'servers.remedy',
      'servers.location',
      'servers.ip',
      'servers.ipv6',
      'servers.http_port',
      'servers.https_port',
      'servers.ssh_port',
      'servers.ssh_host_key',
      'servers.php_runtimes',
      'bolts.plan_terms',
      'bolts.forward_key',
      NAME_LEADS_ELSEWHERE.as('name_leads_elsewhere'),
      'bolts.deleted_at as bolt_deleted_at',
      'servers.is_legacy',
      'servers.scans_malware',
      'servers.dedicated',
      lockTypeOf('bolts.customer_id').as('lock_type'),
      ADDONS_ON.as('addon_names'),
      'desired.applied_revision',
      'desired.before_image',
      'desired.refusal',
      'desired.undone',
    ])
    .select(({ selectFrom }) => {
      const active = selectFrom('jobs')
        .whereRef('jobs.site_id', '=', 'sites.id')
        .where('jobs.status', 'in', UNFINISHED)
        .where('jobs.locks', '!=', '[]')
        .orderBy('jobs.id', 'desc')
        .limit(1);
      const names = sql<string>`string_agg(domains.name, ' ' order by domains.is_internal, domains.id)`;
      const domains = selectFrom('domains').whereRef('domains.site_id', '=', 'sites.id');
      return [
        domains.select(names.as('names')).as('domain_names'),
        selectFrom('deployments')
          .innerJoin('jobs', 'jobs.id', 'deployments.job_id')
          .whereRef('deployments.site_id', '=', 'sites.id')
          .orderBy('deployments.id', 'desc')
          .limit(1)
          .select('jobs.status')
          .as('deploy_status'),
        active.select('jobs.id').as('job_id'),
        active.select('jobs.kind').as('job_kind'),
      ];
    });
}

export type SiteRecord = Awaited<ReturnType<ReturnType<typeof selectSites>['execute']>>[number];

export function findSite(db: Db, id: number): Promise<SiteRecord | undefined> {
  return selectSites(db).where('sites.id', '=', id).executeTakeFirst();
}

export async function getSite(db: Db, id: number): Promise<SiteRecord> {
  const site = await findSite(db, id);
  if (!site) throw notFound('Site');
  return site;
}

export function sitePlace(site: SiteRecord): Place {
  return { customerId: site.customer_id, boltId: site.bolt_id, siteId: site.id };
}

/** By staff. A site of an archived Bolt is suspended too, and is shown as deleted. */
export function isSuspended(site: Pick<SiteRecord, 'disabled_reason' | 'lock_type'>): boolean {
  return site.disabled_reason !== null || site.lock_type === 'hard';
}

export function keyOf(site: SiteRecord): string {
  return siteKey(site.bolt_internal_name, site.internal_name);
}

export function internalDomain(
  { baseDomain }: ServerSettings,
  site: Pick<SiteRecord, 'internal_name' | 'subdomain'>,
): string {
  return [site.internal_name, site.subdomain, baseDomain].filter(Boolean).join('.');
}

/** The same in a query on `sites`. */
export function internalDomainColumn({ baseDomain }: ServerSettings): RawBuilder<string> {
  return sql`sites.internal_name || coalesce('.' || sites.subdomain, '') || ${`.${baseDomain}`}`;
}

export function internalUrl(
  settings: ServerSettings,
  site: SiteRecord,
  scheme: 'http' | 'https',
): string {
  const port = scheme === 'http' ? site.http_port : site.https_port;
  // The URL's own rules leave out a port that is the scheme's default.
  return new URL(`${scheme}://${internalDomain(settings, site)}:${port}`).origin;
}

/** The sites that have contents to lose. Those of a Bolt in the archive are among them. */
export function keptSitesOn(db: Db, serverId: number) {
  return selectSites(db)
    .where('bolts.server_id', '=', serverId)
    .where(({ eb, or }) =>
      or([
        eb('sites.deleted_at', 'is', null),
        eb('sites.deleted_at', '=', eb.ref('bolts.deleted_at')),
      ]),
    )
    .orderBy('sites.id');
}
