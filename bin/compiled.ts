import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';

type Bundle = (module: { exports: unknown }, require: NodeJS.Require) => void;

/**
 * Loads a bundle with the bytecode that the build left beside it, which spares each command the
 * parsing. Another version of Node rejects the bytecode, and compiles the source as usual.
 */
export function loadCompiled(filename: string): unknown {
  const cachedData = readFileSync(`${filename}.bytecode`);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const module = { exports: {} };
  (script.runInThisContext() as Bundle)(module, createRequire(filename));
  return module.exports;
}
