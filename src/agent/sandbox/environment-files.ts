import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';

export const ENVIRONMENT_FILES = ['environment.json', 'environment.ini'];

/** What v1 plug-ins read to find their site and its API. */
export function environmentFiles({
  id,
  key,
  internalDomain,
  identity,
}: SiteSpec): Record<string, string> {
  if (!identity) return {};
  const { home, webRoot, site } = sitePaths(key);
  const values = {
    id,
    bolt_id: identity.boltId,
    name: identity.title,
    api_key: identity.apiKey,
    api_url: identity.apiUrl,
    internal_domain: internalDomain,
    internal_url: identity.internalUrl,
    home_dir: home,
    public_dir: webRoot,
    private_dir: site,
  };
  // In double quotes PHP's INI reader takes every character as it is, but for these three.
  const quoted = (value: string | number): string =>
    typeof value === 'number' ? `${value}` : `"${value.replace(/[\\"$]/g, '\\$&')}"`;
  return {
    'environment.json': `${JSON.stringify(values, null, 2)}\n`,
    'environment.ini': Object.entries(values)
      .map(([name, value]) => `${name}=${quoted(value)}\n`)
      .join(''),
  };
}
