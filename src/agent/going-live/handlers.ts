import { goingLiveOperations } from '../../host/going-live.ts';
import type { SiteSpec } from '../../host/specs.ts';
import type { StackHandlers } from '../handlers.ts';
import type { Stack } from '../stack.ts';
import { allowWordpressSignIn } from './sign-in.ts';
import { visitSite } from './visit.ts';

export function goingLiveHandlers(
  stack: Stack,
  requireSite: (siteId: number) => SiteSpec,
): Pick<StackHandlers, keyof typeof goingLiveOperations> {
  return {
    visitSite: ({ siteId }) => visitSite(stack.machine, requireSite(siteId)),
    allowWordpressSignIn: (input, signal) =>
      allowWordpressSignIn(stack, requireSite(input.siteId), input, signal),
  };
}
