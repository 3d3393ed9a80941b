import { DAY, formatDate } from '../../core/rules/dates.ts';
import { MONTH_LENGTH } from '../../core/rules/figures.ts';
import { FULL, hasReached, NEARLY_FULL } from '../../core/rules/thresholds.ts';
import { formatLimit } from '../../core/rules/units.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { addonsOfBolts } from '../addons/queries.ts';
import { allowancesWith, usageMonth } from '../bolts/allowances.ts';
import { selectBolts, type BoltRecord } from '../bolts/queries.ts';
import type { RowOf } from '../db/schema.ts';
import { mailAlert } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { rowsSince, sumOf } from '../statistics/figures.ts';
import { storageUsed } from '../statistics/storage.ts';

type Warning = RowOf<'usage_warnings'>;

interface Reading extends Pick<Warning, 'kind' | 'period'> {
  readonly used: number;
  readonly allowed: number;
}

/** The Bolts whose figures have just changed. */
export type Changed = Record<Warning['kind'], ReadonlySet<number>>;

const THRESHOLDS = [FULL, NEARLY_FULL];

/** Storage must fall this many points below a threshold before it is warned of again. */
const SLACK = 10;

const AT_ONCE = 500;

export function storageText(megabytes: number): string {
  return `${formatLimit(Math.floor(megabytes))} MB`;
}

const WORDING = {
  storage: {
    name: 'storage',
    amount: storageText,
    outlook:
      'While its storage is full, new sites, databases, imports and deploys are refused. Nothing is deleted. Delete files or databases, or get more storage.',
  },
  requests: {
    name: 'dynamic requests for this month',
    amount: formatLimit,
    outlook: 'Its sites keep serving. Cached pages do not count, and a larger plan allows more.',
  },
};

function mail(
  services: Services,
  bolt: BoltRecord,
  { kind, used, allowed }: Reading,
  percent: number,
): Promise<void> {
  const { name, amount, outlook } = WORDING[kind];
  // Of no one site, so contacts who are limited to some sites are left out.
  const place = { customer_id: bolt.customer_id, bolt_id: bolt.id, site_id: 0 };
  return mailAlert(services, place, {
    subject: `${bolt.name} has used ${percent}% of its ${name}`,
    paragraphs: [`It has used ${amount(used)} of ${amount(allowed)}.`, outlook],
    path: webPaths.statistics(bolt.id),
  });
}

/** The threshold that has been mailed and still stands. Requests stand for their month. */
function standing({ kind, period, used, allowed }: Reading, last?: Warning): number {
  const mailed = last?.period === period ? last.percent : 0;
  if (kind === 'requests') return mailed;
  return THRESHOLDS.find((each) => each <= mailed && hasReached(each - SLACK, used, allowed)) ?? 0;
}

async function judge(
  services: Services,
  bolt: BoltRecord,
  reading: Reading,
  last?: Warning,
): Promise<void> {
  const { kind, period, used, allowed } = reading;
  const reached = THRESHOLDS.find((each) => hasReached(each, used, allowed)) ?? 0;
  const mailed = standing(reading, last);
  if (reached > mailed) await mail(services, bolt, reading, reached);
  const percent = Math.max(reached, mailed);
  if (percent === (last?.period === period ? last.percent : 0)) return;
  await services.db
    .insertInto('usage_warnings')
    .values({ bolt_id: bolt.id, kind, percent, period })
    .onConflict((known) => known.columns(['bolt_id', 'kind']).doUpdateSet({ percent, period }))
    .execute();
}

/** A usage month lies within these calendar months, so no Bolt has made more requests than this. */
async function mostRequests(services: Services, ids: number[]): Promise<Map<number, number>> {
  const rows = await services.db
    .selectFrom('bolt_months')
    .select(({ fn }) => ['bolt_id', fn.sum('dynamic').as('sum')])
    .where('bolt_id', 'in', ids)
    .where('month', '>=', timestamp(services, -32 * DAY).slice(0, MONTH_LENGTH))
    .groupBy('bolt_id')
    .execute();
  return new Map(rows.map(({ bolt_id, sum }) => [bolt_id, Number(sum)]));
}

async function warnSome(services: Services, ids: number[], changed: Changed): Promise<void> {
  const { db } = services;
  const [addonsOf, most] = [await addonsOfBolts(db, ids), await mostRequests(services, ids)];
  const sent = await db
    .selectFrom('usage_warnings')
    .selectAll()
    .where('bolt_id', 'in', ids)
    .execute();
  const bolts = selectBolts(db).where('bolts.id', 'in', ids).where('bolts.deleted_at', 'is', null);
  for (const bolt of await bolts.execute()) {
    const allowances = allowancesWith(bolt, addonsOf(bolt.id));
    const last = (kind: Warning['kind']): Warning | undefined =>
      sent.find((warning) => warning.bolt_id === bolt.id && warning.kind === kind);
    const take = (kind: Warning['kind'], used: number, period = ''): Promise<void> =>
      judge(services, bolt, { kind, period, used, allowed: allowances[kind] }, last(kind));
    if (changed.storage.has(bolt.id)) await take('storage', await storageUsed(db, bolt.id));
    if (!hasReached(NEARLY_FULL, most.get(bolt.id) ?? 0, allowances.requests)) continue;
    const month = formatDate(usageMonth(services, bolt).start);
    if (last('requests')?.period === month && last('requests')?.percent === FULL) continue;
    await take('requests', sumOf(await rowsSince(db, bolt.id, null, month), 'dynamic'), month);
  }
}

/** Call in the transaction that stores the figures, so that each mail is written exactly once. */
export async function warnOfUsage(services: Services, changed: Changed): Promise<void> {
  const ids = [...new Set([...changed.storage, ...changed.requests])];
  for (let start = 0; start < ids.length; start += AT_ONCE)
    await warnSome(services, ids.slice(start, start + AT_ONCE), changed);
}
