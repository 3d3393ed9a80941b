import { sql, type RawBuilder, type SqlBool } from 'kysely';
import { conflict } from '../../core/api/errors.ts';
import { addonIsOff, type SecurityAddon } from '../../core/rules/security.ts';
import type { Db } from '../db/schema.ts';

/** For a row of `security_addons`: its site, and its domain if it has one, are still there. */
export const STILL_COVERS = sql<SqlBool>`(exists (select 1 from sites as covered
    where covered.id = security_addons.site_id and covered.deleted_at is null)
  and (security_addons.domain_id = 0 or exists (select 1 from domains as guarded
    where guarded.id = security_addons.domain_id and guarded.site_id = security_addons.site_id)))`;

/** For the site whose id is in this column. The firewall counts if any of its domains has it. */
export function addonIsOn(addon: SecurityAddon, siteColumn = 'sites.id'): RawBuilder<SqlBool> {
  return sql`exists (select 1 from security_addons where security_addons.site_id = ${sql.ref(siteColumn)}
    and security_addons.addon = ${addon} and security_addons.is_on = 1 and ${STILL_COVERS})`;
}

async function coveredDomains(db: Db, addon: SecurityAddon, siteId: number): Promise<number[]> {
  const rows = await db
    .selectFrom('security_addons')
    .select('domain_id')
    .where(({ and }) => and({ site_id: siteId, addon, is_on: 1 }))
    .where(STILL_COVERS)
    .execute();
  return rows.map(({ domain_id }) => domain_id);
}

export function firewallDomainIds(db: Db, siteId: number): Promise<number[]> {
  return coveredDomains(db, 'firewall', siteId);
}

/** The firewall needs its `domainId`. */
export async function hasAddon(
  db: Db,
  addon: SecurityAddon,
  siteId: number,
  domainId = 0,
): Promise<boolean> {
  return (await coveredDomains(db, addon, siteId)).includes(domainId);
}

export async function requireAddon(
  db: Db,
  addon: SecurityAddon,
  siteId: number,
  domainId = 0,
): Promise<void> {
  if (!(await hasAddon(db, addon, siteId, domainId))) throw conflict(addonIsOff(addon));
}
