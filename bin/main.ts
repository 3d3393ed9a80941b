// The one place that joins the CLI, the TUI and the platform. Each is loaded only when asked for.
import type { Manifest } from '../cli/manifest.ts';
import { runProgram, type Invocation } from '../cli/program.ts';
import type { Joined } from '../src/terminal/joined.ts';
import { loadCompiled } from './compiled.ts';
import type { WithTui } from './with-tui.ts';

/** Filled in by the build, as JSON, which is parsed sooner than code. */
declare const MANIFEST: string;

type Runner = typeof import('../cli/run.ts');

let withTui: WithTui | undefined;
const loadTui = (): WithTui => (withTui ??= loadCompiled(`${__dirname}/tui.cjs`) as WithTui);

const joined: Joined = {
  platform: async (...args) =>
    (await import('../src/platform/commands.ts')).runPlatform(...args, __dirname),
  tui: (contextName) => loadTui().tui(contextName),
};

/** The platform and the TUI each need the copy of the CLI that shares their errors. */
async function runnerFor({ area, name }: Invocation): Promise<Runner> {
  if (name === 'tui') return loadTui();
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
