import { sql } from 'kysely';
import { DAY } from '../../core/rules/dates.ts';
import { DAY_LENGTH, HOUR_LENGTH, MONTH_LENGTH, type Counts } from '../../core/rules/figures.ts';
import type { FiguresEvent } from '../../host/events.ts';
import { recordTraffic } from '../cdn/traffic.ts';
import { databasesOfBolt, recordsOf } from '../databases/queries.ts';
import type { Db } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';

const HOURS_KEPT = 2 * DAY;
const DAYS_KEPT = 400 * DAY;
/** More than a machine sends before it hears that they are stored. */
const BATCHES_KEPT = 10_000;

/** The row of a Bolt's databases that no site uses. */
const NO_SITE = 0;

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

/** In KiB, by site. A database counts for the first site that uses it. */
export async function storageOf(db: Db, boltId: number): Promise<Map<number, number>> {
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'files_size'])
    .where('bolt_id', '=', boltId)
    .execute();
  const sizes = new Map([
    [NO_SITE, 0],
    ...sites.map(({ id, files_size }) => [id, files_size ?? 0] as const),
  ]);
  for (const {
    sites: [first],
    size,
  } of await recordsOf(db, await databasesOfBolt(db, boltId))) {
    sizes.set(first?.id ?? NO_SITE, (sizes.get(first?.id ?? NO_SITE) ?? 0) + (size ?? 0));
  }
  return sizes;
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

async function storeSizes(
  services: Services,
  serverId: number,
  { files, databases }: FiguresEvent,
  boltOf: Map<number, number>,
): Promise<void> {
  const { db } = services;
  const there = db.selectFrom('bolts').select('id').where('server_id', '=', serverId);
  for (const [name, size] of Object.entries(databases))
    await db
      .updateTable('databases')
      .set({ size })
      .where('db_name', '=', name)
      .where('bolt_id', 'in', there)
      .execute();
  const measured = Object.keys(files)
    .map(Number)
    .filter((id) => boltOf.has(id));
  for (const id of measured)
    await db.updateTable('sites').set({ files_size: files[id] }).where('id', '=', id).execute();
  const hour = timestamp(services).slice(0, HOUR_LENGTH);
  for (const boltId of new Set(measured.flatMap((id) => boltOf.get(id) ?? [])))
    await storeStorage(db, boltId, hour);
}

/** A machine speaks only for its own sites, and each of its batches counts once. */
export function recordFigures(
  services: Services,
  serverId: number,
  event: FiguresEvent,
): Promise<void> {
  return services.db.transaction().execute(async (db) => {
    const fresh = await db
      .insertInto('counted_batches')
      .values({ batch_key: event.key, created_at: timestamp(services) })
      .onConflict((known) => known.doNothing())
      .returning('id')
      .executeTakeFirst();
    if (!fresh) return;
    await db
      .deleteFrom('counted_batches')
      .where('id', '<', fresh.id - BATCHES_KEPT)
      .execute();
    const sites = await db
      .selectFrom('sites')
      .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
      .select(['sites.id', 'bolt_id'])
      .where('server_id', '=', serverId)
      .execute();
    const boltOf = new Map(sites.map(({ id, bolt_id }) => [id, bolt_id]));
    for (const [key, counts] of Object.entries(event.counts)) {
      const [site, hour = ''] = key.split(' ');
      const bolt_id = boltOf.get(Number(site));
      if (bolt_id) await addCounts(db, { bolt_id, site_id: Number(site) }, hour, counts);
    }
    await recordTraffic(db, serverId, event.cdnBytes);
    await storeSizes({ ...services, db }, serverId, event, boltOf);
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
