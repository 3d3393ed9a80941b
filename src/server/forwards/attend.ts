import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { findBolt } from '../bolts/queries.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { pendingReason } from '../desired/changes.ts';
import { findState, markStale, type Ref, untrack } from '../desired/records.ts';
import { pointsHere } from '../domains/dns.ts';
import { agentFor } from '../servers/agent-client.ts';
import { getServer, type ServerRecord } from '../servers/queries.ts';
import { type Services, timestamp } from '../services.ts';
import { selectForwards } from './queries.ts';
import { edgeOf } from './spec.ts';

const AT_ONCE = 20;
const LONGEST_PAUSE = 5 * MINUTE;

/** By then the old machine has spooled its last counts. */
const LAST_EVENTS = MINUTE;

type Departure = RowOf<'departures'>;

/** Gives the spec that must be sent again. */
export async function endForward(
  services: Services,
  { id, departure_id }: { id: number; departure_id: number },
): Promise<Ref> {
  const ended_at = timestamp(services);
  await services.db.updateTable('forwards').set({ ended_at }).where('id', '=', id).execute();
  return { kind: 'forward', id: departure_id };
}

/** Resolvers keep the old address for a while. One answer that leads elsewhere starts the wait anew. */
async function followDns(
  services: Services,
  departure: Departure,
  server: ServerRecord,
): Promise<void> {
  const { db, settings } = services;
  const longAgo = timestamp(services, -settings.forwardSeconds * SECOND);
  for (const forward of await selectForwards(db)
    .where('departure_id', '=', departure.id)
    .execute()) {
    const hasFollowed = await pointsHere(services, forward.name, server);
    const pointed_at = hasFollowed ? (forward.pointed_at ?? timestamp(services)) : null;
    if (pointed_at !== forward.pointed_at)
      await db.updateTable('forwards').set({ pointed_at }).where('id', '=', forward.id).execute();
    if (pointed_at === null || pointed_at > longAgo) continue;
    await db
      .transaction()
      .execute(async (trx) => markStale(trx, await endForward({ ...services, db: trx }, forward)));
  }
}

/** A server can get another address, or be set up anew. */
async function followTarget(
  services: Services,
  departure: Departure,
  server: ServerRecord,
): Promise<void> {
  const target = JSON.stringify(await edgeOf(services, server));
  if (target === departure.target) return;
  await services.db.transaction().execute(async (db) => {
    const same = db.updateTable('departures').where('target', '=', departure.target);
    await same.set({ target }).where('id', '=', departure.id).execute();
    await markStale(db, { kind: 'forward', id: departure.id });
  });
}

async function noteIfDrained(services: Services, departure: Departure): Promise<void> {
  const { id, bolt_id, server_id, is_drained, created_at } = departure;
  if (is_drained || created_at > timestamp(services, -LAST_EVENTS)) return;
  const { found } = await agentFor(services, { id: server_id }).call('hasLeftovers', {
    siteIds: await siteIdsOf(services.db, bolt_id),
  });
  if (found) return;
  await services.db.updateTable('departures').set({ is_drained: 1 }).where('id', '=', id).execute();
}

/** With the last one goes the Bolt's key, so that no former server is believed any more. */
async function forget(db: Db, { id, bolt_id }: Departure): Promise<void> {
  await untrack(db, { kind: 'forward', id });
  await db.deleteFrom('departures').where('id', '=', id).execute();
  const others = db.selectFrom('departures').select('id').where('bolt_id', '=', bolt_id);
  if (await others.executeTakeFirst()) return;
  const bolt = db.updateTable('bolts').where('id', '=', bolt_id).where('move_key', 'is', null);
  await bolt.set({ forward_key: null }).execute();
  for (const siteId of await siteIdsOf(db, bolt_id))
    await markStale(db, { kind: 'site', id: siteId });
}

/** For a server that is being deleted. */
export async function forgetDepartures(db: Db, serverId: number): Promise<void> {
  const departures = db.selectFrom('departures').selectAll().where('server_id', '=', serverId);
  for (const departure of await departures.execute()) await forget(db, departure);
}

function forgetIfDone(services: Services, departure: Departure): Promise<void> {
  const { id, is_drained } = departure;
  return services.db.transaction().execute(async (db) => {
    const state = await findState(db, { kind: 'forward', id });
    if (!is_drained || (state && state.applied_revision < state.revision)) return;
    if (await selectForwards(db).where('departure_id', '=', id).executeTakeFirst()) return;
    await forget(db, departure);
  });
}

async function attend(services: Services, departure: Departure): Promise<void> {
  const bolt = await findBolt(services.db, departure.bolt_id);
  // A move that is switching sets the forwards itself.
  if (bolt?.move_key) return;
  if (bolt) {
    const server = await getServer(services.db, bolt.server_id);
    await followDns(services, departure, server);
    if (server.status === 'online')
      await followTarget(services, departure, server).catch(pendingReason);
  }
  await noteIfDrained(services, departure).catch(pendingReason);
  await forgetIfDone(services, departure);
}

export async function attendForwards(services: Services, signal: AbortSignal): Promise<void> {
  const { db, settings } = services;
  const now = timestamp(services);
  const pause = Math.min(LONGEST_PAUSE, (settings.forwardSeconds * SECOND) / 4);
  const due = db.selectFrom('departures').select('id').where('due_at', '<=', now);
  // Of two replicas that have found one, one gets the row.
  const claimed = await db
    .updateTable('departures')
    .set({ due_at: timestamp(services, pause) })
    .where('id', 'in', due.orderBy('due_at').limit(AT_ONCE))
    .where('due_at', '<=', now)
    .returningAll()
    .execute();
  // Side by side, since each may wait for a name server that does not answer.
  if (!signal.aborted) await Promise.all(claimed.map((departure) => attend(services, departure)));
}
