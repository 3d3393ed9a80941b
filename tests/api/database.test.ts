import { sql } from 'kysely';
import { afterAll, expect, inject, onTestFinished, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { MINUTE } from '../../src/core/rules/dates.ts';
import { tryLease } from '../../src/server/db/leases.ts';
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
  const later = await tryLease({ ...services, clock: { now: () => Date.now() + MINUTE } }, ['b']);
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
