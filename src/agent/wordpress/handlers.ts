import type { StackHandlers } from '../handlers.ts';
import { inInstallTurn } from '../install-turn.ts';
import type { Stack } from '../stack.ts';

type WordpressOperation =
  | 'optimizeWordpress'
  | 'inspectWebRoot'
  | 'stageWordpress'
  | 'installWordpress'
  | 'discardWordpress';

export function wordpressHandlers(stack: Stack): Pick<StackHandlers, WordpressOperation> {
  const { wordpress, cache } = stack;
  return {
    optimizeWordpress: ({ siteId, step }) =>
      inInstallTurn(stack, siteId, async (spec) => {
        const result = await wordpress.optimize(spec, step);
        // Pages that were stored before have no tags, so no edit would purge them.
        if (step === 'plugin' && result.changed) await cache.purge(spec);
        return result;
      }),
    inspectWebRoot: ({ siteId, databaseName }) =>
      inInstallTurn(stack, siteId, (spec) => wordpress.inspect(spec, databaseName)),
    stageWordpress: ({ siteId }, signal) =>
      inInstallTurn(stack, siteId, (spec) => wordpress.stage(spec, signal)),
    installWordpress: (install, signal) =>
      inInstallTurn(stack, install.siteId, (spec) => wordpress.install(spec, install, signal)),
    discardWordpress: ({ siteId }) =>
      inInstallTurn(stack, siteId, (spec) => wordpress.discard(spec)),
  };
}
