import { createConnection, type Connection, type RowDataPacket } from 'mysql2/promise';
import type { DatabaseSpec } from '../../host/specs.ts';
import type { Machine } from '../machine.ts';
import type { Daemon } from '../processes/daemon.ts';
import { mariadbDaemon, mariadbSocket } from './daemon.ts';

/** MariaDB's own limit is a day, for which a site would stay closed. */
export const LOCK_WAIT_SECONDS = 60;

/** An open transaction would hold the tables, and any change to them. */
export async function endSessions(sql: Connection, user: string): Promise<void> {
  const [sessions] = await sql.query<RowDataPacket[]>(
    'SELECT id FROM information_schema.processlist WHERE user = ?',
    [user],
  );
  for (const { id } of sessions) await sql.query('KILL ?', [id]).catch(() => undefined);
}

/** In a grant, an underscore matches any character unless it is escaped. */
export function grantName(database: string): string {
  return database.replaceAll('_', '\\_');
}

/** The sites' databases. Each has a user of its own name, who can see no other. */
export class Databases {
  readonly daemon: Daemon;

  constructor(
    private readonly machine: Machine,
    private readonly rootPassword: string,
  ) {
    this.daemon = mariadbDaemon(machine, rootPassword);
  }

  ensure(databases: readonly DatabaseSpec[]): Promise<void> {
    return this.asRoot(async (sql) => {
      for (const { name, password } of databases) {
        await sql.query('CREATE DATABASE IF NOT EXISTS ??', [name]);
        await sql.query('CREATE USER IF NOT EXISTS ?@localhost IDENTIFIED BY ?', [name, password]);
        await sql.query('ALTER USER ?@localhost IDENTIFIED BY ?', [name, password]);
        await sql.query('GRANT ALL ON ??.* TO ?@localhost', [grantName(name), name]);
      }
    });
  }

  drop(name: string): Promise<void> {
    return this.asRoot(async (sql) => {
      await sql.query('DROP USER IF EXISTS ?@localhost', [name]);
      await endSessions(sql, name);
      await sql.query('DROP DATABASE IF EXISTS ??', [name]);
    });
  }

  /** In KiB, by MariaDB's own estimate. */
  sizes(names: readonly string[]): Promise<Record<string, number>> {
    return this.asRoot(async (sql) => {
      const sizes: Record<string, number> = {};
      for (const name of names) {
        const [[row]] = await sql.query<RowDataPacket[]>(
          'SELECT SUM(data_length + index_length) AS bytes FROM information_schema.tables WHERE table_schema = ?',
          [name],
        );
        sizes[name] = Math.ceil(Number(row?.bytes ?? 0) / 1024);
      }
      return sizes;
    });
  }

  /** For long work as root, which must not hold up the other databases. The signal ends it. */
  async atLength<T>(
    signal: AbortSignal | undefined,
    task: (sql: Connection) => Promise<T>,
  ): Promise<T> {
    const sql = await this.daemon.use(() => this.connect());
    const stop = (): void =>
      void this.asRoot((other) => other.query('KILL ?', [sql.threadId])).catch(() => undefined);
    signal?.addEventListener('abort', stop);
    try {
      signal?.throwIfAborted();
      return await task(sql);
    } catch (error) {
      // The daemon tells a failure of the task from its own absence.
      return await this.daemon.use(() => Promise.reject(error as Error));
    } finally {
      signal?.removeEventListener('abort', stop);
      await sql.end().catch(() => undefined);
    }
  }

  asRoot<T>(task: (sql: Connection) => Promise<T>): Promise<T> {
    return this.daemon.use(async () => {
      const sql = await this.connect();
      return task(sql).finally(() => sql.end().catch(() => undefined));
    });
  }

  private connect(): Promise<Connection> {
    const socketPath = mariadbSocket(this.machine);
    return createConnection({ socketPath, user: 'root', password: this.rootPassword });
  }
}
