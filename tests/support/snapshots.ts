import { sql } from 'kysely';
import { inject } from 'vitest';
import { ROUNDS_LEASE } from '../../src/server/background.ts';
import { tableNames } from '../../src/server/db/rows.ts';
import { waitUntil } from '../../src/system/waiting.ts';

/** Runs the statements as one, at a moment when no job or loop of the server holds a lease. */
async function whenQuiet(db, statements) {
  const run = (within, statement) => sql.raw(statement).execute(within);
  const opening = inject('postgresUrl')
    ? ['lock table leases', 'set local session_replication_role = replica']
    : ['pragma defer_foreign_keys = on'];
  const attempt = async (within) => {
    for (const statement of opening) await run(within, statement);
    if ((await run(within, `select 1 from leases where name != '${ROUNDS_LEASE}'`)).rows.length > 0)
      return false;
    for (const statement of statements) await run(within, statement);
    return true;
  };
  if (!(await waitUntil(() => db.transaction().execute(attempt), 60_000)))
    throw new Error('The server did not come to rest.');
}

/** Copies every record of an API server, and gives the function that puts them all back. */
export async function takeSnapshot({ services: { db } }) {
  const tables = (await tableNames(db)).filter((name) => name !== 'leases');
  const forEach = (statement) => tables.map(statement);
  await whenQuiet(
    db,
    forEach((name) => `create table saved_${name} as select * from ${name}`),
  );
  return () =>
    whenQuiet(db, [
      ...forEach((name) => `delete from ${name}`),
      ...forEach((name) => `insert into ${name} select * from saved_${name}`),
    ]);
}
