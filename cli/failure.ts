import { ApiError } from '../src/core/api/errors.ts';
import { messageOf, printable } from '../src/core/rules/text.ts';
import { InterruptedError, NoMatchError, SignInError, UsageError } from '../src/terminal/errors.ts';
import type { Io } from '../src/terminal/io.ts';
import { EXIT } from './command.ts';

const SIGN_IN_HINT = 'Run `panel login`, or set PANEL_URL and PANEL_TOKEN.';

function exitCodeForStatus(status: number): number {
  const codes: Record<number, number> = {
    400: EXIT.usage,
    401: EXIT.signIn,
    404: EXIT.notFound,
    413: EXIT.usage,
    422: EXIT.usage,
  };
  return codes[status] ?? EXIT.failed;
}

function exitCodeFor(error: unknown): number {
  if (error instanceof ApiError) return exitCodeForStatus(error.status);
  if (error instanceof UsageError) return EXIT.usage;
  if (error instanceof NoMatchError) return EXIT.notFound;
  return error instanceof SignInError ? EXIT.signIn : EXIT.failed;
}

/** The one place where an error becomes text and an exit code. */
export function reportFailure(error: unknown, io: Io): number {
  if (error instanceof InterruptedError) return EXIT.interrupted;
  const code = exitCodeFor(error);
  const fallback =
    error instanceof ApiError ? `Unexpected error (HTTP ${error.status})` : 'Unexpected error';
  const lines = (messageOf(error) || fallback).split('\n').map(printable);
  io.stderr.write(
    `error: ${[...lines, ...(code === EXIT.signIn ? [SIGN_IN_HINT] : [])].join('\n')}\n`,
  );
  if (io.env.PANEL_DEBUG === '1' && error instanceof Error) io.stderr.write(`${error.stack}\n`);
  return code;
}
