import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sql } from 'kysely';
import { expect, inject, it, onTestFinished } from 'vitest';
import { checkSchema, migrate } from '../../src/server/db/migrate.ts';
import { isPostgres, openDatabase } from '../../src/server/db/open.ts';
import { readPlatformValue, setPlatformValue } from '../../src/server/db/platform-values.ts';
import { rollBack } from '../../src/server/db/rollback.ts';
import { tableNames } from '../../src/server/db/rows.ts';
import { readCopy, saveCopy, savedCopies, upgradeDatabase } from '../../src/server/db/upgrade.ts';
import { startServer } from '../../src/server/server.ts';
import { newDatabase, serverOptions } from '../support/api-server.ts';
import { removeFolder, scratchFolder } from '../support/folders.ts';

const OLDER = '019-malware';
const log = { info() {}, error() {} };

/** A database as an earlier release left it, with one value in it. */
async function olderDatabase() {
  const folder = scratchFolder('/dev/shm');
  const database = await newDatabase(folder);
  const db = await openDatabase(database, log);
  onTestFinished(() => db.destroy().then(() => removeFolder(folder)));
  await migrate(db, OLDER);
  await setPlatformValue(db, 'kept', 'Zoë "🙂"');
  return { db, database, data: folder, folder: join(folder, 'server/upgrades') };
}

/** What a later release would do to it. */
async function upgradeBeyondUs(db) {
  await sql`create table later (customer_id integer references customers (id))`.execute(db);
  await sql`insert into kysely_migration values ('999-later', '9999-01-01T00:00:00Z')`.execute(db);
  await setPlatformValue(db, 'kept', 'changed');
}

const CUSTOMER = { name: 'Later', is_provider: 0, created_at: '2030-01-01T00:00:00.000Z' };
const addCustomer = async (db) =>
  (await db.insertInto('customers').values(CUSTOMER).returning('id').executeTakeFirst()).id;

it('a server saves an older database before it migrates, and only then', async () => {
  const { db, database, data, folder } = await olderDatabase();
  for (let start = 0; start < 2; start++)
    await (await startServer(serverOptions(data, database))).stop();

  const copies = await savedCopies(folder, 'upgrade');
  expect(copies).toHaveLength(1);
  expect(statSync(copies[0]).mode & 0o777).toBe(0o600);
  expect(await text(readCopy(copies[0]))).toMatch(new RegExp(`^{"migration":"${OLDER}"[^]*Zoë`));
  expect(await checkSchema(db)).toBe('current');
});

it.runIf(inject('postgresUrl'))(
  'of replicas that start together, one saves and migrates',
  async () => {
    const { db, database, data } = await olderDatabase();
    const folders = ['a', 'b', 'c'].map((name) => join(data, name));
    await Promise.all(
      folders.map(async (folder) => {
        const own = await openDatabase(database, log);
        await upgradeDatabase(own, folder, log).finally(() => own.destroy());
      }),
    );

    const copies = await Promise.all(folders.map((folder) => savedCopies(folder, 'upgrade')));
    expect(copies.flat()).toHaveLength(1);
    expect(await text(readCopy(copies.flat()[0]))).toContain(`{"migration":"${OLDER}"`);
    expect(await checkSchema(db)).toBe('current');
  },
);

it('the last 3 copies are kept', async () => {
  const { db, folder } = await olderDatabase();
  const earlier = [2001, 2002, 2003].map((year) => join(folder, `before-upgrade-${year}.jsonl.gz`));
  mkdirSync(folder, { recursive: true });
  for (const path of earlier) writeFileSync(path, '');
  await upgradeDatabase(db, folder, log);
  expect(await savedCopies(folder, 'upgrade')).toEqual([...earlier.slice(1), expect.any(String)]);
});

it('nothing is migrated while no copy can be saved, and a failed migration keeps none', async () => {
  const { db, data, folder } = await olderDatabase();
  writeFileSync(join(data, 'server'), '');
  await expect(upgradeDatabase(db, folder, log)).rejects.toThrow('was not upgraded, since no copy');
  rmSync(join(data, 'server'));

  await sql`create table join_tokens (id integer)`.execute(db);
  await expect(upgradeDatabase(db, folder, log)).rejects.toThrow('already exists');
  expect([await checkSchema(db), readdirSync(folder)]).toEqual(['older', []]);
});

it('newer data is refused, and a rollback brings back the records, but gives out no id again', async () => {
  const { db: first, database, folder } = await olderDatabase();
  await upgradeDatabase(first, folder, log);
  const [copy] = await savedCopies(folder, 'upgrade');
  const laterId = await addCustomer(first);
  await upgradeBeyondUs(first);
  await expect(upgradeDatabase(first, folder, log)).rejects.toThrow(
    'written by a newer Bolt Panel',
  );

  const db = await openDatabase(database, log);
  onTestFinished(() => db.destroy());
  if (isPostgres(database))
    await expect(rollBack(db, copy, folder)).rejects.toThrow('Stop every replica');
  await first.destroy();
  const cut = join(folder, 'cut.gz');
  writeFileSync(cut, readFileSync(copy).subarray(0, -20));
  // PostgreSQL lists a closed connection for a moment longer.
  await expect
    .poll(() => rollBack(db, cut, folder).catch(({ message }) => message))
    .toContain('cannot be read as a saved database');
  const newer = await saveCopy(db, join(folder, 'other'), 'upgrade');
  await expect(rollBack(db, newer, folder)).rejects.toThrow('written by a newer Bolt Panel');
  expect(await readPlatformValue(db, 'kept')).toBe('changed');

  expect(await text(readCopy(await rollBack(db, copy, folder)))).toContain('"changed"');
  await upgradeDatabase(db, folder, log);
  expect(await readPlatformValue(db, 'kept')).toBe('Zoë "🙂"');
  expect(await tableNames(db)).not.toContain('later');
  expect(await addCustomer(db)).toBe(laterId + 1);
});
