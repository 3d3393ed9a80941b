import type { Io } from '../src/terminal/io.ts';
import type { Given, Joined } from '../src/terminal/joined.ts';
import type { Session } from '../src/terminal/session.ts';

export interface Parameter {
  /** As commander writes it: `<name>`, `[name]` or `--flag <value>`. */
  readonly syntax: string;
  readonly description: string;
  /** Offered by shell completion. */
  readonly choices?: readonly string[];
}

/** What help, completion and the reference need. It is plain data, written into the build. */
export interface CommandHelp {
  readonly name: string;
  readonly summary: string;
  readonly parameters: readonly Parameter[];
  readonly examples: readonly string[];
  /** Flags after the first argument are left for the command that it runs. */
  readonly passThrough?: true;
}

export interface CommandContext {
  readonly given: Given;
  readonly io: Io;
  readonly joined: Joined;
  readonly session: () => Promise<Session>;
}

export interface Command extends CommandHelp {
  /** Gives the exit code, or nothing for 0. */
  run(context: CommandContext): Promise<number | void> | void;
}

export function parameter(
  syntax: string,
  description: string,
  choices?: readonly string[],
): Parameter {
  return { syntax, description, choices };
}

export const SHELLS = ['bash', 'zsh', 'fish'];

export const EXIT = { failed: 1, usage: 2, notFound: 3, signIn: 4, pending: 8, interrupted: 130 };
