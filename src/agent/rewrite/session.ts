import { createConnection, type Connection } from 'mysql2/promise';
import { CustomerFault } from '../faults.ts';
import { mariadbSocket } from '../mariadb/daemon.ts';
import { LOCK_WAIT_SECONDS } from '../mariadb/databases.ts';
import type { Stack } from '../stack.ts';

/** A connection of the database's own user, who can reach no other. The signal ends its statement. */
export function asOwner<T>(
  { machine, bolts, databases, connections }: Stack,
  name: string,
  signal: AbortSignal | undefined,
  task: (sql: Connection) => Promise<T>,
): Promise<T> {
  const login = bolts
    .all()
    .flatMap((bolt) => bolt.databases)
    .find((database) => database.name === name);
  if (!login) throw new CustomerFault(`The database ${name} is not on this machine.`);
  const options = { user: name, password: login.password, database: name };
  return connections.withRoom(name, async () => {
    const sql = await databases.daemon.use(() =>
      createConnection({ ...options, socketPath: mariadbSocket(machine) }),
    );
    const stop = (): void =>
      void databases.asRoot((root) => root.query('KILL ?', [sql.threadId])).catch(() => undefined);
    signal?.addEventListener('abort', stop);
    // A connection that is lost between statements fails the next one.
    sql.on('error', () => undefined);
    try {
      signal?.throwIfAborted();
      await sql.query('SET lock_wait_timeout = ?', [LOCK_WAIT_SECONDS]);
      return await task(sql);
    } catch (error) {
      signal?.throwIfAborted();
      // The daemon tells a failure of the task from its own absence.
      return await databases.daemon.use(() => Promise.reject(error as Error));
    } finally {
      signal?.removeEventListener('abort', stop);
      sql.destroy();
    }
  });
}
