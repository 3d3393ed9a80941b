import type { RowDataPacket } from 'mysql2/promise';
import { UNLIMITED } from '../../core/rules/units.ts';
import type { BoltSpec } from '../../host/specs.ts';
import { Turns } from '../../system/waiting.ts';
import type { SpecStore } from '../spec-store.ts';
import type { Databases } from './databases.ts';

/** A site that is being refused takes each connection that comes free, so one more would not do. */
const RESERVE = 100;

/** MariaDB does not count the connections of a user who has no limit, and so could not hold them to a later one. */
const NO_LIMIT = 1_000_000;

/** Each database user's MAX_USER_CONNECTIONS. Our own clients log in as that user, and are given room. */
export class ConnectionLimits {
  /** How many of our clients are at work, by database. */
  private readonly working = new Map<string, number>();
  private readonly turns = new Turns();

  constructor(
    private readonly databases: Databases,
    private readonly bolts: SpecStore<BoltSpec>,
  ) {}

  /** Makes MariaDB match these specs. */
  apply(bolts: () => readonly BoltSpec[]): Promise<void> {
    return this.turns.take('', () =>
      this.databases.asRoot(async (sql) => {
        const wanted = new Map(bolts().flatMap((bolt) => this.limitsOf(bolt)));
        const [users] = await sql.query<RowDataPacket[]>(
          'SELECT user AS name, max_user_connections AS held FROM mysql.user WHERE user IN (?)',
          [['', ...wanted.keys()]],
        );
        for (const { name, held } of users) {
          const limit = wanted.get(String(name));
          if (limit !== undefined && limit !== Number(held))
            await sql.query('ALTER USER ?@localhost WITH MAX_USER_CONNECTIONS ?', [name, limit]);
        }
      }),
    );
  }

  async withRoom<T>(name: string, work: () => Promise<T>): Promise<T> {
    const holding = (): BoltSpec[] =>
      this.bolts.all().filter(({ databases }) => databases.some((each) => each.name === name));
    const count = (change: number): Promise<void> => {
      const clients = (this.working.get(name) ?? 0) + change;
      if (clients > 0) this.working.set(name, clients);
      else this.working.delete(name);
      return this.apply(holding);
    };
    try {
      await count(1);
      return await work();
    } finally {
      // The work's own outcome is what matters, and the next start sets every limit again.
      await count(-1).catch(() => undefined);
    }
  }

  private limitsOf({ databases, connections }: BoltSpec): [string, number][] {
    const limit = connections === UNLIMITED ? NO_LIMIT : Math.min(connections, NO_LIMIT);
    return databases.map(({ name }) => [name, limit + (this.working.has(name) ? RESERVE : 0)]);
  }
}
