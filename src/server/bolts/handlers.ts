import type { boltsApi } from '../../core/api/bolts.ts';
import { beingDeleted, conflict } from '../../core/api/errors.ts';
import { firstSiteTitle, internalStem } from '../../core/rules/names.ts';
import { nameKey } from '../../core/rules/text.ts';
import { visibleTo } from '../access/scope.ts';
import { withLease } from '../db/leases.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import { unlessTaken } from '../db/unique.ts';
import type { Handlers } from '../http/handler.ts';
import { cancelJobs, enqueueOnce, startedJob } from '../jobs/enqueue.ts';
import { timestamp, type Services } from '../services.ts';
import { internalDomain } from '../sites/queries.ts';
import { checkNewBolt, createBolt, NAME_TAKEN } from './create.ts';
import { deleteBoltJob, siteIdsOf } from './delete-job.ts';
import { presentBolts, showBolt } from './present.ts';
import { BOLT_PLACE, boltPlace, contentsLease, selectBolts, type BoltRecord } from './queries.ts';

type BoltHandlers = Handlers<typeof boltsApi>;

const update: BoltHandlers['update'] = async ({ boltId, name }, call) => {
  if (call.target.deleted_at !== null) throw conflict(beingDeleted('Bolt'));
  const renaming = call.db.updateTable('bolts').set({ name, name_key: nameKey(name) });
  await unlessTaken(renaming.where('id', '=', boltId).execute(), NAME_TAKEN);
  return showBolt(call, boltId);
};

async function beginDeletion(services: Services, bolt: BoltRecord): Promise<number> {
  const { db } = services;
  const deleted_at = bolt.deleted_at ?? timestamp(services);
  await db.updateTable('bolts').set({ deleted_at }).where('id', '=', bolt.id).execute();
  await db.updateTable('sites').set({ deleted_at }).where('bolt_id', '=', bolt.id).execute();
  await cancelJobs(services, 'bolt_id', bolt.id);
  return enqueueOnce(services, deleteBoltJob, {
    title: `Delete Bolt ${bolt.name}`,
    input: { boltId: bolt.id },
    place: boltPlace(bolt),
    serverId: bolt.server_id,
    locks: await siteIdsOf(db, bolt.id),
  });
}

export const boltHandlers: BoltHandlers = {
  list(input, call) {
    const { q, name, customerId } = input;
    let query = selectBolts(call.db)
      .where(visibleTo(call.caller, 'bolt.read', BOLT_PLACE))
      .where(contains(q, 'bolts.name_key', 'bolts.internal_name'));
    if (customerId) query = query.where('customer_id', '=', customerId);
    if (name !== undefined) {
      query = query
        .where('deleted_at', 'is', null)
        .where(({ eb, or }) => or([eb('name_key', '=', name), eb('internal_name', '=', name)]));
    }
    const ordered = sorted(query, input, { title: 'bolts.name_key', id: 'bolts.id' });
    return pageOf(ordered, input, (rows) => presentBolts(call, rows));
  },

  show: ({ boltId }, call) => showBolt(call, boltId),

  async validate(input, call) {
    await checkNewBolt(call, input);
    const siteTitle = firstSiteTitle(input.name);
    return { siteTitle, address: internalDomain(call.settings, `${internalStem(siteTitle)}-N`) };
  },

  create: async (input, call) => showBolt(call, await createBolt(call, input)),
  update,
  replace: update,

  async delete({ boltId }, call) {
    const jobId = await withLease(call, contentsLease(boltId), () =>
      call.db.transaction().execute((db) => beginDeletion({ ...call, db }, call.target)),
    );
    return startedJob(call, jobId);
  },
};
