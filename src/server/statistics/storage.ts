import { databasesOfBolt, recordsOf } from '../databases/queries.ts';
import type { Db } from '../db/schema.ts';
import { megabytes } from './figures.ts';

/** The row of a Bolt's databases that no site uses. */
const NO_SITE = 0;

/** In KiB, by site. A database counts for the first site that uses it. */
export async function storageOf(db: Db, boltId: number): Promise<Map<number, number>> {
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'files_size'])
    .where('bolt_id', '=', boltId)
    .execute();
  const sizes = new Map([
    [NO_SITE, 0],
    ...sites.map(({ id, files_size }) => [id, files_size ?? 0] as const),
  ]);
  for (const {
    sites: [first],
    size,
  } of await recordsOf(db, await databasesOfBolt(db, boltId))) {
    sizes.set(first?.id ?? NO_SITE, (sizes.get(first?.id ?? NO_SITE) ?? 0) + (size ?? 0));
  }
  return sizes;
}

/** In MB. */
export async function storageUsed(db: Db, boltId: number): Promise<number> {
  return megabytes(
    [...(await storageOf(db, boltId)).values()].reduce((sum, size) => sum + size, 0),
  );
}
