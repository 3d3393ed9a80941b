import { render } from 'ink';
import { UsageError } from '../src/terminal/errors.ts';
import { findTarget } from '../src/terminal/session.ts';
import { App } from './App.tsx';

const ENTER_SCREEN = '\u001b[?1049h\u001b[H';
const LEAVE_SCREEN = '\u001b[?1049l\u001b[?25h';

export async function runTui(contextName: string | undefined): Promise<number> {
  const { stdin, stdout, env } = process;
  if (!stdin.isTTY || !stdout.isTTY) {
    throw new UsageError(
      'The TUI needs a terminal. In a script, use commands: see `panel --help`.',
    );
  }
  const target = await findTarget(env, contextName);
  stdout.write(ENTER_SCREEN);
  const app = render(<App env={env} target={target} />, { patchConsole: false });
  const restore = (): void => {
    process.off('exit', restore);
    app.unmount();
    stdout.write(LEAVE_SCREEN);
  };
  // Covers a crash and a signal too, so that no way out leaves the terminal unusable.
  process.on('exit', restore);
  process.once('SIGTERM', () => process.exit(143)).once('SIGHUP', () => process.exit(129));
  try {
    await app.waitUntilExit();
    return 0;
  } finally {
    restore();
  }
}
