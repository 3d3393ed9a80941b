import type { AddonKey } from '../../core/rules/addons.ts';
import type { Db } from '../db/schema.ts';

/** Gives a function from a Bolt's id to the add-ons that are on in its sites. */
export async function addonsOfBolts(
  db: Db,
  boltIds: readonly number[],
): Promise<(boltId: number) => AddonKey[]> {
  const rows = await db
    .selectFrom('site_addons')
    .innerJoin('sites', 'sites.id', 'site_addons.site_id')
    .select(['bolt_id', 'addon'])
    .where('bolt_id', 'in', [0, ...boltIds])
    .where('enabled', '=', 1)
    .execute();
  return (boltId) => rows.filter(({ bolt_id }) => bolt_id === boltId).map(({ addon }) => addon);
}
