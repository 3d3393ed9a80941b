import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { sql } from 'kysely';
import { beforeAll, expect, inject, onTestFinished, test } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { domainIn } from '../../src/core/rules/domains.ts';
import { nameKey } from '../../src/core/rules/text.ts';
import { migrate } from '../../src/server/db/migrate.ts';
import { openDatabase } from '../../src/server/db/open.ts';
import { dumpRows, loadRows } from '../../src/server/db/rows.ts';
import { compactSearchTables, searched, searchIn } from '../../src/server/db/search.ts';
import { createBolt, newDatabase, useApiServer } from '../support/api-server.ts';
import { createUser } from '../support/people.ts';

const server = useApiServer({ PANEL_BILLING: 'off' });
const SITES = 1600;
const FIRST = 1000;
const PER_PAGE = 5;

// So few letters that texts overlap, with those that mean something to LIKE or to FTS5.
const letters = (unit, maxLength) => fc.string({ unit, minLength: 1, maxLength });
const word = letters(fc.constantFrom(...'aaabbbcz -.%_!"*éÉe字🙂'), 7).filter(nameKey);
const label = letters(fc.constantFrom(...'abcz'), 6);
const sample = (arbitrary, seed, numRuns) => fc.sample(arbitrary, { seed, numRuns });
const titled = (title) => ({ title, title_key: nameKey(title) });
const named = (name) => ({ name, name_key: nameKey(name) });

let db, owner, bolts;

/** Most titles start with "zzy", so that it is common though the list's first rows lack it. */
beforeAll(async () => {
  ({ db } = server.services);
  owner = await createUser(server);
  const { site } = await createBolt(owner);
  bolts = [site.boltId];
  for (const name of ['abc', 'Café'])
    bolts.push((await createBolt(server.admin, { name, site: false })).bolt.id);
  const model = await db.selectFrom('sites').selectAll().executeTakeFirst();
  const labels = sample(label, 1, SITES);
  const sites = sample(word, 1, SITES).map((title, n) => ({
    ...{ ...model, ...titled(`${n % 4 ? 'zzy' : ''}${title} ${n}`), id: FIRST + n },
    ...{ bolt_id: bolts[n % 100 < 2 ? n % 100 : 2], api_key_hash: `${n}` },
  }));
  const state = { kind: 'site', server_id: 1, revision: 1, applied_revision: 1 };
  for (let from = 0; from < SITES; from += 100) {
    const add = (table, rowOf) =>
      db
        .insertInto(table)
        .values(sites.slice(from, from + 100).map(rowOf))
        .execute();
    await add('sites', (row) => row);
    await add('desired_states', ({ id }) => ({ ...state, record_id: id }));
    await add('domains', ({ id }) => domainOf(id, `${labels[id - FIRST]}${id}.ab`));
  }
});

function domainOf(site_id, name) {
  return { site_id, name, is_internal: 0, created_at: '2026-01-01T00:00:00.000Z' };
}

const set = (table, values, column, id) => db.updateTable(table).set(values).where(column, '=', id);

/** Each site takes part in one at most, so no name comes twice. */
const CHANGES = [
  (id, text) => set('sites', titled(`${text} ${id}x`), 'id', id),
  (id) => db.deleteFrom('sites').where('id', '=', id),
  (id, _text, name) => db.insertInto('domains').values(domainOf(id, `${name}.${id}.cz`)),
  (id, _text, name) => set('domains', { name: `${id}${name}.ca` }, 'site_id', id),
  (id) => db.deleteFrom('domains').where('site_id', '=', id),
  (id, text) => set('bolts', named(`${text} ${id}`), 'id', bolts[id % bolts.length]),
  (id, text) => set('users', { ...named(text), mobile: `+${id}` }, 'id', owner.user.user_id),
];

/** What each list should hold for a text, worked out from the rows with no query of the product's. */
async function plainScan() {
  const all = (table, order) =>
    db.selectFrom(table).selectAll().orderBy(order).orderBy('id').execute();
  const [sites, domains] = [await all('sites', 'title_key'), await all('domains', 'name')];
  const [allBolts, users] = [await all('bolts', 'name_key'), await all('users', 'name_key')];
  const live = allBolts.filter((bolt) => !bolt.deleted_at);
  return (q) => {
    const holds = (...texts) => texts.some((text) => text?.includes(nameKey(q)));
    const names = domains.filter(({ name }) => name.includes(domainIn(q) ?? nameKey(q)));
    const hosts = new Set(names.map(({ site_id }) => site_id));
    return {
      sites: sites
        .filter((site) => live.some(({ id }) => id === site.bolt_id))
        .filter((site) => holds(site.title_key) || hosts.has(site.id)),
      domains: names.filter((domain) => !domain.is_internal),
      bolts: live.filter((bolt) => holds(bolt.name_key, bolt.internal_name)),
      users: users.filter(
        (u) => u.role === 'customer' && holds(u.name_key, u.email, u.mobile, u.company_key),
      ),
    };
  };
}

async function expectList({ client }, op, input, expected) {
  const { rows, meta } = await client.call(op, { perPage: PER_PAGE, ...input });
  const shown = expected.slice(meta.current_page * PER_PAGE - PER_PAGE).slice(0, PER_PAGE);
  expect([rows.map(({ id }) => id), meta.total], `${op.id} ${JSON.stringify(input)}`).toEqual([
    shown.map(({ id }) => id),
    expected.length,
  ]);
}

async function expectPlainScan(texts) {
  const [scan, { admin }] = [await plainScan(), server];
  for (const q of texts) {
    const { sites, domains, users, bolts: found } = scan(q);
    const newest = sites.toSorted((a, b) => b.id - a.id);
    const own = sites.filter(({ bolt_id }) => bolt_id === bolts[0]);
    await expectList(admin, api.sites.list, { q }, sites);
    await expectList(
      admin,
      api.sites.list,
      { q, page: 2, sort: 'date', direction: 'desc' },
      newest,
    );
    await expectList(owner, api.sites.list, { q }, own);
    await expectList(admin, api.domains.list, { q, readonly: false }, domains);
    await expectList(admin, api.bolts.list, { q }, found);
    await expectList(admin, api.users.listCustomers, { q }, users);
  }
}

test('searches find what a plain scan does, through inserts, renames and deletions', async () => {
  await expectPlainScan(['', 'a', 'É', 'zzy', '.ab', '🙂', '%', '"*', 'café', 'cafe']);
  const changes = sample(fc.tuple(word, label), 2, 140);
  for (const [n, [text, name]] of changes.entries())
    await CHANGES[n % CHANGES.length](FIRST + n * 9, text, name).execute();
  await set('bolts', { deleted_at: '2026', erase_at: '9999' }, 'id', bolts[1]).execute();
  const last = changes.slice(-CHANGES.length);
  const pasted = `https://${last[2][1]}.${FIRST + 135 * 9}.cz/shop`;
  const renamed = [
    last[0][0],
    last[5][0],
    last[6][0],
    'x',
    'www.abca.',
    `${FIRST}.ab`,
    '.ca',
    '.cz',
    '+2',
    'test person',
  ];
  await expectPlainScan(['', 'zzy', '.ab', 'café', pasted, ...renamed, ...sample(word, 3, 8)]);
  await set('bolts', { deleted_at: null, erase_at: null }, 'id', bolts[1]).execute();
  await compactSearchTables(db);
  await expectPlainScan(['zzy', 'x', '.cz']);
});

test('a customer is found by their present company', async () => {
  const found = async (q) =>
    (await server.admin.client.call(api.search.autocomplete, { kind: 'customers', q })).map(
      ({ companyName }) => companyName,
    );
  await owner.client.call(api.account.updateCustomer, { company: 'Former Works' });
  expect(await found('former w')).toEqual(['Former Works']);
  await owner.client.call(api.account.updateCustomer, { company: 'Ørsta Bakeri' });
  expect([await found('former w'), await found('ørsta')]).toEqual([[], ['Ørsta Bakeri']]);
});

async function emptyDatabase(asRole = (url) => url) {
  const other = await openDatabase(await asRole(await newDatabase(server.folder)), console);
  onTestFinished(() => other.destroy());
  return other;
}

async function usersHolding(within, text) {
  const users = within.selectFrom('users').select('id');
  const search = searchIn('users', text, 'name_key', 'email', 'mobile', 'company_key');
  return (await searched(within, users, { page: 1, perPage: 1 }, search)).execute();
}

test.each([
  [
    'a dump',
    (other) => {
      const dump = new PassThrough();
      return Promise.all([dumpRows(db, dump), loadRows(other, dump)]);
    },
  ],
  [
    'a database from before the indexes',
    async (other) => {
      await migrate(other, '024-backup-places');
      for (const table of ['customers', 'users']) {
        const rows = await db.selectFrom(table).selectAll().execute();
        for (const row of rows) delete row.company_key;
        await other.insertInto(table).values(rows).execute();
      }
      await migrate(other);
    },
  ],
])('the rows of %s are found', async (_name, fill) => {
  const other = await emptyDatabase();
  await fill(other);
  for (const text of [owner.email, 'ørsta'])
    expect(await usersHolding(other, text)).toEqual([{ id: owner.user.user_id }]);
});

test.runIf(inject('postgresUrl'))('a user who may not create pg_trgm does without', async () => {
  const other = await emptyDatabase(async (url) => {
    const own = await openDatabase(url, console);
    await sql`create role modest login`.execute(own);
    await sql`grant create on schema public to modest`.execute(own).finally(() => own.destroy());
    return url.replace('panel@', 'modest@');
  });
  await migrate(other);
  const indexes = sql`select 1 from pg_indexes where indexdef like '%gin_trgm_ops%'`;
  expect((await indexes.execute(db)).rows).toHaveLength(4);
  expect([(await indexes.execute(other)).rows, await usersHolding(other, 'abc')]).toEqual([[], []]);
});
