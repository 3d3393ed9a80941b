import type { Connection, RowDataPacket } from 'mysql2/promise';
import { messageOf } from '../../core/rules/text.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { CustomerFault } from '../faults.ts';
import type { DatabaseClients } from './clients.ts';
import { endSessions, LOCK_WAIT_SECONDS, type Databases } from './databases.ts';
import { copyTables, moveTables } from './table-copies.ts';
import { viewDefinition, viewsIn } from './views.ts';

export const ALL_BUT_VIEWS = ['--no-data', '--no-create-info', '--add-drop-trigger'];
export const NOTHING_ELSE = ['--no-data', '--skip-routines', '--skip-events', '--skip-triggers'];

/** No database can have this name, and no user but root can see it. */
function hiddenSchema(name: string): string {
  return `${name}_snapshot`;
}

/** As `ALTER DATABASE` takes them. */
export async function settingsOf(sql: Connection, name: string): Promise<string> {
  const [[schema]] = await sql.query<RowDataPacket[]>(
    'SELECT default_collation_name AS name, schema_comment AS note FROM information_schema.schemata WHERE schema_name = ?',
    [name],
  );
  return sql.format('COLLATE ? COMMENT ?', [schema?.name, schema?.note]);
}

/** A statement of an agent that has died runs on in the server, and must end before ours begin. */
async function takeOver(sql: Connection, name: string): Promise<void> {
  await sql.query('KILL IS_USED_LOCK(?)', [hiddenSchema(name)]).catch(() => undefined);
  const [[lock]] = await sql.query<RowDataPacket[]>('SELECT GET_LOCK(?, ?) AS taken', [
    hiddenSchema(name),
    LOCK_WAIT_SECONDS,
  ]);
  if (!lock?.taken) throw new AgentAwayError(`Earlier work on ${name} has not ended yet.`);
}

/**
 * A snapshot is a hidden schema with a copy of each table, and the definitions of all that is no
 * table: views, triggers, routines and events. Those are SQL, which only the database's user runs.
 */
export class Snapshots {
  constructor(
    private readonly databases: Databases,
    private readonly clients: DatabaseClients,
  ) {}

  /** Ends the database's sessions, copies its tables, and gives the definitions. */
  async *take(name: string, signal: AbortSignal): AsyncGenerator<Buffer> {
    const { views, brokenViews, settings } = await this.copy(name, signal).catch(
      (error: unknown) => {
        if (error instanceof AgentAwayError) throw error;
        throw new CustomerFault(`No snapshot can be taken: ${messageOf(error)}`);
      },
    );
    yield Buffer.from(`ALTER DATABASE ${settings};\n`);
    yield* this.clients.dump(name, ALL_BUT_VIEWS, signal);
    if (views.length > 0) yield* this.clients.dump(name, NOTHING_ELSE, signal, views);
    yield Buffer.from(brokenViews);
  }

  empty(name: string, signal?: AbortSignal): Promise<void> {
    return this.session(name, signal, async (sql) => {
      await endSessions(sql, name);
      await sql.query('CREATE OR REPLACE DATABASE ??', [name]);
    });
  }

  /** By renaming, which needs no room and reads no row. */
  returnTables(name: string): Promise<void> {
    return this.session(name, undefined, async (sql) => {
      await endSessions(sql, name);
      await moveTables(sql, hiddenSchema(name), name);
    });
  }

  discard(name: string): Promise<void> {
    return this.session(name, undefined, async (sql) => {
      await sql.query('DROP DATABASE IF EXISTS ??', [hiddenSchema(name)]);
    });
  }

  private copy(
    name: string,
    signal: AbortSignal,
  ): Promise<{ views: string[]; brokenViews: string; settings: string }> {
    return this.session(name, signal, async (sql) => {
      await endSessions(sql, name);
      await sql.query('CREATE OR REPLACE DATABASE ??', [hiddenSchema(name)]);
      await copyTables(sql, name, hiddenSchema(name));
      const { sound, broken } = await viewsIn(sql, name);
      let brokenViews = '';
      for (const view of broken) brokenViews += await viewDefinition(sql, name, view);
      return {
        views: sound,
        brokenViews,
        settings: await settingsOf(sql, name),
      };
    });
  }

  private session<T>(
    name: string,
    signal: AbortSignal | undefined,
    task: (sql: Connection) => Promise<T>,
  ): Promise<T> {
    return this.databases.atLength(signal, async (sql) => {
      await takeOver(sql, name);
      await sql.query('SET foreign_key_checks = 0, lock_wait_timeout = ?', [LOCK_WAIT_SECONDS]);
      return task(sql);
    });
  }
}
