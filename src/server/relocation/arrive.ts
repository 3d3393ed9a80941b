import { PAUSED_FOR } from '../../core/api/relocation.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { makeLive, pendingReason } from '../desired/changes.ts';
import { findState, markStale, type Ref, track } from '../desired/records.ts';
import { forwardDomainsOf } from '../forwards/queries.ts';
import { targetOf } from '../forwards/spec.ts';
import { getServer } from '../servers/queries.ts';
import { timestamp } from '../services.ts';
import { type Move, specsOf } from './order.ts';

/** Gives the specs of all servers that the Bolt has ever left. */
async function aimForwards(job: Move, target: string): Promise<Ref[]> {
  const { db, input } = job;
  const { boltId, fromId, toId, departureId = 0 } = input;
  const own = { kind: 'forward', id: departureId } as const;
  if (!(await findState(db, own))) await track(db, own, fromId);
  for (const siteId of await siteIdsOf(db, boltId))
    await forwardDomainsOf(job, departureId, siteId);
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
  const target = await targetOf(job, await getServer(db, input.toId));
  const specs = await db.transaction().execute((trx) => aimForwards({ ...job, db: trx }, target));
  const send = async (ref: Ref): Promise<void> => {
    const pending = await makeLive(job, ref).catch(pendingReason);
    if (ref.id !== input.departureId) return;
    const seconds = (job.clock.now() - (input.pausedAt ?? 0)) / SECOND;
    await job.note(
      pending
        ? `The old server will forward once it is back. ${pending}`
        : `${PAUSED_FOR}${seconds.toFixed(1)} seconds.`,
    );
  };
  await Promise.all(specs.map(send));
}
