import { once } from 'node:events';

type Ending = () => Promise<unknown>;

export interface Lifetime {
  /** Aborts on Ctrl-C, SIGTERM or a closed terminal. */
  readonly signal: AbortSignal;
  /** Registers how to stop something that has just been started. */
  onEnd(ending: Ending): void;
}

/** Starts things, waits for a signal, and stops them in reverse order, also if a start fails. */
export async function runUntilSignal(
  start: (lifetime: Lifetime) => Promise<void>,
): Promise<number> {
  const stopping = new AbortController();
  const endings: Ending[] = [];
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.removeAllListeners(name).on(name, () => stopping.abort());
  }
  // Losing the terminal or the log's reader must not keep us from stopping the daemons.
  for (const stream of [process.stdout, process.stderr]) {
    stream.removeAllListeners('error').on('error', () => undefined);
  }
  try {
    await start({ signal: stopping.signal, onEnd: (ending) => endings.unshift(ending) });
    if (!stopping.signal.aborted) await once(stopping.signal, 'abort');
    return 0;
  } finally {
    for (const ending of endings) await ending().catch((error: unknown) => console.error(error));
  }
}
