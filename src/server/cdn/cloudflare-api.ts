import type { Insertable } from 'kysely';
import * as z from 'zod';
import type { Method } from '../../core/api/operation.ts';
import { parseJson } from '../../core/client/transport.ts';
import { HOUR, MINUTE, SECOND } from '../../core/rules/dates.ts';
import { messageOf, printable } from '../../core/rules/text.ts';
import { overLimitUntil, type RateLimit } from '../auth/rate-limit.ts';
import type { Tables } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import type { CloudflareSettings } from '../settings.ts';

const CALLS_KEPT = 10_000;
const LONGEST_NOTE = 500;
/** Cloudflare allows 1,200. The rest is left for the operator's other uses of the account. */
const ALL_CALLS = { name: 'Cloudflare calls', allowed: 1000, window: 5 * MINUTE };
const HOLD = 'Cloudflare hold';

export class CloudflareError extends Error {
  constructor(
    message: string,
    readonly status?: number,
    /** When a limit has passed. */
    readonly notBefore?: number,
  ) {
    super(message);
  }

  /** Otherwise there is no knowing whether the call has had its effect. */
  get isRefusal(): boolean {
    return this.status !== undefined && this.status >= 400 && this.status < 500;
  }
}

const envelope = z.object({
  success: z.boolean(),
  errors: z.array(z.object({ code: z.number(), message: z.string() })).default([]),
  result: z.unknown().optional(),
});

export function cloudflareOf({ settings }: Services): CloudflareSettings {
  if (!settings.cloudflare)
    throw new CloudflareError(
      'We no longer use Cloudflare. Delete this order, and order again.',
      409,
    );
  return settings.cloudflare;
}

function busyUntil(time: number): CloudflareError {
  return new CloudflareError('Cloudflare is busy, and will be asked again.', 429, time);
}

/** Keeps all calls back for a while, in every process of the server. */
export async function holdCalls(services: Services, pause: number, name = HOLD): Promise<void> {
  const resets_at = timestamp(services, pause);
  await services.db
    .insertInto('rate_limits')
    .values({ name, count: 0, resets_at })
    .onConflict((known) => known.column('name').doUpdateSet({ resets_at }))
    .execute();
}

export async function heldUntil(services: Services, name = HOLD): Promise<number | undefined> {
  const hold = await services.db
    .selectFrom('rate_limits')
    .select('resets_at')
    .where('name', '=', name)
    .where('resets_at', '>', timestamp(services))
    .executeTakeFirst();
  return hold && Date.parse(hold.resets_at);
}

async function record(
  services: Services,
  call: Omit<Insertable<Tables['edge_calls']>, 'created_at'>,
): Promise<void> {
  const { db } = services;
  const { id } = await db
    .insertInto('edge_calls')
    .values({ ...call, created_at: timestamp(services) })
    .returning('id')
    .executeTakeFirstOrThrow();
  await db
    .deleteFrom('edge_calls')
    .where('id', '<=', id - CALLS_KEPT)
    .execute();
}

async function exchange(
  { api, zone, token }: CloudflareSettings,
  method: Method,
  path: string,
  body?: string,
): Promise<{ status?: number; result?: unknown; error?: string; retryAfter?: number }> {
  try {
    const response = await fetch(`${api.replace(/\/$/, '')}/zones/${zone}/${path}`, {
      method,
      body,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      signal: AbortSignal.timeout(10 * SECOND),
    });
    const json = parseJson(await response.text());
    const answer = envelope.safeParse(json).data;
    // A deletion is answered with no envelope.
    const isDone = response.ok && (answer?.success ?? (method === 'DELETE' && json !== undefined));
    const reasons = answer?.errors.map(({ code, message }) => `${message} (${code})`).join(' ');
    return {
      status: response.status,
      result: answer?.result,
      error: isDone ? undefined : reasons || `HTTP ${response.status}`,
      retryAfter: Number(response.headers.get('retry-after')),
    };
  } catch (error) {
    return { error: `No answer: ${messageOf((error as Error).cause ?? error)}` };
  }
}

/** One call in the zone, within the account's limits, and noted in the edge log. */
export async function callCloudflare(
  services: Services,
  method: Method,
  path: string,
  input?: object,
  limit?: RateLimit,
): Promise<unknown> {
  const account = cloudflareOf(services);
  const wait =
    (await heldUntil(services)) ??
    (limit && (await overLimitUntil(services, limit))) ??
    (await overLimitUntil(services, ALL_CALLS));
  if (wait) throw busyUntil(wait);

  const body = input && JSON.stringify(input);
  const { status, result, error: said, retryAfter } = await exchange(account, method, path, body);
  const error = said && printable(said).slice(0, LONGEST_NOTE);
  await record(services, {
    method,
    path,
    request: body?.slice(0, LONGEST_NOTE),
    http_status: status,
    error,
  });
  if (status === 429) {
    const pause = Math.min((retryAfter || 30) * SECOND, HOUR);
    await holdCalls(services, pause);
    throw busyUntil(services.clock.now() + pause);
  }
  if (error) throw new CloudflareError(`Cloudflare: ${error}`, status);
  return result;
}
