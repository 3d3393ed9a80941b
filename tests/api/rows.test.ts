import { sql } from 'kysely';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { eraseBoltRecords } from '../../src/server/bolts/create.ts';
import { copyDatabase } from '../../src/server/db/copy.ts';
import { openDatabase } from '../../src/server/db/open.ts';
import { dumpRows, loadRows } from '../../src/server/db/rows.ts';
import { createBolt, newDatabase, useApiServer } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';

const server = useApiServer();
let dump, lastBolt;

async function dumpOf(db) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), dumpRows(db, output)]))[0];
}

function rowsIn(bytes) {
  const batches = `${bytes}`
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => JSON.parse(line));
  return batches
    .flatMap(({ table, rows }) => rows.map((row) => `${table} ${JSON.stringify(row)}`))
    .sort();
}

async function open(database) {
  const db = await openDatabase(database, console);
  onTestFinished(() => db.destroy());
  return db;
}

beforeAll(async () => {
  const owner = await createUser(server, 'customer', 'Zoë "🙂"');
  const { site } = await createBolt(owner, { wordpress: true, plan: 'pro' });
  const domain = await owner.client.call(api.domains.create, {
    siteId: site.id,
    name: 'example.com',
  });
  await owner.client.call(api.certificates.order, { domainId: domain.id, type: 'SELF_SIGNED' });
  const departure = { id: 1, bolt_id: site.boltId, server_id: 1, is_drained: 1, due_at: '9999' };
  const forward = { departure_id: 1, site_id: site.id, domain_id: domain.id };
  for (const [table, row] of Object.entries({ departures: departure, forwards: forward }))
    await server.services.db
      .insertInto(table)
      .values({ ...row, created_at: '2020' })
      .execute();
  const limits = Array.from({ length: 450 }, (_, count) => ({
    name: `limit ${count}`,
    count,
    resets_at: '9999',
  }));
  await server.services.db.insertInto('rate_limits').values(limits).execute();
  lastBolt = (await createBolt(owner, { site: false })).bolt.id;
  await server.services.db.transaction().execute(async (trx) => {
    await sql`delete from subscriptions where bolt_id = ${lastBolt}`.execute(trx);
    await eraseBoltRecords(trx, lastBolt);
  });
  dump = await dumpOf(server.services.db);
});

test.each(['its own kind', 'SQLite'])(
  'a dump loads whole into an empty database of %s, which gives out no id again',
  async (kind) => {
    const db = await open(
      kind === 'SQLite' ? join(server.folder, 'copy.db') : await newDatabase(server.folder),
    );
    await loadRows(db, Readable.from([dump]));
    const again = await dumpOf(db);
    expect(rowsIn(again)).toEqual(rowsIn(dump));
    expect(
      rowsIn(dump).filter((row) => row.startsWith('rate_limits {"name":"limit ')),
    ).toHaveLength(450);
    const { id, ...bolt } = await db.selectFrom('bolts').selectAll().executeTakeFirst();
    const fresh = { ...bolt, name_key: 'another', internal_name: 'another-9', request_key: null };
    expect(id).toBeLessThan(lastBolt);
    expect(await db.insertInto('bolts').values(fresh).returning('id').executeTakeFirst()).toEqual({
      id: lastBolt + 1,
    });
  },
);

if (inject('postgresUrl'))
  test('a copy from SQLite to PostgreSQL has every row', async () => {
    const source = await open(join(server.folder, 'source.db'));
    const target = await open(await newDatabase(server.folder));
    await loadRows(source, Readable.from([dump]));
    expect(await copyDatabase(source, target)).toMatchObject({ certificates: 1, forwards: 1 });
    expect(rowsIn(await dumpOf(target))).toEqual(rowsIn(dump));
  });

test('a NUL character and a size beyond 32 bits fail no query', async () => {
  const { db } = server.services;
  expect((await server.admin.client.call(api.bolts.list, { q: 'a\0b' })).rows).toEqual([]);
  const { bolt } = await createBolt(server.admin, { site: false });
  await server.admin.client.call(api.databases.create, { boltId: bolt.id, name: 'large' });
  const sized = db
    .updateTable('databases')
    .set({ size: 2 ** 32 })
    .returning('size');
  expect(await sized.execute()).toEqual([{ size: 2 ** 32 }]);
});

test("a newer version's dump is refused", async () => {
  const newer = Buffer.from(`${dump}`.replace(/"migration":"[^"]*"/, '"migration":"999-later"'));
  await expect(
    loadRows(await open(await newDatabase(server.folder)), Readable.from([newer])),
  ).rejects.toThrow('written by a newer Bolt Panel');
});
