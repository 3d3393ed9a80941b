import { sql, type RawBuilder, type SqlBool } from 'kysely';
import type { Credit } from '../../core/api/vulnerabilities.ts';
import { DAY } from '../../core/rules/dates.ts';
import type { Inventory } from '../../host/components.ts';
import type { Db, RowOf, Tables } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { addonIsOn } from '../security/addons.ts';
import { timestamp, type Services } from '../services.ts';
import { siteIds } from '../sites/queries.ts';

const IS_PROTECTED = addonIsOn('vulnerabilities');

/** For queries over all sites. It is quicker, and does not ask whether the site is being deleted. */
export function isOrdered(siteColumn: string): RawBuilder<SqlBool> {
  return sql`exists (select 1 from security_addons as ordered where ordered.site_id = ${sql.ref(siteColumn)} and ordered.addon = 'vulnerabilities' and ordered.is_on = 1)`;
}

function ofInventory<Value>(column: 'open_count' | 'top_score'): RawBuilder<Value | null> {
  return sql`(select ${sql.ref(column)} from site_inventories as summed where summed.site_id = sites.id and ${isOrdered('sites.id')})`;
}

// For a query on `sites`. Each is null where the add-on is off, no feed has been matched or there is no WordPress.
export const OPEN_VULNERABILITIES = ofInventory<number>('open_count');
export const TOP_CVSS_SCORE = ofInventory<number>('top_score');

export function protectedSites(db: Db) {
  return db
    .selectFrom('security_addons as ordered')
    .select('ordered.site_id as id')
    .where('ordered.addon', '=', 'vulnerabilities')
    .where('ordered.is_on', '=', 1);
}

export function findInventory(
  db: Db,
  siteId: number,
): Promise<Tables['site_inventories'] | undefined> {
  return db
    .selectFrom('site_inventories')
    .selectAll()
    .where('site_id', '=', siteId)
    .executeTakeFirst();
}

export function inventoryOf(stored: { inventory: string | null } | undefined): Inventory {
  return stored?.inventory
    ? (JSON.parse(stored.inventory) as Inventory)
    : { components: [], gaps: [], unread: [] };
}

/** A new row is due at once. */
export async function ensureInventories(db: Db, ids: readonly number[]): Promise<void> {
  if (ids.length === 0) return;
  await db
    .insertInto('site_inventories')
    .values(
      ids.map((site_id) => ({
        site_id,
        due_at: '',
        generation: 0,
        component_count: 0,
        auto_update: 0 as const,
      })),
    )
    .onConflict((known) => known.doNothing())
    .execute();
}

export function openFindings(db: Db, siteId: number): Promise<RowOf<'site_vulnerabilities'>[]> {
  return db
    .selectFrom('site_vulnerabilities')
    .selectAll()
    .where('site_id', '=', siteId)
    .where('resolved_at', 'is', null)
    .orderBy('id')
    .execute();
}

export async function creditsByDigest(
  db: Db,
  records: readonly { credits: string }[],
): Promise<Map<string, Credit[]>> {
  const digests = ['', ...new Set(records.map(({ credits }) => credits))];
  const rows = await db
    .selectFrom('advisory_credits')
    .selectAll()
    .where('digest', 'in', digests)
    .execute();
  return new Map(rows.map(({ digest, credits }) => [digest, JSON.parse(credits) as Credit[]]));
}

export async function forgetOldVulnerabilities(services: Services): Promise<void> {
  const limit = timestamp(services, -365 * DAY);
  await services.db.deleteFrom('site_vulnerabilities').where('resolved_at', '<', limit).execute();
  await services.db.deleteFrom('component_updates').where('created_at', '<', limit).execute();
}

export function selectFindings(db: Db) {
  return db
    .selectFrom('site_vulnerabilities as found')
    .innerJoin('sites', 'sites.id', 'found.site_id')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .selectAll('found')
    .select(['sites.title as site_title', 'sites.bolt_id', 'bolts.customer_id']);
}

/** Sites that are served, on a server that answers, and that no job works on. */
export function reachableSites(db: Db) {
  return siteIds(db)
    .innerJoin('site_inventories as taken', 'taken.site_id', 'sites.id')
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .where('servers.status', '=', 'online')
    .where('bolts.deleted_at', 'is', null)
    .where(IS_PROTECTED)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('jobs')
            .select('jobs.id')
            .whereRef('jobs.site_id', '=', 'sites.id')
            .where('jobs.status', 'in', UNFINISHED)
            .where('jobs.locks', '!=', '[]'),
        ),
      ),
    );
}

export function selectStatuses(db: Db) {
  return siteIds(db)
    .leftJoin('site_inventories as taken', 'taken.site_id', 'sites.id')
    .select(['sites.title', 'sites.bolt_id', 'bolts.customer_id', IS_PROTECTED.as('is_on')])
    .select([
      'taken.taken_at',
      'taken.problem',
      'taken.generation',
      'taken.checked_at',
      'taken.open_count',
      'taken.top_score',
      'taken.gaps',
      'taken.component_count',
      'taken.auto_update',
    ]);
}
