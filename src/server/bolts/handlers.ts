import type { boltsApi } from '../../core/api/bolts.ts';
import { firstSiteTitle, internalStem } from '../../core/rules/names.ts';
import { nameKey } from '../../core/rules/text.ts';
import { hasStaffPowers } from '../access/caller.ts';
import { visibleTo } from '../access/scope.ts';
import { withLease } from '../db/leases.ts';
import { pageByIds, sorted } from '../db/lists.ts';
import { searched, searchIn } from '../db/search.ts';
import { unlessTaken } from '../db/unique.ts';
import type { Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { LOCAL_SERVER } from '../servers/local.ts';
import { placesFor } from '../servers/placement.ts';
import { subdomainOf } from '../servers/queries.ts';
import { internalDomain } from '../sites/queries.ts';
import { loadState } from '../subscriptions/state.ts';
import { archive, beginErasure, restoreBolt, scheduleDeletion, withCalledBolt } from './archive.ts';
import { checkNewBolt, createBolt, customerFor, NAME_TAKEN, serverFor } from './create.ts';
import { freeBoltsOf, ownershipLease, refuseBeyondFreeLimit } from './free-limit.ts';
import { presentBolts, showBolt } from './present.ts';
import { BOLT_PLACE, selectBolts } from './queries.ts';

type BoltHandlers = Handlers<typeof boltsApi>;

const update: BoltHandlers['update'] = async ({ boltId, name }, call) => {
  const renaming = call.db.updateTable('bolts').set({ name, name_key: nameKey(name) });
  await unlessTaken(renaming.where('id', '=', boltId).execute(), NAME_TAKEN);
  return showBolt(call, boltId);
};

function listing(archived: boolean): BoltHandlers['list'] {
  return async (input, call) => {
    const { q, name, customerId } = input;
    const { db } = call;
    let query = db
      .selectFrom('bolts')
      .select('bolts.id')
      .where(visibleTo(call.caller, 'bolt.read', BOLT_PLACE))
      .where('deleted_at', archived ? 'is not' : 'is', null);
    if (input.serverId) query = query.where('server_id', '=', input.serverId);
    if (customerId) query = query.where('customer_id', '=', customerId);
    if (name !== undefined)
      query = query.where(({ eb, or }) =>
        or([eb('name_key', '=', name), eb('internal_name', '=', name)]),
      );
    const ordered = sorted(query, input, { title: 'bolts.name_key', id: 'bolts.id' });
    const search = searchIn('bolts', q, 'name_key', 'internal_name');
    return pageByIds(await searched(db, ordered, input, search), input, async (ids) =>
      presentBolts(call, await selectBolts(db).where('bolts.id', 'in', ids).execute()),
    );
  };
}

export const boltHandlers: BoltHandlers = {
  list: listing(false),
  archive: listing(true),
  show: ({ boltId }, call) => showBolt(call, boltId),

  async validate(input, call) {
    const order = await checkNewBolt(call, input);
    // The wizard checks the name before it has asked where the Bolt should be.
    const server =
      (input.location ?? input.serverId)
        ? await serverFor(call, input, order)
        : (await placesFor(call, call.caller.staffPowers)).find((place) => place.server)?.server;
    const siteTitle = firstSiteTitle(input.name);
    const site = {
      internal_name: `${internalStem(siteTitle)}-N`,
      subdomain: subdomainOf(server?.id ?? LOCAL_SERVER),
    };
    return { siteTitle, address: internalDomain(call.settings, site) };
  },

  create: async (input, call) => showBolt(call, await createBolt(call, input)),
  update,
  replace: update,

  checkTrials: async ({ customerId }, call) =>
    freeBoltsOf(call, await customerFor(call, customerId)),

  async delete({ boltId, cancelImmediately }, call) {
    await withCalledBolt(call, async (bolt) => {
      if (cancelImmediately) call.meta.pending = await archive(call, bolt);
      else await scheduleDeletion(call, bolt);
    });
    return showBolt(call, boltId);
  },

  async restore({ boltId }, call) {
    const { caller, target } = call;
    call.meta.pending = await withLease(call, ownershipLease(target.customer_id), () =>
      withCalledBolt(call, async (bolt) => {
        if (bolt.deleted_at !== null && !hasStaffPowers(caller)) {
          const { scheduled } = await loadState(call, boltId);
          await refuseBeyondFreeLimit(call, bolt.customer_id, scheduled?.plan?.id ?? bolt.plan);
        }
        return restoreBolt(call, bolt);
      }),
    );
    return showBolt(call, boltId);
  },

  erase: async (_input, call) =>
    startedJob(call, await withCalledBolt(call, (bolt) => beginErasure(call, bolt))),
};
