// The one place that joins the CLI, the TUI and the platform. Each is loaded only when asked for.
import type { Manifest } from '../cli/manifest.ts';
import { runProgram, type Invocation } from '../cli/program.ts';
import type { Joined } from '../src/terminal/joined.ts';
import { loadCompiled } from './compiled.ts';

/** Filled in by the build, as JSON, which is parsed sooner than code. */
declare const MANIFEST: string;

const joined: Joined = {
  platform: async (...args) =>
    (await import('../src/platform/commands.ts')).runPlatform(...args, __dirname),
  tui: async (contextName) => {
    // Read when Ink is loaded. Under CI=true it draws nothing, and under any value no colour.
    delete process.env.CI;
    delete process.env.CONTINUOUS_INTEGRATION;
    // Its colours know FORCE_COLOR, but not NO_COLOR.
    if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
    return (await import('../tui/main.tsx')).runTui(contextName);
  },
};

type Runner = typeof import('../cli/run.ts');

/** The platform and the TUI are ES modules, and need the copy of the CLI that shares their errors. */
async function runnerFor({ area }: Invocation): Promise<Runner> {
  if (area === 'platform') return import('../cli/run.ts');
  return loadCompiled(`${__dirname}/cli.cjs`) as Runner;
}

function exitWhenFlushed(code: number): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
}

process.on('SIGINT', () => process.exit(130));
// The reader of a pipe has seen enough, as `head` does.
process.stdout.on('error', () => process.exit(141));

void runProgram(
  JSON.parse(MANIFEST) as Manifest,
  process.argv.slice(2),
  process,
  async (invocation) => {
    const { runCommand } = await runnerFor(invocation);
    return runCommand(invocation, process, joined);
  },
).then(exitWhenFlushed);
