import type { Database } from '../../core/api/databases.ts';
import { conflict } from '../../core/api/errors.ts';
import { internalStem } from '../../core/rules/names.ts';
import type { Permission } from '../../core/rules/permissions.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { DatabaseSpec } from '../../host/specs.ts';
import type { Caller } from '../access/caller.ts';
import { permissionsAt, seesEverything, visibleTo, type Place } from '../access/scope.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { markStale } from '../desired/records.ts';
import { randomPassword } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import { SITE_PLACE } from '../sites/queries.ts';

export const DATABASE_LIMIT = 100;
export const TOO_MANY_DATABASES = `A Bolt can have ${DATABASE_LIMIT} databases.`;

type DatabaseRow = RowOf<'databases'>;

export interface DatabaseRecord extends DatabaseRow {
  readonly customer_id: number;
  readonly server_id: number;
  readonly sites: readonly { id: number; title: string }[];
}

export function findDatabase(db: Db, id: number): Promise<DatabaseRow | undefined> {
  return db.selectFrom('databases').selectAll().where('id', '=', id).executeTakeFirst();
}

export function databasesOfBolt(db: Db, boltId: number): Promise<DatabaseRow[]> {
  return db
    .selectFrom('databases')
    .selectAll()
    .where('bolt_id', '=', boltId)
    .orderBy('id')
    .execute();
}

export function refuseIfNoMoreDatabases(ofBolt: readonly DatabaseRow[]): void {
  if (ofBolt.length >= DATABASE_LIMIT) throw conflict(TOO_MANY_DATABASES);
}

export function usedBy(db: Db, siteId: number) {
  return db.selectFrom('site_databases').select('database_id').where('site_id', '=', siteId);
}

export function databasesOfSite(db: Db, siteId: number): Promise<DatabaseRow[]> {
  return db
    .selectFrom('databases')
    .selectAll()
    .where('id', 'in', usedBy(db, siteId))
    .orderBy('id')
    .execute();
}

export async function usersOf(db: Db, databaseId: number): Promise<number[]> {
  const uses = await db
    .selectFrom('site_databases')
    .select('site_id')
    .where('database_id', '=', databaseId)
    .execute();
  return uses.map((use) => use.site_id);
}

export function databaseSpecOf({ secrets }: Services, row: DatabaseRow): DatabaseSpec {
  return { name: row.db_name, password: secrets.open(row.password) };
}

/** A member who is limited to some sites sees only the databases that those use. */
export function selectDatabases(db: Db, caller: Caller) {
  const all = db.selectFrom('databases').selectAll().orderBy('id');
  if (seesEverything(caller)) return all;
  const place = { ...SITE_PLACE, site: 'used.site_id' };
  const visible = db
    .selectFrom('databases')
    .innerJoin('bolts', 'bolts.id', 'databases.bolt_id')
    .leftJoin('site_databases as used', 'used.database_id', 'databases.id')
    .select('databases.id')
    .where(visibleTo(caller, 'database.read', place));
  return all.where('id', 'in', visible);
}

export async function recordsOf(db: Db, rows: readonly DatabaseRow[]): Promise<DatabaseRecord[]> {
  if (rows.length === 0) return [];
  const uses = await db
    .selectFrom('site_databases')
    .innerJoin('sites', 'sites.id', 'site_databases.site_id')
    .select(['database_id', 'sites.id', 'title'])
    .where(
      'database_id',
      'in',
      rows.map(({ id }) => id),
    )
    .orderBy('sites.id')
    .execute();
  const bolts = await db
    .selectFrom('bolts')
    .select(['id', 'customer_id', 'server_id'])
    .where(
      'id',
      'in',
      rows.map((row) => row.bolt_id),
    )
    .execute();
  return rows.flatMap((row) => {
    const bolt = bolts.find(({ id }) => id === row.bolt_id);
    return bolt ? { ...bolt, ...row, sites: uses.filter((use) => use.database_id === row.id) } : [];
  });
}

export async function findDatabaseRecord(db: Db, id: number): Promise<DatabaseRecord | undefined> {
  const row = await findDatabase(db, id);
  return row && (await recordsOf(db, [row]))[0];
}

export function databasePlace(database: DatabaseRecord, siteId = database.sites[0]?.id): Place {
  return { customerId: database.customer_id, boltId: database.bolt_id, siteId: siteId ?? null };
}

/** A member who is limited to some sites reads a database that one of them uses, and manages it if no other site does. */
export function databasePermissions(caller: Caller, database: DatabaseRecord): Permission[] {
  const places = [
    databasePlace(database),
    ...database.sites.map(({ id }) => databasePlace(database, id)),
  ];
  const grants = (permission: Permission) => (place: Place) =>
    permissionsAt(caller, place).includes(permission);
  if (!places.some(grants('database.read'))) return [];
  return places.every(grants('database.manage'))
    ? ['database.read', 'database.manage']
    : ['database.read'];
}

export function presentDatabase(caller: Caller, database: DatabaseRecord): Database {
  const sites = database.sites.filter(({ id }) =>
    permissionsAt(caller, databasePlace(database, id)).includes('site.read'),
  );
  return {
    id: database.id,
    name: database.name,
    boltId: database.bolt_id,
    dbHost: 'localhost',
    dbName: database.db_name,
    dbUser: database.db_name,
    size: database.size === null ? null : Math.round((database.size / 1024) * 100) / 100,
    environments: sites.map(({ title }) => title),
    environmentIds: sites.map(({ id }) => id),
    createdAt: database.created_at,
    permissions: databasePermissions(caller, database),
  };
}

interface NewDatabase {
  readonly name: string;
  readonly password?: string;
  readonly siteId?: number;
}

/** Call within the Bolt's `changeLive`. */
export async function insertDatabase(
  services: Services,
  boltId: number,
  { name, password = randomPassword(), siteId }: NewDatabase,
): Promise<number> {
  const { db, secrets } = services;
  const { id } = await db
    .insertInto('databases')
    .values({
      bolt_id: boltId,
      name,
      name_key: nameKey(name),
      db_name: '',
      password: secrets.seal(password),
      created_at: timestamp(services),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  await db
    .updateTable('databases')
    .set({ db_name: `${internalStem(name)}_db${id}` })
    .where('id', '=', id)
    .execute();
  if (siteId)
    await db.insertInto('site_databases').values({ site_id: siteId, database_id: id }).execute();
  await markUsersStale(db, id);
  return id;
}

/** The sites that use a database hold its login in their specs. */
export async function markUsersStale(db: Db, databaseId: number): Promise<void> {
  for (const id of await usersOf(db, databaseId)) await markStale(db, { kind: 'site', id });
}
