import { connectionLimitOf, siteLimitsOf, type SiteLimits } from '../../core/rules/site-limits.ts';
import { planOf } from '../catalogue/plans.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { markStale } from '../desired/records.ts';
import { phpSettingsOf } from '../php/settings.ts';

type Planned = Pick<RowOf<'bolts'>, 'plan_terms'>;

export function limitsOfSite(
  bolt: Planned,
  site: Pick<RowOf<'sites'>, 'php_memory_limit' | 'php_settings'>,
): SiteLimits {
  return siteLimitsOf(planOf(bolt), site.php_memory_limit, phpSettingsOf(site).workers.max);
}

/** For each of the Bolt's database users. */
export async function connectionsOf(db: Db, bolt: Planned & { id: number }): Promise<number> {
  const sites = db.selectFrom('sites').select('php_settings').where('bolt_id', '=', bolt.id);
  const workers = (await sites.execute()).map((site) => phpSettingsOf(site).workers.max);
  return connectionLimitOf(planOf(bolt), workers);
}

/** A site's add-ons and workers count towards its Bolt's quota and connections. Call when they change. */
export async function renewBoltLimits(db: Db, siteId: number): Promise<void> {
  const sites = db.selectFrom('sites').select('bolt_id').where('id', '=', siteId);
  for (const { bolt_id } of await sites.execute())
    await markStale(db, { kind: 'bolt', id: bolt_id });
}
