import { repeat, type Loop } from '../../system/waiting.ts';
import type { Services } from '../services.ts';

/** Work that comes round by the clock. */
export interface Duty {
  readonly name: string;
  /** In milliseconds. */
  readonly every: number;
  run(services: Services, signal: AbortSignal): Promise<unknown>;
}

export interface Ticket {
  readonly jobId: number;
  /** Says that the run is over, or that there was none to make. */
  close(): Promise<void>;
}

/** Decides which process gets a piece of work. The job records stay the truth, so it may lose or repeat an offer. */
export interface Dispatcher {
  offer(jobIds: readonly number[]): Promise<void>;
  /** No other process gets these tickets. */
  take(most: number): Promise<Ticket[]>;
  /** Runs each once in its period, in one process, until the loops are stopped. */
  schedule(duties: readonly Duty[], signal: AbortSignal): Loop[];
  stop(): Promise<void>;
}

export function repeatHere(
  services: Services,
  duties: readonly Duty[],
  signal: AbortSignal,
): Loop[] {
  return duties.map((duty) =>
    repeat(
      duty.every,
      async () => void (await duty.run(services, signal)),
      (error) => services.log.error('Background work failed', error, { duty: duty.name }),
    ),
  );
}

/** For SQLite, whose file has one server. */
export function inProcessDispatcher(services: Services): Dispatcher {
  let offered: number[] = [];
  const nothing = (): Promise<void> => Promise.resolve();
  return {
    offer(jobIds) {
      offered = [...jobIds];
      return nothing();
    },
    take: (most) =>
      Promise.resolve(offered.splice(0, most).map((jobId) => ({ jobId, close: nothing }))),
    schedule: (duties, signal) => repeatHere(services, duties, signal),
    stop: nothing,
  };
}
