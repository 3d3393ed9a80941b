import { isBuiltin } from 'node:module';
import type { Plugin } from 'esbuild';

/**
 * Turns each import of one of Node's own modules into a `require`. The bundle then has no `import`,
 * and can be a script, which alone can be loaded from bytecode.
 */
export const requiredBuiltins: Plugin = {
  name: 'required-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      isBuiltin(path) && kind !== 'require-call' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};
