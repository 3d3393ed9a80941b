import * as z from 'zod';
import { recordId } from './specs.ts';

/** Sent when a run starts and again when it ends. */
export const cronEvent = z.object({
  kind: z.literal('cron'),
  key: z.uuid(),
  cronjobId: recordId,
  manual: z.boolean(),
  status: z.enum(['in_progress', 'completed', 'failed', 'skipped']),
  exitCode: z.int().nullable(),
  reason: z.string().nullable(),
  output: z.string(),
  startedAt: z.iso.datetime(),
  endedAt: z.iso.datetime().nullable(),
});

/** What flows back from a machine. The server may get one twice, so each must bear repeating. */
export const machineEvent = z.discriminatedUnion('kind', [
  cronEvent,
  /** Whatever ran before this time has ended with the last agent. */
  z.object({ kind: z.literal('started'), at: z.iso.datetime() }),
]);

export type CronEvent = z.output<typeof cronEvent>;
export type MachineEvent = z.output<typeof machineEvent>;
