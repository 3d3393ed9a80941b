import type { Readable, Writable } from 'node:stream';

export type Environment = Readonly<Record<string, string | undefined>>;

interface MaybeTerminal {
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Passed in, so that a test can play terminal or pipe. */
export interface Io {
  readonly stdin: Readable & MaybeTerminal;
  readonly stdout: Writable & MaybeTerminal;
  readonly stderr: Writable & MaybeTerminal;
  readonly env: Environment;
  cwd(): string;
}

export function canPrompt({ stdin, stderr }: Io): boolean {
  return Boolean(stdin.isTTY && stderr.isTTY);
}
