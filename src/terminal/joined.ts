import type { Io } from './io.ts';

/** A command's flags and arguments, by their camel-case names. */
export type Given = Readonly<Record<string, string | string[] | boolean | undefined>>;

export type PlatformCommand =
  | 'serve'
  | 'agent'
  | 'setup'
  | 'install'
  | 'stopDaemons'
  | 'rollBack'
  | 'doctor'
  | 'resetPassword'
  | 'migrateDb'
  | 'backUp'
  | 'restore';

/** The parts that the CLI hands over to. The entry point supplies them; the CLI imports neither. */
export interface Joined {
  platform(command: PlatformCommand, given: Given, io: Io): Promise<number>;
  tui(contextName: string | undefined): Promise<number>;
}

export function textOf(given: Given, name: string): string | undefined {
  const value = given[name];
  return typeof value === 'string' ? value : undefined;
}
