import { join } from 'node:path';
import type { Plugin } from 'esbuild';

/** What a package loads for options that we never give it. */
const UNUSED: readonly (readonly [importer: RegExp, path: RegExp])[] = [
  [/node_modules.conf.dist/, /^(ajv|semver)/],
  [/node_modules.commander/, /child_process$/],
  [/node_modules.undici.lib.dispatcher/, /(client-h2|web\/fetch\/body)\.js$/],
];

export const dropUnusedImports: Plugin = {
  name: 'drop-unused-imports',
  setup(bundler) {
    for (const [from, filter] of UNUSED) {
      bundler.onResolve({ filter }, ({ importer }) =>
        from.test(importer) ? { path: join(import.meta.dirname, 'empty.ts') } : undefined,
      );
    }
  },
};
