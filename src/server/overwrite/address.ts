import { originUrl } from '../../core/rules/redirects.ts';
import { primaryUrl } from '../domains/primary.ts';
import { domainsOfSite } from '../domains/queries.ts';
import { routerOf } from '../domains/redirects.ts';
import type { Services } from '../services.ts';
import { internalUrl, type SiteRecord } from '../sites/queries.ts';

/** The address that a site keeps when it is overwritten. `home` is what its WordPress has now. */
export async function addressOf(
  services: Services,
  site: SiteRecord,
  home: string | undefined,
): Promise<string> {
  const domains = (await domainsOfSite(services.db, site.id)).filter(
    ({ is_internal }) => !is_internal,
  );
  const present = home === undefined ? undefined : new URL(home);
  if (present && domains.some(({ name }) => name === present.hostname)) return present.origin;
  if (site.primary_url !== null && primaryUrl(services.settings, site) === site.primary_url)
    return site.primary_url;
  // A WordPress that we installed answers under any of the site's names, whatever its database says.
  const [first] = site.on_hold ? [] : domains;
  if (!first) return internalUrl(services.settings, site, 'http');
  const wanted = { https: first.certificate_id !== null, domain: first.name };
  const reached = routerOf(site, domains)(wanted) ?? wanted;
  const origin = domains.some(({ name }) => name === reached.domain) ? reached : wanted;
  return new URL(`${originUrl(origin)}:${origin.https ? site.https_port : site.http_port}`).origin;
}
