import type { SiteSpec } from '../host/specs.ts';
import type { Stack } from './stack.ts';

export function requireSite(stack: Stack, siteId: number): SiteSpec {
  const spec = stack.sites.get(siteId);
  if (!spec) throw new Error(`Site ${siteId} is not on this machine.`);
  return spec;
}
