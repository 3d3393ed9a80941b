import type { Database } from '../../core/api/databases.ts';
import { internalStem } from '../../core/rules/names.ts';
import type { Caller } from '../access/caller.ts';
import { visibleTo } from '../access/scope.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { randomPassword } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import { SITE_PLACE, type SiteRecord } from '../sites/queries.ts';

type DatabaseRow = RowOf<'databases'>;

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

/** A member who is limited to some sites sees only the databases that those use. */
export function selectDatabases(db: Db, caller: Caller) {
  const place = { ...SITE_PLACE, bolt: 'databases.bolt_id', site: 'used.site_id' };
  const visible = db
    .selectFrom('databases')
    .innerJoin('bolts', 'bolts.id', 'databases.bolt_id')
    .leftJoin('site_databases as used', 'used.database_id', 'databases.id')
    .select('databases.id')
    .where(visibleTo(caller, 'database.read', place));
  return db.selectFrom('databases').selectAll().where('id', 'in', visible).orderBy('id');
}

export async function presentDatabases(
  db: Db,
  caller: Caller,
  rows: DatabaseRow[],
): Promise<Database[]> {
  if (rows.length === 0) return [];
  const uses = await db
    .selectFrom('site_databases')
    .innerJoin('sites', 'sites.id', 'site_databases.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .select(['database_id', 'title'])
    .where(
      'database_id',
      'in',
      rows.map(({ id }) => id),
    )
    .where(visibleTo(caller, 'site.read', SITE_PLACE))
    .execute();
  return rows.map((row) => ({
    id: row.id,
    name: row.name,
    boltId: row.bolt_id,
    dbHost: 'localhost',
    dbName: row.db_name,
    dbUser: row.db_name,
    environments: uses.filter((use) => use.database_id === row.id).map((use) => use.title),
    createdAt: row.created_at,
  }));
}

/** Writes the records of a new database that this site uses. Call within `changeLive`. */
export async function insertDatabase(services: Services, site: SiteRecord): Promise<number> {
  const { db, secrets } = services;
  const { id } = await db
    .insertInto('databases')
    .values({
      bolt_id: site.bolt_id,
      name: site.internal_name,
      db_name: '',
      password: secrets.seal(randomPassword()),
      created_at: timestamp(services),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  const db_name = `${internalStem(site.internal_name)}_db${id}`;
  await db.updateTable('databases').set({ db_name }).where('id', '=', id).execute();
  await db.insertInto('site_databases').values({ site_id: site.id, database_id: id }).execute();
  return id;
}
