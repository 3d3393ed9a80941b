import { sql } from 'kysely';
import { ApiError } from '../../core/api/errors.ts';
import { MINUTE } from '../../core/rules/dates.ts';
import { countOf } from '../../core/rules/text.ts';
import { timestamp, type Services } from '../services.ts';

const WINDOW = 15 * MINUTE;

export interface RateLimit {
  readonly name: string;
  readonly allowed: number;
  readonly window?: number;
  /** Completes "More than 5 ...". */
  readonly counted?: string;
}

/** Counts one attempt. If that is one too many, gives the time when the count starts afresh. */
export async function overLimitUntil(
  services: Services,
  { name, allowed, window = WINDOW }: RateLimit,
): Promise<number | undefined> {
  const { db } = services;
  const lapsed = db.deleteFrom('rate_limits').where('resets_at', '<=', timestamp(services));
  await lapsed.where('name', '=', name).execute();
  const state = await db
    .insertInto('rate_limits')
    .values({ name, count: 1, resets_at: timestamp(services, window) })
    .onConflict((known) => known.column('name').doUpdateSet({ count: sql`rate_limits.count + 1` }))
    .returningAll()
    .executeTakeFirstOrThrow();
  return state.count > allowed ? Date.parse(state.resets_at) : undefined;
}

export async function countAttempt(services: Services, limit: RateLimit): Promise<void> {
  const { allowed, counted = 'sign-ins have failed' } = limit;
  const until = await overLimitUntil(services, limit);
  if (until === undefined) return;
  const wait = countOf(Math.ceil((until - services.clock.now()) / MINUTE), 'minute');
  throw new ApiError(429, `More than ${allowed} ${counted}. Try again in ${wait}.`);
}

/** Counts the attempt first, so that parallel guesses count too, and takes it back on success. */
export async function limitFailures<T>(
  services: Services,
  limits: readonly RateLimit[],
  attempt: () => Promise<T>,
): Promise<T> {
  for (const limit of limits) await countAttempt(services, limit);
  const result = await attempt();
  await services.db
    .updateTable('rate_limits')
    .set({ count: sql`count - 1` })
    .where(
      'name',
      'in',
      limits.map(({ name }) => name),
    )
    .execute();
  return result;
}
