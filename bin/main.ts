// The one place that joins the CLI, the TUI and the platform. Each is loaded only when asked for.
import type { Manifest } from '../cli/manifest.ts';
import { runProgram } from '../cli/program.ts';
import type { Joined } from '../src/terminal/joined.ts';

/** Filled in by the build. */
declare const MANIFEST: Manifest;

const joined: Joined = {
  platform: async (...args) =>
    (await import('../src/platform/commands.ts')).runPlatform(...args, __dirname),
  tui: async (contextName) => {
    // Ink draws nothing under CI=true, and reads the variable when it is loaded.
    process.env.CI = 'false';
    // Its colours know FORCE_COLOR, but not NO_COLOR.
    if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
    return (await import('../tui/main.tsx')).runTui(contextName);
  },
};

function exitWhenFlushed(code: number): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
}

process.on('SIGINT', () => process.exit(130));
// The reader of a pipe has seen enough, as `head` does.
process.stdout.on('error', () => process.exit(141));

void runProgram(MANIFEST, process.argv.slice(2), process, async (invocation) => {
  const { runCommand } = await import('../cli/run.ts');
  return runCommand(invocation, process, joined);
}).then(exitWhenFlushed);
