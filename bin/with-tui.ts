// The CLI and the TUI in one bundle, so that the error classes that they share exist once.
import { runCommand } from '../cli/run.ts';
import type { Joined } from '../src/terminal/joined.ts';

export interface WithTui {
  readonly runCommand: typeof runCommand;
  readonly tui: Joined['tui'];
}

/** The build's wrapper passes it in. An `export` would not be allowed inside that function. */
declare const bundle: { exports: WithTui };

bundle.exports = {
  runCommand,
  tui: async (contextName) => {
    // Read when Ink is loaded. Under CI=true it draws nothing, and under any value no colour.
    delete process.env.CI;
    delete process.env.CONTINUOUS_INTEGRATION;
    // Under DEV=true it looks for React's developer tools.
    delete process.env.DEV;
    // Its colours know FORCE_COLOR, but not NO_COLOR.
    if (process.env.NO_COLOR) process.env.FORCE_COLOR = '0';
    return (await import('../tui/main.tsx')).runTui(contextName);
  },
};
