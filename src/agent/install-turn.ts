import type { SiteSpec } from '../host/specs.ts';
import { requireSite } from './require-site.ts';
import type { Stack } from './stack.ts';

/** An install or a deploy that was canceled may still be ending when its clean-up arrives. */
export function inInstallTurn<T>(
  stack: Stack,
  siteId: number,
  task: (spec: SiteSpec) => Promise<T>,
): Promise<T> {
  return stack.turns
    .take(`install ${siteId}`, () => task(requireSite(stack, siteId)))
    .finally(() => stack.diskUse.expire(siteId));
}
