import { sql } from 'kysely';
import { onPostgres, type AnyDb } from './migrations/builder.ts';
import type { Db } from './schema.ts';

/**
 * For a check and the write that depends on it: one transaction, the caller's if there is one, and
 * no other of this name beside it. SQLite runs one at a time anyway.
 */
export function serially<T>(db: Db, name: string, work: (trx: Db) => Promise<T>): Promise<T> {
  const locked = async (trx: Db): Promise<T> => {
    if (onPostgres(trx as AnyDb))
      await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(trx);
    return work(trx);
  };
  return db.isTransaction ? locked(db) : db.transaction().execute(locked);
}

/** The same for work of several transactions. PostgreSQL frees the lock if we die. */
export function alone<T>(db: Db, name: string, work: (db: Db) => Promise<T>): Promise<T> {
  if (!onPostgres(db as AnyDb)) return work(db);
  return db.connection().execute(async (own) => {
    await sql`select pg_advisory_lock(hashtextextended(${name}, 0))`.execute(own);
    return work(own).finally(() =>
      sql`select pg_advisory_unlock(hashtextextended(${name}, 0))`.execute(own),
    );
  });
}
