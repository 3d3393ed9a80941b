// `npm test`: set up whatever is missing, then run every check and every test.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setPriority } from 'node:os';
import { text } from 'node:stream/consumers';
import { installAndBuild, orExit, prepareMachine, ROOT } from './checkout.js';

// An unoptimised SQLite compiles in a quarter of the time. CI's checkout is thrown away afterwards.
const quickCompile = process.env.CI ? { CFLAGS: '-O0', CXXFLAGS: '-O0' } : {};

function start(args, stdio) {
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio });
  return { child, passed: once(child, 'close').then(([code]) => code === 0) };
}

installAndBuild();
// apt and the compiler leave a core free, and the checks use it.
const checks = start(['scripts/check.js'], ['ignore', 'pipe', 'inherit']);
setPriority(checks.child.pid, 19);
const isReady = prepareMachine(['--tests'], quickCompile);
if (!isReady) checks.child.kill();
orExit(isReady, 'Setting up the test tools');
const tests = start(['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], 'inherit');
const [report, testsPassed, checksPassed] = await Promise.all([
  text(checks.child.stdout),
  tests.passed,
  checks.passed,
]);
process.stdout.write(report);
orExit(testsPassed, 'A test');
orExit(checksPassed, 'A check');
