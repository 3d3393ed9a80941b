// npm runs this after an install in a checkout, before a pack, and when installing from git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, npm, orExit, ROOT } from './checkout.js';

// A global install from git gives this script no development packages, so it fetches its own.
if (!existsSync(join(ROOT, 'node_modules/esbuild'))) {
  const env = { ...process.env, npm_config_global: 'false', npm_config_location: 'project' };
  delete env.npm_config_prefix;
  orExit(npm(['ci', '--include=dev', '--ignore-scripts'], env), 'npm ci');
}
build();
