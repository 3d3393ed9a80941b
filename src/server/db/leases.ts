import { randomUUID } from 'node:crypto';
import { sql, type Expression, type KyselyPlugin, type SqlBool } from 'kysely';
import { conflict } from '../../core/api/errors.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { repeat, waitUntil, type Loop } from '../../system/waiting.ts';
import type { Services } from '../services.ts';
import { Interruption, lacksRoom, LeaseLostError } from './interruptions.ts';
import { isPostgres } from './open.ts';

const LONGEST_WAIT = 45 * SECOND;
/** We give a lease up a little before anybody else may take it. */
const TRUSTED_SHARE = 0.8;

/** By the database's clock, which is the one that all replicas share. */
export function leaseTime({ settings }: Services, offset = 0): Expression<string> {
  if (!isPostgres(settings.database)) return sql.val(new Date(Date.now() + offset).toISOString());
  const time = sql`clock_timestamp() + ${offset} * interval '1 millisecond'`;
  return sql`to_char((${time}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}

function lifetimeOf({ settings }: Services): number {
  return settings.takeoverSeconds * SECOND;
}

/** The work under it is done, and must not fail over this. A lease that stays lapses by itself. */
async function drop(services: Services, holder: string): Promise<void> {
  try {
    await services.db.withoutPlugins().deleteFrom('leases').where('holder', '=', holder).execute();
  } catch (error) {
    const again = (): void => void drop(services, holder).catch(() => undefined);
    if (lacksRoom(error)) setTimeout(again, SECOND).unref();
    else if (!(error instanceof Interruption)) throw error;
  }
}

/** Locks that are renewed while we live, and lapse if we die, hang or lose the database. */
export class Lease {
  private readonly loss = new AbortController();
  /** Aborts when somebody else may have it. */
  readonly signal = this.loss.signal;
  private readonly renewal: Loop;
  private trustedUntil = Infinity;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly services: Services,
    private readonly names: readonly string[],
    private readonly holder: string,
    askedAt: number,
  ) {
    this.trustFrom(askedAt);
    this.renewal = repeat(
      lifetimeOf(services) / 4,
      () => this.renew(),
      (error) => services.log.error('A lease was not renewed', error),
    );
  }

  /** Services that refuse each query, and so each call to an agent, once the lease is lost. */
  fence(services: Services): Services {
    const plugin: KyselyPlugin = {
      transformQuery: ({ node }) => {
        // A process that wakes from a pause may get here before its timers run.
        if (performance.now() > this.trustedUntil) this.lose();
        this.signal.throwIfAborted();
        return node;
      },
      transformResult: ({ result }) => Promise.resolve(result),
    };
    return { ...services, db: services.db.withPlugin(plugin) };
  }

  /** A condition for a write that must never come from a former holder. */
  isHeld(): Expression<SqlBool> {
    return sql`exists (select 1 from leases where name = ${this.names[0]} and holder = ${this.holder})`;
  }

  /** Runs `work` and releases the lease. Its signal aborts with `stop`, and when the lease is lost. */
  async during(stop: AbortSignal, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    // AbortSignal.any would leave a trace of each call on `stop`, which lives as long as we do.
    const either = new AbortController();
    const sources = [stop, this.signal];
    const abort = (): void => either.abort(sources.find(({ aborted }) => aborted)?.reason);
    for (const source of sources) source.addEventListener('abort', abort);
    if (sources.some(({ aborted }) => aborted)) abort();
    try {
      await work(either.signal);
    } finally {
      stop.removeEventListener('abort', abort);
      await this.release();
    }
  }

  async release(): Promise<void> {
    await this.renewal.stop();
    clearTimeout(this.timer);
    await drop(this.services, this.holder);
  }

  private lose(): void {
    if (this.signal.aborted) return;
    this.services.log.info('A lease was lost, and its work is left to others', {
      lease: this.names[0],
    });
    this.loss.abort(new LeaseLostError());
  }

  private trustFrom(askedAt: number): void {
    // SQLite has no other replica, and a renewal may wait long for its one connection.
    if (!isPostgres(this.services.settings.database)) return;
    this.trustedUntil = askedAt + lifetimeOf(this.services) * TRUSTED_SHARE;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), this.trustedUntil - performance.now());
  }

  private async renew(): Promise<void> {
    if (this.signal.aborted) return;
    const { services } = this;
    const askedAt = performance.now();
    const renewed = await services.db
      .withoutPlugins()
      .updateTable('leases')
      .set({ expires_at: leaseTime(services, lifetimeOf(services)) })
      .where('holder', '=', this.holder)
      .returning('name')
      .execute();
    if (renewed.length < this.names.length) this.lose();
    else this.trustFrom(askedAt);
  }
}

/** Takes all of the locks or none. */
export async function tryLease(services: Services, locks: string[]): Promise<Lease | undefined> {
  const [names, holder, askedAt] = [[...new Set(locks)], randomUUID(), performance.now()];
  for (const name of names) {
    const held = { holder, expires_at: leaseTime(services, lifetimeOf(services)) };
    const taken = await services.db
      .insertInto('leases')
      .values({ name, ...held })
      .onConflict((taken) =>
        taken.column('name').doUpdateSet(held).where('leases.expires_at', '<', leaseTime(services)),
      )
      .returning('name')
      .executeTakeFirst();
    if (taken) continue;
    if (name !== names[0]) await drop(services, holder);
    return undefined;
  }
  return new Lease(services, names, holder, askedAt);
}

export async function heldLeases(services: Services): Promise<Set<string>> {
  const held = services.db.selectFrom('leases').where('expires_at', '>=', leaseTime(services));
  return new Set((await held.select('name').execute()).map(({ name }) => name));
}

export async function withLease<T>(
  services: Services,
  name: string,
  task: () => Promise<T>,
  longestWait = LONGEST_WAIT,
): Promise<T> {
  let lease: Lease | undefined;
  await waitUntil(async () => Boolean((lease = await tryLease(services, [name]))), longestWait);
  if (!lease) throw conflict('Another change to this is still under way. Try again in a moment.');
  try {
    return await task();
  } finally {
    await lease.release();
  }
}
