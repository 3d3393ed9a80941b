import { setTimeout as sleep } from 'node:timers/promises';

/** Whether `check` came true in time. A check that throws ends the wait with its error. */
export async function waitUntil(
  check: () => boolean | Promise<boolean>,
  timeout: number,
): Promise<boolean> {
  const deadline = Date.now() + timeout;
  for (let pause = 5; !(await check()); pause = Math.min(pause * 1.3, 100)) {
    if (Date.now() >= deadline) return false;
    await sleep(pause);
  }
  return true;
}

/** Runs the tasks of each key one after another, in the order that they came. */
export class Turns<Key = string> {
  private readonly last = new Map<Key, Promise<unknown>>();

  take<T>(key: Key, task: () => Promise<T>): Promise<T> {
    const result = (this.last.get(key) ?? Promise.resolve()).then(task);
    const settled: Promise<unknown> = result
      .catch(() => undefined)
      .then(() => this.last.get(key) === settled && this.last.delete(key));
    this.last.set(key, settled);
    return result;
  }

  async drain(): Promise<void> {
    while (this.last.size > 0) await Promise.all(this.last.values());
  }
}

export interface Loop {
  /** Starts the next round now. */
  nudge(): void;
  /** Settles when the round in hand is through. */
  stop(): Promise<void>;
}

/** Runs `round` again and again, with a pause between, and never two at once. */
export function repeat(
  pause: number,
  round: () => Promise<void>,
  onError: (error: unknown) => void,
): Loop {
  let stopped = false;
  let alarm = new AbortController();
  const running = (async () => {
    while (!stopped) {
      await sleep(pause, undefined, { signal: alarm.signal }).catch(() => undefined);
      alarm = new AbortController();
      if (!stopped) await round().catch(onError);
    }
  })();
  return {
    nudge: () => alarm.abort(),
    stop: () => {
      stopped = true;
      alarm.abort();
      return running;
    },
  };
}
