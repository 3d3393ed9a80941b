import { basename } from 'node:path';
import { Migrator, sql } from 'kysely';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { tryLease } from '../../src/server/db/leases.ts';
import { openDatabase } from '../../src/server/db/open.ts';
import { startServer } from '../../src/server/server.ts';
import { createBolt, newDatabase, serverOptions } from '../support/api-server.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { ADMIN, signIn } from '../support/people.ts';

const folder = scratchFolder();
afterAll(() => removeFolder(folder));

async function freshServer() {
  const options = serverOptions(folder, await newDatabase(folder));
  return { options, server: await startServer(options) };
}

test('a second start migrates nothing, makes no second admin and keeps the data', async () => {
  const { options, server } = await freshServer();
  await createBolt(await signIn(server.url, ADMIN), { name: 'kept' });
  await server.stop();
  const again = await startServer(options);
  onTestFinished(() => again.stop());
  const { client } = await signIn(again.url, ADMIN);
  expect([again.firstAdmin, (await client.call(api.bolts.list, {})).rows[0].name]).toEqual([
    undefined,
    'kept',
  ]);
});

test("an older audit log's entries are found by their site and customer after the upgrade", async () => {
  const options = serverOptions(folder, await newDatabase(folder));
  const db = await openDatabase(options.settings.database, options.log);
  const files = Object.entries(
    import.meta.glob('../../src/server/db/migrations/0*', { eager: true }),
  );
  const getMigrations = async () =>
    Object.fromEntries(files.map(([path, migration]) => [basename(path, '.ts'), migration]));
  await new Migrator({ db, provider: { getMigrations } }).migrateTo('010-teams');
  const entry = { created_at: '2026-01-01', actor: 'old', operation: 'a.b', status: 200, ip: '' };
  for (const input of [
    { siteId: '7' },
    { siteId: 7, customerId: 8 },
    { siteId: 77 },
    { siteId: 'x' },
  ])
    await db
      .insertInto('audit_entries')
      .values({ ...entry, input: JSON.stringify(input) })
      .execute();
  await db.destroy();
  const { url, stop } = await startServer(options);
  onTestFinished(stop);
  const { client } = await signIn(url, ADMIN);
  const ids = async (filter) =>
    (await client.call(api.audit.list, filter)).rows.map(({ id }) => id);
  expect([await ids({ siteId: 7 }), await ids({ customerId: 8 })]).toEqual([[2, 1], [2]]);
});

test('data of a newer version, or under another key, is refused', async () => {
  const { options, server } = await freshServer();
  await server.stop();
  await expect(
    startServer({ ...options, settings: { ...options.settings, secretKey: 'other' } }),
  ).rejects.toThrow('another secret.key');
  const again = await startServer(options);
  await sql`insert into kysely_migration values ('999-future', '2999-01-01T00:00:00.000Z')`.execute(
    again.services.db,
  );
  await again.stop();
  await expect(startServer(options)).rejects.toThrow('written by a newer Bolt Panel');
});

test('leases are all or nothing, and lapse when their holder is gone', async () => {
  const { services, stop } = (await freshServer()).server;
  const held = await tryLease(services, ['b']);
  expect(await tryLease(services, ['a', 'b'])).toBeUndefined();
  const free = await tryLease(services, ['a']);
  await services.db
    .updateTable('leases')
    .set({ expires_at: '2000' })
    .where('name', '=', 'b')
    .execute();
  const later = await tryLease(services, ['b']);
  expect([free, later]).not.toContain(undefined);
  await Promise.all([held, free, later].map((lease) => lease.release()));
  await stop();
});

test('commits are durable', async () => {
  const { services, stop } = (await freshServer()).server;
  onTestFinished(stop);
  const onPostgres = inject('postgresUrl') !== undefined;
  const query = onPostgres
    ? sql`show synchronous_commit`
    : sql`select * from pragma_journal_mode, pragma_synchronous`;
  const FULL = 2;
  expect((await query.execute(services.db)).rows).toEqual([
    onPostgres ? { synchronous_commit: 'on' } : { journal_mode: 'wal', synchronous: FULL },
  ]);
});
