import type { Db } from '../db/schema.ts';
import { deleteUnlinkedImports } from './queries.ts';

export async function importsOf(db: Db, siteId: number): Promise<number[]> {
  const own = db.selectFrom('certificates').select('id').where('site_id', '=', siteId);
  return (await own.where('type', '=', 'IMPORTED').execute()).map(({ id }) => id);
}

/** Once the site's domains have their earlier certificates back. */
export async function undoImports(db: Db, siteId: number, earlier: number[]): Promise<void> {
  await deleteUnlinkedImports(db, siteId)
    .where('id', 'not in', [0, ...earlier])
    .execute();
}

/** A certificate that is imported again keeps its old record until the new one serves, for the undo. */
export async function dropReplacedImports(db: Db, siteId: number): Promise<void> {
  await deleteUnlinkedImports(db, siteId)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('certificates as newer')
          .select('newer.id')
          .where('newer.site_id', '=', siteId)
          .whereRef('newer.fingerprint', '=', 'certificates.fingerprint')
          .whereRef('newer.id', '>', 'certificates.id'),
      ),
    )
    .execute();
}
