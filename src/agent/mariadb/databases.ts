import { createConnection, type Connection, type RowDataPacket } from 'mysql2/promise';
import type { DatabaseSpec } from '../../host/specs.ts';
import type { Machine } from '../machine.ts';
import type { Daemon } from '../processes/daemon.ts';
import { mariadbDaemon, mariadbSocket } from './daemon.ts';

/** An open transaction would hold the tables, and a drop with them. */
async function endSessions(sql: Connection, user: string): Promise<void> {
  const [sessions] = await sql.query<RowDataPacket[]>(
    'SELECT id FROM information_schema.processlist WHERE user = ?',
    [user],
  );
  for (const { id } of sessions) await sql.query('KILL ?', [id]).catch(() => undefined);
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
        // In a grant, an underscore matches any character unless it is escaped.
        await sql.query('GRANT ALL ON ??.* TO ?@localhost', [name.replaceAll('_', '\\_'), name]);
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

  empty(name: string): Promise<void> {
    return this.asRoot(async (sql) => {
      await endSessions(sql, name);
      await sql.query('CREATE OR REPLACE DATABASE ??', [name]);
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

  private asRoot<T>(task: (sql: Connection) => Promise<T>): Promise<T> {
    return this.daemon.use(async () => {
      const socketPath = mariadbSocket(this.machine);
      const sql = await createConnection({ socketPath, user: 'root', password: this.rootPassword });
      return task(sql).finally(() => sql.end().catch(() => undefined));
    });
  }
}
