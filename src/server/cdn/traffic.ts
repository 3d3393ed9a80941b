import { sql } from 'kysely';
import type { Db } from '../db/schema.ts';
import { selectDomains } from '../domains/queries.ts';
import { isReportedBy } from '../forwards/queries.ts';
import { timestamp, type Services } from '../services.ts';
import type { EntryRecord } from './queries.ts';

const MONTH_LENGTH = 'yyyy-mm'.length;

/** `sent` is by `host day`. A machine speaks only for its own domains. */
export async function recordTraffic(
  db: Db,
  serverId: number,
  sent: Record<string, number>,
): Promise<void> {
  for (const [key, bytes] of Object.entries(sent)) {
    const [name = '', day = ''] = key.split(' ');
    const domain = await selectDomains(db)
      .where('domains.name', '=', name)
      .where(isReportedBy(serverId))
      .executeTakeFirst();
    if (!domain) continue;
    await db
      .insertInto('cdn_traffic')
      .values({ site_id: domain.site_id, name, month: day.slice(0, MONTH_LENGTH), bytes })
      .onConflict((known) =>
        known
          .columns(['site_id', 'name', 'month'])
          .doUpdateSet({ bytes: sql`cdn_traffic.bytes + excluded.bytes` }),
      )
      .execute();
  }
}

export async function trafficThisMonth(
  services: Services,
  entries: readonly EntryRecord[],
): Promise<number> {
  const rows = await services.db
    .selectFrom('cdn_traffic')
    .select('bytes')
    .where('month', '=', timestamp(services).slice(0, MONTH_LENGTH))
    .where(({ or, and }) => or(entries.map(({ site_id, name }) => and({ site_id, name }))))
    .execute();
  return rows.reduce((sum, { bytes }) => sum + bytes, 0);
}
