import type { Clock } from '../core/rules/clock.ts';
import type { Trace } from '../host/trace.ts';
import { type Log, logWith } from '../system/log.ts';
import type { Db } from './db/schema.ts';
import type { Secrets } from './secrets.ts';
import type { ServerSettings } from './settings.ts';

/** What wakes the workers. Job records are the truth; a lost call only delays a job. */
export interface JobDispatch {
  jobIsDue(): void;
}

/** What handlers and jobs work with. */
export interface Services {
  readonly db: Db;
  readonly settings: ServerSettings;
  readonly secrets: Secrets;
  readonly clock: Clock;
  readonly log: Log;
  readonly dispatch: JobDispatch;
  /** Absent for background work. */
  readonly trace?: Trace;
}

/** Now, or so many milliseconds on, in the form that the database keeps times in. */
export function timestamp({ clock }: Pick<Services, 'clock'>, offset = 0): string {
  return new Date(clock.now() + offset).toISOString();
}

/** What is done with these services is logged, here and by agents, as done for this request or job. */
export function traced(services: Services, trace: Trace): Services {
  return { ...services, trace, log: logWith(services.log, trace) };
}
