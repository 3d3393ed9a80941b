// `npm test`: set up whatever is missing, then run every check and every test.
import { node, npm, orExit, prepareCheckout } from './checkout.js';

// An unoptimised SQLite compiles in a quarter of the time. CI's checkout is thrown away afterwards.
const quickCompile = process.env.CI ? { CFLAGS: '-O0', CXXFLAGS: '-O0' } : {};

orExit(prepareCheckout(['--tests'], quickCompile), 'Setting up the test tools');
orExit(npm(['run', 'check']), 'A check');
orExit(node('node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)), 'A test');
