import * as z from 'zod';
import { FIREWALL_LIMITS } from '../core/rules/firewall.ts';

const ruleId = z.int().min(1);

export const firewallSpec = z.object({
  mode: z.enum(['log', 'block']),
  /** A path is as the browser sends it, without the query. */
  exceptions: z.array(z.object({ rule: ruleId, path: z.string().max(FIREWALL_LIMITS.pathLength) })),
});

const flagged = z.object({
  siteId: z.int(),
  domain: z.string(),
  at: z.iso.datetime(),
  blocked: z.boolean(),
  rules: z.array(z.object({ id: ruleId, message: z.string() })),
  address: z.string(),
  method: z.string(),
  path: z.string(),
  /** False if it had to be shortened or escaped. */
  isExactPath: z.boolean(),
  /** How many such requests came in this batch. */
  count: z.int().min(1),
});

/** Under a flood `requests` is a sample, and `counts` are still complete. */
export const firewallEvent = z.object({
  kind: z.literal('firewall'),
  key: z.uuid(),
  /** By `siteId domain hour`. */
  counts: z.record(
    z.string().regex(/^\d+ \S+ \d{4}-\d\d-\d\dT\d\d$/),
    z.object({ blocked: z.int(), logged: z.int() }),
  ),
  /** By the site's id. */
  requests: z.record(z.string(), z.array(flagged)),
});

export const firewallOperations = {
  /** Why the firewall cannot inspect requests here, and what to do. Null if it can. */
  firewallProblem: {
    input: z.object({ siteId: z.int().optional() }),
    output: z.object({
      problem: z.string().nullable(),
      /** The site's domains that have it on here. Absent for a site that the machine lacks. */
      guarded: z.array(z.string()).optional(),
    }),
  },
};

export type FirewallSpec = z.output<typeof firewallSpec>;
export type FlaggedRequest = z.output<typeof flagged>;
export type FirewallBatch = z.output<typeof firewallEvent>;
