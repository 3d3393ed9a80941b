import type { Services } from '../services.ts';
import { internalDomain, keyOf, type SiteRecord } from '../sites/queries.ts';

/** Where a site's files and database believe that they are. */
export interface SiteOrigin {
  readonly key: string;
  readonly urls: readonly string[];
  readonly cms: SiteRecord['cms'];
}

export function namesOf({ settings }: Services, site: SiteRecord): string[] {
  return [...new Set([...(site.domain_names?.split(' ') ?? []), internalDomain(settings, site)])];
}

/** Its addresses, each also as a browser shows it where the edge is not on the usual ports. */
export function originOf(services: Services, site: SiteRecord): SiteOrigin {
  const urls = namesOf(services, site)
    .flatMap((name) => [
      `http://${name}`,
      `http://${name}:${site.http_port}`,
      `https://${name}:${site.https_port}`,
    ])
    .map((url) => new URL(url).origin);
  return { key: keyOf(site), urls: [...new Set(urls)], cms: site.cms };
}
