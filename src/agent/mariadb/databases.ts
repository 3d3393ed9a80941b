import { createConnection, type Connection, type RowDataPacket } from 'mysql2/promise';
import type { DatabaseSpec } from '../../host/specs.ts';
import type { Machine } from '../machine.ts';
import type { Daemon } from '../processes/daemon.ts';
import { mariadbDaemon, mariadbSocket } from './daemon.ts';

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
      // An open transaction would hold the tables, and the drop with them.
      const [sessions] = await sql.query<RowDataPacket[]>(
        'SELECT id FROM information_schema.processlist WHERE user = ?',
        [name],
      );
      for (const { id } of sessions) await sql.query('KILL ?', [id]).catch(() => undefined);
      await sql.query('DROP DATABASE IF EXISTS ??', [name]);
    });
  }

  private asRoot(task: (sql: Connection) => Promise<void>): Promise<void> {
    return this.daemon.use(async () => {
      const socketPath = mariadbSocket(this.machine);
      const sql = await createConnection({ socketPath, user: 'root', password: this.rootPassword });
      await task(sql).finally(() => sql.end().catch(() => undefined));
    });
  }
}
