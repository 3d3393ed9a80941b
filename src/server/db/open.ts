import type BetterSqlite from 'better-sqlite3';
import {
  Kysely,
  PostgresDialect,
  sql,
  SqliteAdapter,
  SqliteDialect,
  type Dialect,
  type SqliteDatabase,
} from 'kysely';
import type { Log } from '../../system/log.ts';
import type { Db, Tables } from './schema.ts';

const STATEMENTS_KEPT = 500;
const MAPPED_BYTES = 2 ** 31;

export function isPostgres(database: string): boolean {
  return /^postgres(ql)?:\/\//.test(database);
}

async function postgresDialect(url: string, connections: number, log: Log): Promise<Dialect> {
  const { WatchedPool } = await import('./postgres.ts');
  return new PostgresDialect({
    pool: () => Promise.resolve(new WatchedPool(url, connections, log)),
  });
}

/** SQLite can roll back a half-run migration, though Kysely does not assume so. */
class TransactionalSqliteAdapter extends SqliteAdapter {
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

class Sqlite extends SqliteDialect {
  override createAdapter(): SqliteAdapter {
    return new TransactionalSqliteAdapter();
  }
}

async function loadSqlite(): Promise<typeof import('better-sqlite3')> {
  try {
    const { default: Database } = await import('better-sqlite3');
    // The native part loads on first use, and that must be before the process gives up root.
    new Database(':memory:').close();
    return Database;
  } catch (error) {
    const fix = 'Install g++, make and python3, and install Bolt Panel again.';
    throw new Error(`The package better-sqlite3 is not built. ${fix}`, { cause: error });
  }
}

/** Kysely prepares each query anew, which takes longer than running most of them. */
function keepingStatements(database: BetterSqlite.Database): SqliteDatabase {
  const kept = new Map<string, BetterSqlite.Statement>();
  return {
    close: () => database.close(),
    get inTransaction() {
      return database.inTransaction;
    },
    prepare(text) {
      if (kept.size >= STATEMENTS_KEPT) kept.clear();
      const statement = kept.get(text) ?? database.prepare(text);
      kept.set(text, statement);
      return statement;
    },
  };
}

async function sqliteDialect(path: string): Promise<Dialect> {
  const Database = await loadSqlite();
  return new Sqlite({
    database: () => {
      const database = new Database(path);
      database.pragma('journal_mode = WAL');
      // A change that we acknowledge must survive a power cut.
      database.pragma('synchronous = FULL');
      database.pragma('foreign_keys = ON');
      // A search reads a whole table, and a system call for each page would be most of its time.
      database.pragma(`mmap_size = ${MAPPED_BYTES}`);
      return Promise.resolve(keepingStatements(database));
    },
  });
}

/** Without statistics SQLite joins large tables from the wrong end. PostgreSQL gathers its own. */
export async function refreshStatistics(db: Db, database: string): Promise<void> {
  // The mask means every table whose size has changed much, each from a sample.
  if (!isPostgres(database)) await sql`pragma optimize = 0x10012`.execute(db);
}

/** Loads the driver. Nothing is opened until the first query. */
export async function openDatabase(database: string, log: Log, connections = 4): Promise<Db> {
  const dialect = isPostgres(database)
    ? postgresDialect(database, connections, log)
    : sqliteDialect(database);
  return new Kysely<Tables>({ dialect: await dialect });
}
