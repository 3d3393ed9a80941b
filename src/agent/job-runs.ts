import { AgentAwayError } from '../host/operations.ts';
import type { Trace } from '../host/trace.ts';

interface Call {
  readonly run: number;
  readonly stop: () => void;
  readonly ended: Promise<unknown>;
}

/**
 * A replica that hangs keeps its calls open, while another takes its job over. The calls of the
 * earlier run are then stopped, and have ended before one of the later run begins.
 */
export class JobRuns {
  private readonly calls = new Map<number, Set<Call>>();

  async admit({ jobId, run }: Trace, stop: () => void, work: () => Promise<void>): Promise<void> {
    if (jobId === undefined || run === undefined) return work();
    const calls = this.calls.get(jobId) ?? new Set<Call>();
    if ([...calls].some((call) => call.run > run))
      throw new AgentAwayError('Another replica has taken this job over.');
    const earlier = [...calls].filter((call) => call.run < run);
    for (const call of earlier) call.stop();
    const ended = Promise.allSettled(earlier.map((call) => call.ended)).then(work);
    const call = { run, stop, ended };
    this.calls.set(jobId, calls.add(call));
    try {
      await ended;
    } finally {
      calls.delete(call);
      if (calls.size === 0) this.calls.delete(jobId);
    }
  }
}
