import * as z from 'zod';

/** Carries a `Trace` to the agent, as JSON. */
export const TRACE_HEADER = 'x-trace';

/** What can go into a log line and a header as it is. */
export const REQUEST_ID = /^[\w.:=@-]{1,128}$/;

export const trace = z.object({
  requestId: z.string().regex(REQUEST_ID).optional(),
  jobId: z.int().optional(),
  /** Counts the times that the job was taken up, by whichever replica. */
  run: z.int().optional(),
});

/** On whose behalf something is done. */
export type Trace = z.output<typeof trace>;
