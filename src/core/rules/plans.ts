import * as z from 'zod';
import { flag, wholeNumber } from '../api/inputs.ts';
import { shortText } from './names.ts';
import { UNLIMITED } from './units.ts';

export const limit = wholeNumber(UNLIMITED, 2 ** 31 - 1, 'Give a whole number, or -1 for no limit');

/** What a plan allows. -1 is no limit. */
export const PLAN_LIMITS = {
  sites: limit,
  storage: limit.describe('MB'),
  dynamicRequests: z
    .union([z.number(), z.string().trim().min(1).transform(Number)], 'Give a number')
    .refine((value) => value >= 0 || value === UNLIMITED, 'Give a number, or -1 for no limit')
    .describe('Millions a month'),
  phpMemoryLimit: wholeNumber(64, 65536).describe('MB for one request'),
  dedicated: flag.describe('Its Bolts may be on a dedicated server'),
  siteMemory: limit.describe("MB for all of one site's processes"),
  siteCpu: limit.describe('Percent of one core, for one site'),
  siteProcesses: limit.describe('For one site'),
  databaseConnections: limit.describe('For one database user'),
  backupDays: wholeNumber(1, 3650).describe('How long a backup is kept'),
};

export const planId = shortText
  .toLowerCase()
  .regex(/^[a-z0-9-]+$/, 'An id may hold only letters, digits and hyphens');

/** A Bolt keeps its own copy of these, so that a change to the catalogue does not reach it. */
export const planTerms = z.object({
  id: planId,
  name: shortText,
  sites: PLAN_LIMITS.sites,
  storage: PLAN_LIMITS.storage.default(UNLIMITED),
  dynamicRequests: PLAN_LIMITS.dynamicRequests.default(UNLIMITED),
  phpMemoryLimit: PLAN_LIMITS.phpMemoryLimit.default(256),
  dedicated: PLAN_LIMITS.dedicated.default(false),
  siteMemory: PLAN_LIMITS.siteMemory.default(UNLIMITED),
  siteCpu: PLAN_LIMITS.siteCpu.default(UNLIMITED),
  siteProcesses: PLAN_LIMITS.siteProcesses.default(UNLIMITED),
  databaseConnections: PLAN_LIMITS.databaseConnections.default(UNLIMITED),
  backupDays: PLAN_LIMITS.backupDays.default(14),
});

type ShownLimits = {
  [Name in keyof typeof PLAN_LIMITS]: z.ZodType<z.output<(typeof PLAN_LIMITS)[Name]>>;
};

/** The same in an answer, where a number is never text. */
export const shownTerms = z.object({
  id: z.string(),
  name: z.string(),
  ...(Object.fromEntries(
    Object.entries(PLAN_LIMITS).map(([name, { description }]) => [
      name,
      (name === 'dedicated' ? z.boolean() : z.number()).meta({ description }),
    ]),
  ) as unknown as ShownLimits),
});

export type PlanTerms = z.output<typeof planTerms>;

export function addToLimit(allowed: number, more: number): number {
  return allowed === UNLIMITED ? UNLIMITED : allowed + more;
}

export function exceeds(used: number, allowed: number): boolean {
  return allowed !== UNLIMITED && used > allowed;
}
