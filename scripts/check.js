// `npm run check`. Types and lint take longer than the other checks together, so they run beside them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { ROOT } from './checkout.js';

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

const LANES = [
  { 'tsc and eslint': ['scripts/types-and-lint.js'] },
  {
    prettier: [tool('prettier'), '--check', '--cache', '.'],
    depcruise: [tool('depcruise'), 'bin', 'cli', 'src', 'tui', 'web'],
    knip: [tool('knip')],
  },
];

/** A larger young generation spares these much collecting, and one program for two tools needs more room. */
const MEMORY = ['--max-semi-space-size=64', '--max-old-space-size=4096'];

/** Its output is held back until it ends, so that two checks' lines are not mixed. */
async function check(name, args) {
  const child = spawn(process.execPath, [...MEMORY, ...args], { cwd: ROOT });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (part) => output.push(part));
  const [code] = await once(child, 'close');
  process.stdout.write(Buffer.concat(output));
  console.log(`${name} ${code === 0 ? 'passed' : 'FAILED'}`);
  if (code !== 0) process.exitCode = 1;
}

await Promise.all(
  LANES.map(async (checks) => {
    for (const [name, args] of Object.entries(checks)) await check(name, args);
  }),
);
