import { sha256 } from '../../system/hash.ts';
import type { Generated } from '../generated.ts';
import { type Startable, Tracked } from './tracked.ts';

export interface DaemonPlan<Name extends string = string> {
  readonly name: Name;
  readonly command: Startable;
  /** Written before each start. With the command, they decide whether a running daemon is up to date. */
  readonly files: readonly Generated[];
  /** It has their folder mounted, and so would not see one that was made again. */
  readonly mountsFolder?: true;
  /** It runs only while it is needed, and then until it is no longer busy. */
  readonly onDemand?: { isNeeded(): boolean; isBusy(): Promise<boolean> };
  readonly stopSignal?: NodeJS.Signals;
  readonly stopGrace?: number;

  // The next three are the ways to bring a running daemon up to date. With none, it is restarted.
  /** All that it listens on, each bound at its `bindPath`. A successor then takes them over. */
  readonly sockets?: readonly string[];
  /** It takes up new files itself, as long as its command and `fixed` are as they were. */
  readonly reload?: { readonly fixed: unknown; run(process: Tracked): Promise<void> };
  /** A restart would fail requests, so a new command waits for one that somebody asks for. */
  readonly waitsForRestart?: true;

  /** Runs before each start. It may give further arguments, for that start alone. */
  prepare?(): Promise<string[] | void> | void;
  isReady(): Promise<boolean>;
}

export function fingerprintOf(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts));
}

export function planFingerprint({ command, reload, files }: DaemonPlan): string {
  return `${fingerprintOf(command, reload?.fixed)} ${fingerprintOf(files)}`;
}

/** In what a running daemon differs from its plan. */
export function changesOf(
  plan: DaemonPlan,
  { fingerprint }: Tracked,
): { command: boolean; files: boolean } {
  const [had, has] = [fingerprint.split(' '), planFingerprint(plan).split(' ')];
  return { command: had[0] !== has[0], files: had[1] !== has[1] };
}
