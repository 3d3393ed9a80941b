import { conflict, invalid } from '../../core/api/errors.ts';
import {
  originUrl,
  redirectFor,
  SAME_HOST_PREFIX,
  type Origin,
  type RedirectSettings,
} from '../../core/rules/redirects.ts';
import type { Db, RowOf } from '../db/schema.ts';
import type { Services } from '../services.ts';
import { getSite, type SiteRecord } from '../sites/queries.ts';
import { domainsOfSite } from './queries.ts';

export function redirectSettingsOf(site: SiteRecord): RedirectSettings {
  return {
    forceHTTPS: site.force_https ?? '',
    forceDomain: JSON.parse(site.force_domain ?? 'null') as Origin | null,
    isLegacy: site.is_legacy === 1,
  };
}

interface RedirectChange {
  readonly forceHTTPS?: boolean | string;
  readonly forceDomain?: Origin | null;
}

/** The columns for what a request has given. */
export function redirectColumns(
  { settings }: Services,
  { forceHTTPS, forceDomain }: RedirectChange,
): Partial<RowOf<'sites'>> {
  return {
    force_https:
      forceHTTPS === true
        ? SAME_HOST_PREFIX + settings.baseDomain
        : forceHTTPS === false
          ? null
          : forceHTTPS,
    force_domain: forceDomain && JSON.stringify(forceDomain),
  };
}

function securedNames(domains: readonly RowOf<'domains'>[]): string[] {
  return domains
    .filter((domain) => domain.is_internal || domain.certificate_id !== null)
    .map(({ name }) => name);
}

type Router = (from: Origin) => Origin | undefined;

export function routerOf(site: SiteRecord, domains: readonly RowOf<'domains'>[]): Router {
  const [settings, secured] = [redirectSettingsOf(site), securedNames(domains)];
  return (from) => redirectFor(settings, secured, from);
}

async function nextHop(db: Db, from: Origin): Promise<Origin | undefined> {
  const holder = await db
    .selectFrom('domains')
    .select('site_id')
    .where('name', '=', from.domain)
    .executeTakeFirst();
  return (
    holder &&
    routerOf(await getSite(db, holder.site_id), await domainsOfSite(db, holder.site_id))(from)
  );
}

/** Follows the site's redirects through every site hosted here. Call inside the change, to undo it. */
export async function refuseLoops(db: Db, siteId: number, field: string): Promise<void> {
  const domains = await domainsOfSite(db, siteId);
  const route = routerOf(await getSite(db, siteId), domains);
  const ending = new Set<string>();
  for (const start of domains.flatMap(({ name }) =>
    [false, true].map((https) => ({ https, domain: name })),
  )) {
    const trail = [originUrl(start)];
    for (let at = route(start); at && !ending.has(originUrl(at)); at = await nextHop(db, at)) {
      const isLoop = trail.includes(originUrl(at));
      trail.push(originUrl(at));
      if (isLoop)
        throw invalid({ [field]: `Visitors would be redirected in a loop: ${trail.join(' → ')}` });
    }
    for (const url of trail) ending.add(url);
  }
}

/** A redirect to HTTPS on a domain of the site needs that domain's certificate. */
async function refuseUnsecuredTarget(db: Db, siteId: number, target: Origin): Promise<void> {
  const domains = await domainsOfSite(db, siteId);
  const isOwn = domains.some(({ name }) => name === target.domain);
  if (!target.https || !isOwn || securedNames(domains).includes(target.domain)) return;
  throw invalid({
    forceDomain: `${target.domain} has no certificate. Set up SSL first, or redirect to http://${target.domain}.`,
  });
}

export async function checkRedirects(
  db: Db,
  siteId: number,
  { forceHTTPS, forceDomain }: RedirectChange,
): Promise<void> {
  if (forceDomain) await refuseUnsecuredTarget(db, siteId, forceDomain);
  if (forceDomain || forceHTTPS)
    await refuseLoops(db, siteId, forceDomain ? 'forceDomain' : 'forceHTTPS');
}

/** For a name that has gone to another customer, who must not get this site's visitors. */
export async function dropRedirectsTo(db: Db, siteId: number, name: string): Promise<void> {
  const { forceDomain, forceHTTPS } = redirectSettingsOf(await getSite(db, siteId));
  const site = db.updateTable('sites').where('id', '=', siteId);
  if (forceDomain?.domain === name) await site.set({ force_domain: null }).execute();
  if (forceHTTPS === name) await site.set({ force_https: SAME_HOST_PREFIX + name }).execute();
}

/** Taking away what all visitors are sent to would take the whole site down. */
export function refuseIfRedirectNeeds(
  site: SiteRecord,
  name: string,
  what: 'domain' | 'certificate',
): void {
  const { forceDomain } = redirectSettingsOf(site);
  if (forceDomain?.domain !== name || (what === 'certificate' && !forceDomain.https)) return;
  throw conflict(
    `The site redirects to ${originUrl(forceDomain)}. Change or delete that redirect first.`,
  );
}
