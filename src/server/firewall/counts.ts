import { sql, type RawBuilder } from 'kysely';
import type { FirewallCounts, FirewallHistory } from '../../core/api/firewall.ts';
import { HOUR_LENGTH, periodsOf, periodStart } from '../../core/rules/figures.ts';
import type { FirewallRange } from '../../core/rules/firewall.ts';
import { timestamp, type Services } from '../services.ts';

/** For the site whose id is in this column: the requests that were blocked or logged, from the start of the hour of `since`. */
export function flaggedSince(since: string, siteColumn = 'sites.id'): RawBuilder<number> {
  return sql`(select cast(coalesce(sum(firewall_counts.blocked + firewall_counts.logged), 0) as integer)
    from firewall_counts where firewall_counts.site_id = ${sql.ref(siteColumn)}
    and firewall_counts.hour >= ${since.slice(0, HOUR_LENGTH)})`;
}

function sumOf(rows: readonly FirewallCounts[]): FirewallCounts {
  const sum = (key: keyof FirewallCounts): number =>
    rows.reduce((total, row) => total + row[key], 0);
  return { blocked: sum('blocked'), logged: sum('logged') };
}

export async function historyOf(
  services: Services,
  domain: { readonly site_id: number; readonly id: number },
  range: FirewallRange,
): Promise<FirewallHistory> {
  const periods = periodsOf(range, Date.parse(timestamp(services)));
  const rows = await services.db
    .selectFrom('firewall_counts')
    .selectAll()
    .where(({ and }) => and({ site_id: domain.site_id, domain_id: domain.id }))
    .where('hour', '>=', periods[0] ?? '')
    .execute();
  const points = periods.map((period) => ({
    time: periodStart(period),
    ...sumOf(rows.filter(({ hour }) => hour.startsWith(period))),
  }));
  return { range, totals: sumOf(points), points };
}
