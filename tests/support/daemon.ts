import { waitUntil } from '../../src/system/waiting.ts';
import { start } from './commands.ts';

/** Starts a test service, and gives the function that stops it. */
export async function startDaemon(program, args, isReady, options) {
  const { child, output, done } = start(program, args, options);
  const answers = () =>
    child.exitCode !== null ||
    isReady().then(
      () => true,
      () => false,
    );
  if (!(await waitUntil(answers, 60_000)) || child.exitCode !== null) {
    child.kill();
    throw new Error(`${program} did not start: ${output.stderr}`);
  }
  return () => child.kill() && done;
}
