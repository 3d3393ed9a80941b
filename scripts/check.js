// `npm run check`. ESLint takes about as long as the other checks together, so it runs beside them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ROOT } from './checkout.js';

const LANES = [
  ['eslint .'],
  [
    'prettier --check --cache .',
    'tsc --incremental --tsBuildInfoFile node_modules/.cache/tsc.tsbuildinfo',
    'depcruise bin cli src tui web',
    'knip',
  ],
];

/** Its output is held back until it ends, so that two checks' lines are not mixed. */
async function check(line) {
  const [program, ...args] = line.split(' ');
  const child = spawn(program, args, { cwd: ROOT });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (part) => output.push(part));
  const [code] = await once(child, 'close');
  process.stdout.write(Buffer.concat(output));
  console.log(`${program} ${code === 0 ? 'passed' : 'FAILED'}`);
  if (code !== 0) process.exitCode = 1;
}

await Promise.all(
  LANES.map(async (lines) => {
    for (const line of lines) await check(line);
  }),
);
