import {
  METRIC_MEMBERS,
  statisticsApi,
  type Figures,
  type Metric,
  type SiteFigures,
  type Statistics,
  type Usage,
} from '../../core/api/statistics.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { periodsOf, type Range } from '../../core/rules/figures.ts';
import { siteLimitsOf } from '../../core/rules/site-limits.ts';
import { FULL, hasReached, NEARLY_FULL } from '../../core/rules/thresholds.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import { permissionsAt, visibleTo } from '../access/scope.ts';
import { allowancesOf, usageMonth } from '../bolts/allowances.ts';
import { boltPlace, getBolt } from '../bolts/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { connectionsOf, limitsOfSite } from '../limits/resources.ts';
import { memoryAllowed } from '../php/settings.ts';
import { selectSites, SITE_PLACE, type SiteRecord } from '../sites/queries.ts';
import { figuresOf, megabytes, rowsSince, seriesOf, sumOf, type FigureRow } from './figures.ts';
import { storageOf } from './storage.ts';

type Scope = { readonly boltId: number; readonly siteIds: readonly number[] | null };

function visibleSites({ db, caller }: Call<'caller'>, boltId: number): Promise<SiteRecord[]> {
  return selectSites(db)
    .where('sites.bolt_id', '=', boltId)
    .where(visibleTo(caller, 'site.read', SITE_PLACE))
    .orderBy('sites.id')
    .execute();
}

/** One who is limited to some sites gets the figures of those. */
async function boltScope(call: Call<'bolt'>): Promise<Scope> {
  const boltId = call.target.id;
  const seesAll =
    permissionsAt(call.caller, { ...boltPlace(call.target), siteId: null }).length > 0;
  return {
    boltId,
    siteIds: seesAll ? null : (await visibleSites(call, boltId)).map(({ id }) => id),
  };
}

async function statisticsOf(
  { db, clock }: Call,
  { boltId, siteIds }: Scope,
  range: Range,
): Promise<Statistics> {
  const rows = (periods: string[]): Promise<FigureRow[]> =>
    rowsSince(db, boltId, siteIds, periods[0] ?? '');
  const periods = periodsOf(range, clock.now());
  return {
    range,
    ...seriesOf(await rows(periods), periods),
    uptime: figuresOf(await rows(periodsOf('30d', clock.now()))).uptime,
  };
}

async function bySite(call: Call<'bolt'>, range: Range): Promise<SiteFigures[]> {
  const periods = periodsOf(range, call.clock.now());
  const rows = await rowsSince(call.db, call.target.id, null, periods[0] ?? '');
  return (await visibleSites(call, call.target.id)).map(({ id, title }) => ({
    id,
    title,
    ...figuresOf(rows.filter((row) => row.site_id === id)),
  }));
}

function only(metric: Metric, figures: Figures): Record<string, number | null> {
  return Object.fromEntries(METRIC_MEMBERS[metric].map((name) => [name, figures[name]]));
}

/** `used` is the site's or Bolt's own, and what is left is always the Bolt's. */
function allowance(used: number, usedByBolt: number, available: number): Usage['storage'] {
  const isLimited = available !== UNLIMITED;
  return {
    used,
    left: isLimited ? Math.max(0, Math.round(100 * (available - usedByBolt)) / 100) : UNLIMITED,
    available,
    percent_used: isLimited ? Math.round((1000 * used) / Math.max(available, 1)) / 10 : 0,
    threshold_warning: hasReached(NEARLY_FULL, usedByBolt, available),
    limit_reached: hasReached(FULL, usedByBolt, available),
  };
}

async function usageOf(call: Call, { boltId, siteIds }: Scope): Promise<Usage> {
  const { db } = call;
  const bolt = await getBolt(db, boltId);
  const plan = planOf(bolt);
  const { start, end } = usageMonth(call, bolt);
  const allowed = await allowancesOf(db, bolt);
  const isOwn = (siteId: number): boolean => siteIds?.includes(siteId) ?? true;
  const rows = await rowsSince(db, boltId, null, formatDate(start));
  const sizes = [...(await storageOf(db, boltId))];
  const total = (parts: typeof sizes): number =>
    megabytes(parts.reduce((sum, [, size]) => sum + size, 0));
  const ofBolt = await selectSites(db).where('sites.bolt_id', '=', boltId).execute();
  const sites = ofBolt.filter(({ id }) => isOwn(id));
  const site = siteIds?.length === 1 && sites[0];
  return {
    id: siteIds?.length === 1 ? (siteIds[0] ?? boltId) : boltId,
    billing_period: { from: start.toISOString(), to: end.toISOString() },
    storage: allowance(total(sizes.filter(([id]) => isOwn(id))), total(sizes), allowed.storage),
    dynamic_requests: allowance(
      sumOf(
        rows.filter((row) => isOwn(row.site_id)),
        'dynamic',
      ),
      sumOf(rows, 'dynamic'),
      allowed.requests,
    ),
    memory_limit: {
      used: Math.max(0, ...sites.map((site) => site.php_memory_limit)),
      available: Math.max(plan.phpMemoryLimit, ...sites.map(memoryAllowed)),
    },
    site_limits: {
      ...(site ? limitsOfSite(bolt, site) : siteLimitsOf(plan)),
      database_connections: await connectionsOf(db, bolt),
    },
  };
}

export const statisticsHandlers: Handlers<typeof statisticsApi> = {
  ofSite: ({ siteId, range }, call) =>
    statisticsOf(call, { boltId: call.target.bolt_id, siteIds: [siteId] }, range),
  ofBolt: async ({ range }, call) => ({
    ...(await statisticsOf(call, await boltScope(call), range)),
    sites: await bySite(call, range),
  }),

  async metric({ metric, range }, call) {
    const { totals, points } = await statisticsOf(call, await boltScope(call), range);
    return {
      range,
      totals: only(metric, totals),
      points: points.map((point) => ({ time: point.time, ...only(metric, point) })),
    };
  },

  metricBySite: async ({ metric, range }, call) =>
    (await bySite(call, range)).map((site) => ({
      id: site.id,
      title: site.title,
      ...only(metric, site),
    })),
  siteUsage: ({ siteId }, call) =>
    usageOf(call, { boltId: call.target.bolt_id, siteIds: [siteId] }),
  boltUsage: async ({ boltId }, call) => ({
    ...(await usageOf(call, await boltScope(call))),
    id: boltId,
  }),
};
