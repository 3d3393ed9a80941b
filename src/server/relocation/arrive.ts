import { PAUSED_FOR } from '../../core/api/relocation.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { makeLive, pendingReason } from '../desired/changes.ts';
import { findState, markStale, type Ref, track } from '../desired/records.ts';
import { forwardDomainsOf } from '../forwards/queries.ts';
import { edgeOf } from '../forwards/spec.ts';
import { getServer } from '../servers/queries.ts';
import { timestamp } from '../services.ts';
import { type Move, specsOf } from './order.ts';

/**
 * Gives the id of this move's departure. It is taken from the records, since a run that took over
 * may have read the job before the switch was committed. A much later one may find it done with.
 */
async function beginForward(job: Move): Promise<number | undefined> {
  const { db, input } = job;
  const departure = await db
    .selectFrom('departures')
    .select('id')
    .where(({ and }) => and({ bolt_id: input.boltId, server_id: input.fromId }))
    .orderBy('id', 'desc')
    .executeTakeFirst();
  if (!departure) return undefined;
  const own = { kind: 'forward', id: departure.id } as const;
  if (!(await findState(db, own))) await track(db, own, input.fromId);
  for (const siteId of await siteIdsOf(db, input.boltId))
    await forwardDomainsOf(job, own.id, siteId);
  return own.id;
}

/** Gives the specs of all servers that the Bolt has ever left. */
async function aimForwards(job: Move, target: string): Promise<Ref[]> {
  const { db, input } = job;
  const { boltId, toId } = input;
  const departures = await db
    .updateTable('departures')
    .set({ target, due_at: timestamp(job) })
    .where('bolt_id', '=', boltId)
    .returning(['id', 'server_id'])
    .execute();
  for (const { id, server_id } of departures) {
    // What DNS said of the last server says nothing of this one, and a Bolt that is back needs no forward.
    const values = { pointed_at: null, ...(server_id === toId && { ended_at: timestamp(job) }) };
    await db.updateTable('forwards').set(values).where('departure_id', '=', id).execute();
    await markStale(db, { kind: 'forward', id });
  }
  await db.updateTable('bolts').set({ move_key: null }).where('id', '=', boltId).execute();
  return departures.map(({ id }) => ({ kind: 'forward', id }));
}

/** Only in this order: an edge that forwarded to a site that is not open yet would show its visitors an error. */
export async function openAndForward(job: Move): Promise<void> {
  const { db, input } = job;
  const [bolt, ...sites] = specsOf(job);
  if (bolt) await makeLive(job, bolt);
  await Promise.all(sites.map((site) => makeLive(job, site)));
  const target = JSON.stringify(await edgeOf(job, await getServer(db, input.toId)));
  const { ownId, specs } = await db.transaction().execute(async (trx) => ({
    ownId: await beginForward({ ...job, db: trx }),
    specs: await aimForwards({ ...job, db: trx }, target),
  }));
  const send = async (ref: Ref): Promise<void> => {
    const pending = await makeLive(job, ref).catch(pendingReason);
    if (ref.id !== ownId) return;
    const seconds = (job.clock.now() - (input.pausedAt ?? 0)) / SECOND;
    await job.note(
      pending
        ? `The old server will forward once it is back. ${pending}`
        : `${PAUSED_FOR}${seconds.toFixed(1)} seconds.`,
    );
  };
  await Promise.all(specs.map(send));
}
