import * as z from 'zod';
import { COUNTERS } from '../core/rules/figures.ts';
import { firewallEvent } from './firewall.ts';
import { purge, recordId } from './specs.ts';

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

const sizes = z.record(z.string(), z.number());

/** In KiB, by the site's id and by the database's name. */
export const measured = z.object({ files: sizes, databases: sizes });

export const figuresEvent = measured.extend({
  kind: z.literal('figures'),
  key: z.uuid(),
  /** By `siteId hour`. */
  counts: z.record(
    z.string().regex(/^\d+ \d{4}-\d\d-\d\dT\d\d$/),
    z.partialRecord(z.enum(COUNTERS), z.number()),
  ),
  /** By `host day`. */
  cdnBytes: sizes,
});

/** Sent for a site that has a domain at Cloudflare, whose cache must follow. */
const purgeEvent = z.object({ kind: z.literal('purge'), siteId: recordId, purge });

/** What flows back from a machine. The server may get one twice, so each must bear repeating. */
export const machineEvent = z.discriminatedUnion('kind', [
  cronEvent,
  figuresEvent,
  firewallEvent,
  purgeEvent,
  /** Whatever ran before this time has ended with the last agent. */
  z.object({ kind: z.literal('started'), at: z.iso.datetime() }),
]);

export type CronEvent = z.output<typeof cronEvent>;
export type FiguresEvent = z.output<typeof figuresEvent>;
export type Measured = z.output<typeof measured>;
export type MachineEvent = z.output<typeof machineEvent>;
