import { notFound } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { type Forward, relocationApi } from '../../core/api/relocation.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { getBolt } from '../bolts/queries.ts';
import { contains, pageOf, sorted } from '../db/lists.ts';
import { serially } from '../db/serially.ts';
import { changeAllForGood } from '../desired/changes.ts';
import { endForward } from '../forwards/attend.ts';
import { selectForwards } from '../forwards/queries.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { enqueueJob, startedJob } from '../jobs/enqueue.ts';
import { STAFF_PLACE } from '../jobs/queries.ts';
import { PLACEMENT, serverForMove } from '../servers/placement.ts';
import { getServer, reportOf } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { checkMove, checkRoom } from './checks.ts';
import { claimBolt, moveJob } from './move-job.ts';

async function orderMove(
  call: Call<'staff'>,
  { boltId, serverId: toId, acceptDifferences }: ParsedInputOf<typeof relocationApi.move>,
): Promise<number> {
  const bolt = await getBolt(call.db, boltId);
  await checkMove(call, bolt, { toId, acceptDifferences });
  const to = await getServer(call.db, toId);
  const free = reportOf(to)?.facts.storageFree;
  if (free !== undefined) await checkRoom(call.db, boltId, to, free * MEBIBYTE);
  return serially(call.db, PLACEMENT, async (db) => {
    await serverForMove(db, bolt, toId);
    const siteIds = await siteIdsOf(db, boltId);
    const jobId = await enqueueJob({ ...call, db }, moveJob, {
      title: `Move ${bolt.name} to ${to.hostname}`,
      input: { boltId, fromId: bolt.server_id, toId, acceptDifferences, siteIds },
      // The owner could otherwise cancel or retry it.
      place: STAFF_PLACE,
      serverId: bolt.server_id,
      locks: siteIds,
    });
    await claimBolt(db, boltId, jobId, toId);
    return jobId;
  });
}

function listForwards(
  { serverId, boltId, forwardId, name, ...input }: ParsedInputOf<typeof relocationApi.listForwards>,
  { db, settings }: Services,
): Promise<Page<Forward>> {
  let query = selectForwards(db)
    .innerJoin('bolts', 'bolts.id', 'departures.bolt_id')
    .innerJoin('servers as old', 'old.id', 'departures.server_id')
    .innerJoin('servers as present', 'present.id', 'bolts.server_id')
    .select(['bolts.id as boltId', 'bolts.name as boltName', 'forwards.created_at as createdAt'])
    .select(['old.id as serverId', 'old.hostname as serverName'])
    .select(['present.hostname as targetName', 'present.ip', 'present.ipv6'])
    .where(contains(input.q, 'domains.name', 'bolts.name_key'));
  if (serverId) query = query.where('old.id', '=', serverId);
  if (boltId) query = query.where('bolts.id', '=', boltId);
  if (forwardId) query = query.where('forwards.id', '=', forwardId);
  if (name !== undefined) query = query.where('domains.name', '=', name);
  const endOf = (pointedAt: string): string =>
    new Date(Date.parse(pointedAt) + settings.forwardSeconds * SECOND).toISOString();
  return pageOf(sorted(query, input, { title: 'domains.name', id: 'forwards.id' }), input, (rows) =>
    rows.map((row) => ({
      ...row,
      targetAddress: row.ip ?? row.ipv6,
      endsAt: row.pointed_at && endOf(row.pointed_at),
    })),
  );
}

export const relocationHandlers: Handlers<typeof relocationApi> = {
  move: async (input, call) => startedJob(call, await orderMove(call, input)),
  listForwards,
  async endForward({ forwardId }, call) {
    call.meta.pending = await changeAllForGood(call, async (db) => {
      const forward = await selectForwards(db)
        .where('forwards.id', '=', forwardId)
        .executeTakeFirst();
      if (!forward) throw notFound('Forward');
      return [await endForward({ ...call, db }, forward)];
    });
  },
};
