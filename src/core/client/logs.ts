import * as z from 'zod';
import type { Choice, Values } from '../actions/action.ts';
import { logQuery, logsApi, type LogPiece } from '../api/logs.ts';
import type { Operation } from '../api/operation.ts';
import { systemClock } from '../rules/clock.ts';
import { SECOND } from '../rules/dates.ts';
import type { Client } from './client.ts';

const LOG_CHOICES: readonly Choice[] = [
  { value: 'access', label: 'Access', hint: 'Every request, cached or not.' },
  { value: 'php', label: 'PHP errors', hint: 'Errors and warnings, and error_log().' },
  { value: 'cron', label: 'Cron', hint: 'Each run, with its output.' },
  { value: 'deploy', label: 'Deploys', hint: 'Each deploy, with its build.' },
  { value: 'mail', label: 'Mail', hint: 'Each mail, and what became of it.' },
];

export const EMPTY_LOG = 'Nothing has been logged, or nothing matches.';

/** The most lines that a screen holds of a log that it follows. */
export const LINES_KEPT = 1000;

/** Something that has several logs. */
export interface LogSource {
  readonly operation: Operation<z.ZodObject, LogPiece>;
  readonly within: Values;
  /** The member that chooses one, and its choices. */
  readonly key: string;
  readonly choices: readonly Choice[];
}

type LogQuery = Values & z.input<typeof logQuery>;

export function siteLogs(siteId: number): LogSource {
  return { operation: logsApi.read, within: { siteId }, key: 'type', choices: LOG_CHOICES };
}

interface Following {
  readonly signal: AbortSignal;
  onLines(lines: readonly string[]): void;
  /** Without it, a failure ends the following. */
  onError?(error: unknown): void;
}

/** Gives the end of a log, and then each second what has come, until the signal aborts. */
export async function followLog(
  client: Client,
  { operation, within }: LogSource,
  query: LogQuery,
  following: Following,
): Promise<void> {
  const { signal } = following;
  for (let after: string | undefined; !signal.aborted; await systemClock.sleep(SECOND, signal)) {
    try {
      const { lines, cursor } = await client.call(operation, { ...within, ...query, after });
      after = cursor;
      if (!signal.aborted) following.onLines(lines);
    } catch (error) {
      if (!following.onError) throw error;
      following.onError(error);
    }
  }
}
