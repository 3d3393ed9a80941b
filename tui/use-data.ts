import { useContext, useEffect, useEffectEvent, useState } from 'react';
import type { Client } from '../src/core/client/client.ts';
import { systemClock } from '../src/core/rules/clock.ts';
import { SECOND } from '../src/core/rules/dates.ts';
import { ActiveContext } from './keys/use-keys.ts';
import { useShell } from './shell.ts';

const REFRESH_PAUSE = 2 * SECOND;

export interface Data<T> {
  readonly value?: T;
  /** The `key` that the value was loaded for. */
  readonly key?: string;
  /** Set while the last load has failed. The value is then stale. */
  readonly failure?: string;
}

/** Loads now, again when `key` changes, and in the background for as long as the screen is shown. */
export function useData<T>(key: string, load: (client: Client) => Promise<T>): Data<T> {
  const shell = useShell();
  const active = useContext(ActiveContext);
  const [data, setData] = useState<Data<T>>({});
  const loadOnce = useEffectEvent(async (signal: AbortSignal) => {
    try {
      const value = await load(shell.client);
      if (!signal.aborted) setData({ value, key });
    } catch (error) {
      if (signal.aborted) return;
      const failure = shell.explain(error);
      setData((last) => ({ ...last, failure }));
    }
  });
  useEffect(() => {
    if (!active) return;
    const leaving = new AbortController();
    void (async () => {
      while (!leaving.signal.aborted) {
        await loadOnce(leaving.signal);
        await systemClock.sleep(REFRESH_PAUSE, leaving.signal);
      }
    })();
    return () => leaving.abort();
  }, [active, key, shell.client, shell.version]);
  return data;
}
