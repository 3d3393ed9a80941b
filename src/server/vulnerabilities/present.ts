import type { InstalledComponent, Vulnerability } from '../../core/api/vulnerabilities.ts';
import { outcomeText } from '../../core/rules/vulnerabilities.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import type { Db } from '../db/schema.ts';
import type { Call } from '../http/handler.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { obstacleOf } from './obstacles.ts';
import { presentUpdate } from './outcomes.ts';
import {
  creditsByDigest,
  findInventory,
  inventoryOf,
  openFindings,
  selectFindings,
} from './queries.ts';
import { protectionStatus } from './status.ts';

type Finding = Awaited<ReturnType<ReturnType<typeof selectFindings>['execute']>>[number];

async function lastAttemptAt(
  db: Db,
  { site_id, path, version, resolved_at }: Finding,
): Promise<string | null> {
  if (resolved_at !== null) return null;
  const attempts = db
    .selectFrom('component_updates')
    .selectAll()
    .where(({ and }) => and({ site_id, path, from_version: version }));
  const last = await attempts.orderBy('id', 'desc').executeTakeFirst();
  return last && last.outcome !== 'updated' ? outcomeText(presentUpdate(last)) : null;
}

export async function presentFindings(
  { db, caller }: Call<'caller'>,
  rows: readonly Finding[],
): Promise<Vulnerability[]> {
  const credits = await creditsByDigest(db, rows);
  const shown = [];
  for (const row of rows) {
    shown.push({
      ...row,
      environmentId: row.site_id,
      boltId: row.bolt_id,
      siteTitle: row.site_title,
      cvssScore: row.score,
      affectedIn: row.affected_in,
      fixedIn: row.fixed_in,
      credits: credits.get(row.credits) ?? [],
      obstacle: row.resolved_at === null ? row.obstacle : null,
      lastAttempt: await lastAttemptAt(db, row),
      publishedAt: row.published_at,
      foundAt: row.created_at,
      resolvedAt: row.resolved_at,
      permissions: permissionsAt(caller, placeOfSitePart(row)),
    });
  }
  return shown;
}

/** The vulnerable ones come first. */
export async function presentComponents(
  services: Services,
  site: SiteRecord,
): Promise<InstalledComponent[]> {
  const { components } = inventoryOf(await findInventory(services.db, site.id));
  const [{ open }, findings] = [
    await protectionStatus(services, site.id),
    await openFindings(services.db, site.id),
  ];
  return components
    .map((component, index) => {
      const count = findings.filter(({ path }) => path === component.path).length;
      const isUnknown = open === null || (count === 0 && component.version === '');
      return {
        ...component,
        id: index + 1,
        open: isUnknown ? null : count,
        obstacle: obstacleOf(site, component),
      };
    })
    .sort((a, b) => (b.open ?? 0) - (a.open ?? 0));
}
