import { CompiledQuery, sql } from 'kysely';
import PgBoss from 'pg-boss';
import { DAY, HOUR, SECOND } from '../../core/rules/dates.ts';
import { repeat, type Loop } from '../../system/waiting.ts';
import { tryLease } from '../db/leases.ts';
import type { Db } from '../db/schema.ts';
import type { Services } from '../services.ts';
import type { Dispatcher, Duty, Ticket } from './dispatcher.ts';

const JOBS = 'jobs';
const SCHEDULES = 'schedules';

/** With this policy each key waits once at most. Leases notice a dead replica, so pg-boss repeats nothing. */
const QUEUE = { policy: 'short', retryLimit: 0, expireInSeconds: (23 * HOUR) / SECOND } as const;

/** Through our own pool, so that pg-boss too fails fast while the database is away. */
function connectionsOf(db: Db): PgBoss.Db {
  return {
    executeSql: (text, values) =>
      db.connection().execute(async (connection) => {
        try {
          return await connection.executeQuery(CompiledQuery.raw(text, values));
        } catch (error) {
          // Some of its texts begin a transaction.
          await sql`rollback`.execute(connection).catch(() => undefined);
          throw error;
        }
      }),
  };
}

/** Hands jobs and schedules to whichever replica asks first. */
export class PgBossDispatcher implements Dispatcher {
  private constructor(
    private readonly services: Services,
    private readonly boss: PgBoss,
  ) {}

  static async start(services: Services): Promise<Dispatcher> {
    const boss = new PgBoss({
      db: connectionsOf(services.db),
      // Its cron knows only minutes. A period's one ticket is what that is built on too.
      schedule: false,
      // A ticket must outlast its period, and the longest is a day.
      archiveCompletedAfterSeconds: DAY / SECOND,
      deleteAfterHours: 1,
    });
    boss.on('error', (error) => services.log.error('pg-boss failed', error));
    const dispatcher = new PgBossDispatcher(services, await boss.start());
    try {
      for (const name of [JOBS, SCHEDULES]) await boss.createQueue(name, { name, ...QUEUE });
    } catch (error) {
      await dispatcher.stop();
      throw error;
    }
    return dispatcher;
  }

  async offer(jobIds: readonly number[]): Promise<void> {
    if (jobIds.length === 0) return;
    await this.boss.insert(
      jobIds.map((jobId) => ({ name: JOBS, singletonKey: `${jobId}`, data: { jobId } })),
    );
  }

  async take(most: number): Promise<Ticket[]> {
    const taken = await this.boss.fetch<{ jobId: number }>(JOBS, { batchSize: most });
    return taken.map(({ id, data }) => ({
      jobId: data.jobId,
      close: () => this.boss.complete(JOBS, id),
    }));
  }

  schedule(duties: readonly Duty[], signal: AbortSignal): Loop[] {
    const { boss, services } = this;
    const report = (error: unknown): void =>
      services.log.error('A schedule was not dispatched', error);
    const running = new Set<Promise<unknown>>();
    const take = async (): Promise<void> => {
      for (const { id, data } of await boss.fetch<{ name: string }>(SCHEDULES, {
        batchSize: duties.length,
      })) {
        const duty = duties.find(({ name }) => name === data.name);
        const run = (duty ? this.fire(duty, id, signal) : Promise.resolve())
          .then(() => boss.complete(SCHEDULES, id))
          .catch(report)
          .finally(() => running.delete(run));
        running.add(run);
      }
    };
    const taker = repeat(SECOND, take, report);
    // Every replica asks, so that none is needed. pg-boss accepts one ticket for each period.
    const ask = async ({ name, every }: Duty): Promise<void> => {
      if (await boss.sendThrottled(SCHEDULES, { name }, {}, every / SECOND, name)) taker.nudge();
    };
    return [
      ...duties.map((duty) => repeat(duty.every, () => ask(duty), report)),
      { ...taker, stop: () => taker.stop().then(async () => void (await Promise.all(running))) },
    ];
  }

  stop(): Promise<void> {
    return this.boss.stop({ graceful: false });
  }

  /** A period is skipped while the run of an earlier one goes on. */
  private async fire(duty: Duty, ticket: string, stop: AbortSignal): Promise<void> {
    const { services } = this;
    const lease = await tryLease(services, [`schedule ${duty.name}`]);
    if (!lease) return;
    services.log.debug('A schedule fires', { duty: duty.name, ticket });
    await lease
      .during(stop, (signal) => duty.run(lease.fence(services), signal))
      .catch((error: unknown) =>
        services.log.error('Background work failed', error, { duty: duty.name }),
      );
  }
}
