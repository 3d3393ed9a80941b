import type { Services } from '../services.ts';
import { internalDomain, keyOf, type SiteRecord } from '../sites/queries.ts';

/** Where a site's files and database believe that they are. */
export interface Origin {
  readonly key: string;
  readonly urls: readonly string[];
}

/** Its addresses, each also as a browser shows it where the edge is not on the usual ports. */
export function originOf({ settings }: Services, site: SiteRecord): Origin {
  const names = new Set([
    ...(site.domain_names?.split(' ') ?? []),
    internalDomain(settings, site.internal_name),
  ]);
  const urls = [...names]
    .flatMap((name) => [name, `www.${name}`])
    .flatMap((name) => [
      `http://${name}`,
      `http://${name}:${site.http_port}`,
      `https://${name}:${site.https_port}`,
    ])
    .map((url) => new URL(url).origin);
  return { key: keyOf(site), urls: [...new Set(urls)] };
}
