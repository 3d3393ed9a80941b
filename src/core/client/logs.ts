import type { Choice } from '../actions/action.ts';
import { logsApi } from '../api/logs.ts';
import type { InputOf } from '../api/operation.ts';
import { systemClock } from '../rules/clock.ts';
import { SECOND } from '../rules/dates.ts';
import type { Client } from './client.ts';

export const LOG_CHOICES: readonly Choice[] = [
  { value: 'access', label: 'Access', hint: 'Every request, cached or not.' },
  { value: 'php', label: 'PHP errors', hint: 'Errors and warnings, and error_log().' },
  { value: 'cron', label: 'Cron', hint: 'Each run, with its output.' },
  { value: 'deploy', label: 'Deploys', hint: 'Each deploy, with its build.' },
];

export const EMPTY_LOG = 'Nothing has been logged, or nothing matches.';

interface Following {
  readonly signal: AbortSignal;
  onLines(lines: readonly string[]): void;
  /** Without it, a failure ends the following. */
  onError?(error: unknown): void;
}

/** Gives the end of a log, and then each second what has come, until the signal aborts. */
export async function followLog(
  client: Client,
  input: InputOf<typeof logsApi.read>,
  following: Following,
): Promise<void> {
  const { signal } = following;
  for (let after: string | undefined; !signal.aborted; await systemClock.sleep(SECOND, signal)) {
    try {
      const { lines, cursor } = await client.call(logsApi.read, { ...input, after });
      after = cursor;
      if (!signal.aborted) following.onLines(lines);
    } catch (error) {
      if (!following.onError) throw error;
      following.onError(error);
    }
  }
}
