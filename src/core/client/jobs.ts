import { ApiError, UnreachableError } from '../api/errors.ts';
import { hasEnded, jobsApi, type JobWithLog } from '../api/jobs.ts';
import { systemClock, type Clock } from '../rules/clock.ts';
import type { Client } from './client.ts';

const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 1000;
/** A job outlives a restart of the server, so its watcher gives the server time to return. */
const MISSED_POLLS_ALLOWED = 15;

export interface JobWatch {
  readonly onProgress?: (job: JobWithLog) => void;
  /** Ends the wait, not the job. */
  readonly signal?: AbortSignal;
  readonly clock?: Clock;
  /** Go on waiting while the job has no server. */
  readonly outwaitServer?: boolean;
}

/** Polls until the job ends, waits for a server, or the signal aborts, and gives its last state. */
export async function watchJob(
  client: Client,
  jobId: number,
  { onProgress, signal, outwaitServer, clock = systemClock }: JobWatch = {},
): Promise<JobWithLog> {
  let missed = 0;
  for (let pause = FIRST_PAUSE; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE)) {
    try {
      const job = await client.call(jobsApi.show, { jobId });
      missed = 0;
      onProgress?.(job);
      if (hasEnded(job) || signal?.aborted || (job.waitingForServer && !outwaitServer)) return job;
    } catch (error) {
      const passing =
        error instanceof UnreachableError || (error instanceof ApiError && error.status >= 500);
      if (!passing || signal?.aborted || ++missed > MISSED_POLLS_ALLOWED) throw error;
    }
    await clock.sleep(pause, signal);
  }
}
