import { execFileSync } from 'node:child_process';
import { PANEL } from '../support/commands.ts';
import { Platform } from '../support/platform.ts';
import { median } from './timing.ts';

const ROUNDS = 41;
const SITES = 10;
const COMMANDS = [
  { name: 'node -e 0', args: ['-e', '0'], target: 1 },
  { name: 'panel --help', args: [PANEL, '--help'], target: 1.8 },
  { name: 'panel sites list', args: [PANEL, 'sites', 'list'], target: 5 },
];

function milliseconds(args, env) {
  const start = performance.now();
  execFileSync(process.execPath, args, { env });
  return performance.now() - start;
}

/** The commands take turns, so that a busy moment on the machine hits them alike. */
function medians(env) {
  const rounds = Array.from({ length: ROUNDS }, () =>
    COMMANDS.map(({ args }) => milliseconds(args, env)),
  );
  return COMMANDS.map((_, index) => median(rounds.map((round) => round[index])));
}

export async function startUp() {
  const platform = new Platform();
  try {
    await platform.serve();
    for (let count = 0; count < SITES; count++) await platform.createSite();
    // No other variable is passed on: NODE_EXTRA_CA_CERTS would slow the baseline and flatter us.
    const times = medians({ PANEL_CONFIG_DIR: platform.env.PANEL_CONFIG_DIR });
    return COMMANDS.map(({ name, target }, index) => {
      const ratio = times[index] / times[0];
      return {
        name,
        ms: Math.round(times[index]),
        ratio: Number(ratio.toFixed(2)),
        target,
        met: ratio <= target,
      };
    });
  } finally {
    await platform.remove();
  }
}
