import { sql } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { DAY_LENGTH, HOUR_LENGTH, MONTH_LENGTH, type Counts } from '../../core/rules/figures.ts';
import type { FiguresEvent, Measured } from '../../host/events.ts';
import { recordTraffic } from '../cdn/traffic.ts';
import type { Db } from '../db/schema.ts';
import { serially } from '../db/serially.ts';
import { isReportedBy } from '../forwards/queries.ts';
import { warnOfUsage } from '../limits/warnings.ts';
import { isNewBatch } from '../servers/batches.ts';
import { timestamp, type Services } from '../services.ts';
import { storageOf } from './storage.ts';

const HOURS_KEPT = 2 * DAY;
const DAYS_KEPT = 400 * DAY;

interface Owner {
  readonly bolt_id: number;
  readonly site_id: number;
}

const KEY = ['bolt_id', 'span', 'period', 'site_id'] as const;

function periodsAt(hour: string): { span: 'hour' | 'day'; period: string }[] {
  return [
    { span: 'hour', period: hour },
    { span: 'day', period: hour.slice(0, DAY_LENGTH) },
  ];
}

async function addCounts(db: Db, owner: Owner, hour: string, counts: Counts): Promise<void> {
  const sums = Object.fromEntries(
    Object.keys(counts).map((name) => [
      name,
      sql`${sql.ref(`site_figures.${name}`)} + ${sql.ref(`excluded.${name}`)}`,
    ]),
  );
  await db
    .insertInto('site_figures')
    .values(periodsAt(hour).map((period) => ({ ...owner, ...counts, ...period })))
    .onConflict((known) => known.columns(KEY).doUpdateSet(sums))
    .execute();
  if (!counts.dynamic) return;
  await db
    .insertInto('bolt_months')
    .values({ bolt_id: owner.bolt_id, month: hour.slice(0, MONTH_LENGTH), dynamic: counts.dynamic })
    .onConflict((known) =>
      known
        .columns(['bolt_id', 'month'])
        .doUpdateSet({ dynamic: sql`bolt_months.dynamic + excluded.dynamic` }),
    )
    .execute();
}

/** Sites are measured one at a time, but a period's rows are summed, so all of the Bolt's are written. */
async function storeStorage(db: Db, bolt_id: number, hour: string): Promise<void> {
  const sizes = await storageOf(db, bolt_id);
  const unmeasured = db.selectFrom('sites').select('id').where('files_size', 'is', null);
  for (const { id } of await unmeasured.where('bolt_id', '=', bolt_id).execute()) sizes.delete(id);
  for (const period of periodsAt(hour)) {
    // A site may have been deleted since the period began.
    await db
      .updateTable('site_figures')
      .set({ storage: null })
      .where(({ and }) => and({ bolt_id, ...period }))
      .execute();
    await db
      .insertInto('site_figures')
      .values([...sizes].map(([site_id, storage]) => ({ bolt_id, site_id, storage, ...period })))
      .onConflict((known) => known.columns(KEY).doUpdateSet({ storage: sql`excluded.storage` }))
      .execute();
  }
}

/** By site. */
async function boltsOn(db: Db, serverId: number): Promise<Map<number, number>> {
  const sites = await db
    .selectFrom('sites')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .select(['sites.id', 'bolt_id'])
    .where(isReportedBy(serverId))
    .execute();
  return new Map(sites.map(({ id, bolt_id }) => [id, bolt_id]));
}

/** Gives the Bolts that have had a site measured, or whose databases have changed in size. */
async function storeSizes(
  services: Services,
  serverId: number,
  { files, databases }: Measured,
  boltOf: Map<number, number>,
): Promise<Set<number>> {
  const { db } = services;
  const there = db.selectFrom('bolts').select('id').where('server_id', '=', serverId);
  const resized: number[] = [];
  for (const [name, size] of Object.entries(databases)) {
    const changed = await db
      .updateTable('databases')
      .set({ size })
      .where('db_name', '=', name)
      .where('bolt_id', 'in', there)
      .where('size', 'is distinct from', size)
      .returning('bolt_id')
      .executeTakeFirst();
    if (changed) resized.push(changed.bolt_id);
  }
  const measured = Object.keys(files)
    .map(Number)
    .filter((id) => boltOf.has(id));
  for (const id of measured)
    await db.updateTable('sites').set({ files_size: files[id] }).where('id', '=', id).execute();
  const hour = timestamp(services).slice(0, HOUR_LENGTH);
  const bolts = new Set(measured.flatMap((id) => boltOf.get(id) ?? []));
  for (const boltId of bolts) await storeStorage(db, boltId, hour);
  return new Set([...bolts, ...resized]);
}

/** For sizes that were asked for. They come in the machine's next batch too, which warns of them. */
export function recordSizes(services: Services, serverId: number, sizes: Measured): Promise<void> {
  return serially(services.db, `figures of server ${serverId}`, async (db) => {
    await storeSizes({ ...services, db }, serverId, sizes, await boltsOn(db, serverId));
  });
}

/** A machine speaks only for its own sites, and each of its batches counts once. */
export function recordFigures(
  services: Services,
  serverId: number,
  event: FiguresEvent,
): Promise<void> {
  return serially(services.db, `figures of server ${serverId}`, async (db) => {
    if (!(await isNewBatch({ ...services, db }, event.key))) return;
    const boltOf = await boltsOn(db, serverId);
    const requests = new Set<number>();
    for (const [key, counts] of Object.entries(event.counts)) {
      const [site, hour = ''] = key.split(' ');
      const bolt_id = boltOf.get(Number(site));
      if (bolt_id) await addCounts(db, { bolt_id, site_id: Number(site) }, hour, counts);
      if (bolt_id && counts.dynamic) requests.add(bolt_id);
    }
    await recordTraffic(db, serverId, event.cdnBytes);
    const storage = await storeSizes({ ...services, db }, serverId, event, boltOf);
    await warnOfUsage({ ...services, db }, { storage, requests });
  });
}

export async function forgetOldFigures(services: Services): Promise<void> {
  for (const [span, kept] of [
    ['hour', HOURS_KEPT],
    ['day', DAYS_KEPT],
  ] as const) {
    await services.db
      .deleteFrom('site_figures')
      .where('span', '=', span)
      .where('period', '<', timestamp(services, -kept))
      .execute();
  }
}
