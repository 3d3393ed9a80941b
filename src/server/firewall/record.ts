import { sql } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { FIREWALL_LIMITS } from '../../core/rules/firewall.ts';
import type { FirewallBatch, FlaggedRequest } from '../../host/firewall.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { selectDomains } from '../domains/queries.ts';
import { isReportedBy } from '../forwards/queries.ts';
import { isNewBatch } from '../servers/batches.ts';
import { timestamp, type Services } from '../services.ts';

async function addCounts(db: Db, row: RowOf<'firewall_counts'>): Promise<void> {
  await db
    .insertInto('firewall_counts')
    .values(row)
    .onConflict((known) =>
      known.columns(['site_id', 'hour', 'domain_id']).doUpdateSet({
        blocked: sql`firewall_counts.blocked + excluded.blocked`,
        logged: sql`firewall_counts.logged + excluded.logged`,
      }),
    )
    .execute();
}

async function addEvent(db: Db, domain_id: number, request: FlaggedRequest): Promise<void> {
  const { address, method, path, count } = request;
  await db
    .insertInto('firewall_events')
    .values({
      ...{ domain_id, address, method, path, count },
      site_id: request.siteId,
      created_at: request.at,
      outcome: request.blocked ? 'blocked' : 'logged',
      rules: JSON.stringify(request.rules),
      is_exact_path: request.isExactPath ? 1 : 0,
    })
    .execute();
}

async function trimEvents(db: Db, siteId: number): Promise<void> {
  const firstTooOld = db
    .selectFrom('firewall_events')
    .select('id')
    .where('site_id', '=', siteId)
    .orderBy('id', 'desc')
    .limit(1)
    .offset(FIREWALL_LIMITS.eventsPerSite);
  await db
    .deleteFrom('firewall_events')
    .where('site_id', '=', siteId)
    .where('id', '<=', firstTooOld)
    .execute();
}

/** A machine speaks only for its own sites' domains, and each of its batches counts once. */
export function recordFlagged(
  services: Services,
  serverId: number,
  batch: FirewallBatch,
): Promise<void> {
  return services.db.transaction().execute(async (db) => {
    if (!(await isNewBatch({ ...services, db }, batch.key))) return;
    const domainIds = new Map<string, number>();
    for (const [key, counts] of Object.entries(batch.counts)) {
      const [site, name = '', hour = ''] = key.split(' ');
      const domain = await selectDomains(db)
        .where('domains.name', '=', name)
        .where('domains.site_id', '=', Number(site))
        .where(isReportedBy(serverId))
        .executeTakeFirst();
      if (!domain) continue;
      domainIds.set(`${site} ${name}`, domain.id);
      await addCounts(db, { site_id: domain.site_id, domain_id: domain.id, hour, ...counts });
    }
    for (const [siteId, requests] of Object.entries(batch.requests)) {
      for (const request of requests) {
        const domainId = domainIds.get(`${request.siteId} ${request.domain}`);
        if (domainId) await addEvent(db, domainId, request);
      }
      await trimEvents(db, Number(siteId));
    }
  });
}

export async function forgetOldFlagged(services: Services): Promise<void> {
  const { db } = services;
  const before = (days: number): string => timestamp(services, -days * DAY);
  await db
    .deleteFrom('firewall_events')
    .where('created_at', '<', before(FIREWALL_LIMITS.eventDays))
    .execute();
  await db
    .deleteFrom('firewall_counts')
    .where('hour', '<', before(FIREWALL_LIMITS.countDays))
    .execute();
}
