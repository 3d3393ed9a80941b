import type { movingOperations } from '../../host/moving.ts';
import type { StackHandlers } from '../handlers.ts';
import { requireSite } from '../require-site.ts';
import type { Stack } from '../stack.ts';
import { readdressWordpress } from '../wordpress/readdress.ts';
import { placeSite } from './place-site.ts';
import { unpackSite } from './unpack-site.ts';

export function movingHandlers(stack: Stack): Pick<StackHandlers, keyof typeof movingOperations> {
  return {
    readdressWordpress: (input, signal, report) =>
      readdressWordpress(stack, requireSite(stack, input.siteId), input, signal, report),
    unpackSite: (input, signal) =>
      unpackSite(stack, requireSite(stack, input.siteId), input, signal),
    placeSite: (input, signal, report) =>
      placeSite(stack, requireSite(stack, input.siteId), input, signal, report),
    async discardUploads({ uploads }) {
      for (const upload of uploads) await stack.uploads.discard(upload);
    },
  };
}
