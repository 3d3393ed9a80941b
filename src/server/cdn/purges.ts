import { sql } from 'kysely';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { EVERYTHING, MANY_TAGS, type Purge } from '../../host/specs.ts';
import { tryLease } from '../db/leases.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { serially } from '../db/serially.ts';
import { speaksFor } from '../forwards/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite } from '../sites/queries.ts';
import {
  callCloudflare,
  CloudflareError,
  cloudflareOf,
  heldUntil,
  holdCalls,
} from './cloudflare-api.ts';
import { selectEntries } from './queries.ts';

type Kind = RowOf<'cdn_purges'>['kind'];
type Items = Partial<Record<Kind, string[]>>;

const ITEMS_PER_CALL = 100;
const AFTER_FAILURE = 10 * SECOND;

async function namesAtCloudflare(db: Db, siteId: number): Promise<string[]> {
  const entries = await selectEntries(db)
    .where('cdn_entries.site_id', '=', siteId)
    .where('provider', '=', 'cloudflare')
    .where('claimed', '=', 1)
    .execute();
  return entries.map(({ name }) => name);
}

/** Cloudflare's "everything" would be the whole zone, so a site's is its hosts. */
function itemsOf(siteId: number, names: readonly string[], purge: Purge): Items {
  if (purge.all) return { hosts: [...names] };
  const isThere = (place: string): boolean => names.includes(place.replace(/\/.*/, ''));
  const tags = purge.tags.map((tag) => `t:${tag}`);
  return {
    hosts: purge.hosts.filter(isThere),
    tags: (tags.length > 0 ? [...tags, MANY_TAGS] : []).map((key) => `${siteId}:${key}`),
    prefixes: purge.prefixes.filter(isThere),
    files: purge.urls.filter(isThere).flatMap((place) => [`https://${place}`, `http://${place}`]),
  };
}

/** A repeat takes the place of the item that waits, with a new id, since that one may be on its way. */
async function addItems(services: Services, site_id: number, byKind: Items): Promise<void> {
  const created_at = timestamp(services);
  await serially(services.db, 'CDN purges', async (db) => {
    for (const [kind, items] of Object.entries(byKind) as [Kind, string[]][]) {
      for (const item of items) {
        await db
          .deleteFrom('cdn_purges')
          .where(({ and }) => and({ kind, item }))
          .execute();
        await db.insertInto('cdn_purges').values({ site_id, kind, item, created_at }).execute();
      }
    }
  });
}

async function enqueue(services: Services, siteId: number, purge: Purge): Promise<void> {
  const names = await namesAtCloudflare(services.db, siteId);
  if (names.length > 0) await addItems(services, siteId, itemsOf(siteId, names, purge));
}

export async function queuePurge(
  services: Services,
  serverId: number,
  siteId: number,
  purge: Purge,
): Promise<void> {
  const site = await findSite(services.db, siteId);
  if (site && (await speaksFor(services.db, serverId, site)))
    await enqueue(services, siteId, purge);
}

/** One item that Cloudflare cannot take must not leave the others' pages stale. */
async function replaceRefused(
  services: Services,
  kind: Kind,
  batch: readonly RowOf<'cdn_purges'>[],
): Promise<void> {
  if (kind === 'lone host') return;
  if (kind === 'hosts') {
    for (const { site_id, item } of batch)
      await addItems(services, site_id, { 'lone host': [item] });
    return;
  }
  for (const siteId of new Set(batch.map(({ site_id }) => site_id)))
    await enqueue(services, siteId, EVERYTHING);
}

/** One call, for the oldest items of a kind, whichever sites they are of. */
async function forward(services: Services, kind: Kind): Promise<void> {
  const { db } = services;
  const batch = await db
    .selectFrom('cdn_purges')
    .selectAll()
    .where('kind', '=', kind)
    .orderBy('id')
    .limit(kind === 'lone host' ? 1 : ITEMS_PER_CALL)
    .execute();
  const { purgesPerMinute: allowed } = cloudflareOf(services);
  const limit =
    kind === 'files' ? undefined : { name: 'Cloudflare purges', allowed, window: MINUTE };
  try {
    await callCloudflare(
      services,
      'POST',
      'purge_cache',
      { [kind === 'lone host' ? 'hosts' : kind]: batch.map(({ item }) => item) },
      limit,
    );
  } catch (error) {
    if (!(error instanceof CloudflareError)) throw error;
    if (error.status !== 400) {
      const pause = error.notBefore ? error.notBefore - services.clock.now() : AFTER_FAILURE;
      return holdCalls(services, pause, holdOf(kind));
    }
    await replaceRefused(services, kind, batch);
  }
  await db
    .deleteFrom('cdn_purges')
    .where(
      'id',
      'in',
      batch.map(({ id }) => id),
    )
    .execute();
}

function holdOf(kind: Kind): string {
  return `Cloudflare hold of ${kind}`;
}

/** The kind that has waited longest goes first, so that a stream of one cannot starve the others. */
export async function forwardPurges(services: Services): Promise<void> {
  if (!services.settings.cloudflare) return;
  const waiting = services.db
    .selectFrom('cdn_purges')
    .select('kind')
    .groupBy('kind')
    .orderBy(sql`min(id)`);
  const lease = (await waiting.executeTakeFirst()) && (await tryLease(services, ['CDN purges']));
  if (!lease) return;
  try {
    for (const { kind } of await waiting.execute())
      if (!(await heldUntil(services, holdOf(kind)))) await forward(services, kind);
  } finally {
    await lease.release();
  }
}
