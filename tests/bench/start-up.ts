import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { PANEL, start } from '../support/commands.ts';
import { atMost, median, timeOf, withPlatform } from './timing.ts';

const ROUNDS = 41;
const SITES = 10;

const toItsEnd = (args) => (env) => timeOf(() => execFileSync(process.execPath, args, { env }));

/** Until the frame's heading is on a real terminal. The time of socat, which makes one, is included. */
async function firstFrame(env) {
  const began = performance.now();
  const program = `EXEC:${process.execPath} ${PANEL},pty,setsid,ctty,stderr`;
  const { child, output, done } = start('socat', ['-', program], {
    env: { ...env, TERM: 'xterm' },
  });
  const hasEnded = done.then(() => true);
  while (!output.stdout.includes('Bolt Panel'))
    assert.notEqual(
      await Promise.race([once(child.stdout, 'data'), hasEnded]),
      true,
      output.stdout,
    );
  const time = performance.now() - began;
  child.kill();
  await done;
  return time;
}

const BASELINE = toItsEnd(['-e', '0']);
const STARTS = [
  { name: 'panel --help', time: toItsEnd([PANEL, '--help']), target: 1.8 },
  { name: 'panel sites list', time: toItsEnd([PANEL, 'sites', 'list']), target: 5 },
  { name: "the TUI's first frame", time: firstFrame, target: 10 },
];

/** They take turns, so that a busy moment on the machine hits them alike. */
async function medians(timers, env) {
  const times = timers.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, time] of timers.entries()) times[at].push(await time(env));
  }
  return times.map(median);
}

export function startUp() {
  return withPlatform({}, async (platform) => {
    for (let count = 0; count < SITES; count++) await platform.createSite();
    // No other variable is passed on: NODE_EXTRA_CA_CERTS would slow the baseline and flatter us.
    const env = { PANEL_CONFIG_DIR: platform.env.PANEL_CONFIG_DIR };
    const [baseline, ...times] = await medians([BASELINE, ...STARTS.map(({ time }) => time)], env);
    return STARTS.map(({ name, target }, at) =>
      atMost(`ms for ${name}, to node -e 0`, times[at], baseline, target),
    );
  });
}
