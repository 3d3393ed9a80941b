import type { SiteSpec } from '../../host/specs.ts';

export function niceOf({ php }: SiteSpec): number {
  return Math.min(php.workers.nice, 19);
}
