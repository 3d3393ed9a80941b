import { HOUR } from '../../core/rules/dates.ts';
import { folderName } from '../../core/rules/site-paths.ts';
import { messageOf } from '../../core/rules/text.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { siteIdsOf } from '../bolts/delete-job.ts';
import { findBolt, getBolt } from '../bolts/queries.ts';
import type { Db } from '../db/schema.ts';
import { makeLive } from '../desired/changes.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { enqueueOnce } from '../jobs/enqueue.ts';
import { STAFF_PLACE } from '../jobs/queries.ts';
import { agentFor } from '../servers/agent-client.ts';
import { checkServer } from '../servers/monitor.ts';
import { expectedContents, type Move } from './order.ts';
import { Transfer } from './transfer.ts';

/** What a server that the Bolt is not on still has of it. */
export interface Remains {
  readonly boltId: number;
  readonly folder: string;
  readonly databases: string[];
}

/** They are worth a try, and no reason to keep the rest. */
async function handOverLogs(
  job: JobContext<unknown>,
  serverId: number,
  boltId: number,
): Promise<void> {
  const bolt = await findBolt(job.db, boltId);
  if (!bolt) return;
  const transfer = new Transfer(job, { id: serverId }, { id: bolt.server_id });
  await transfer
    .watching(async () => {
      for (const siteId of await siteIdsOf(job.db, boltId))
        await transfer.keptFiles(siteId, 'logs');
    })
    .catch(async (error: unknown) => {
      if (error instanceof AgentAwayError) throw error;
      await job.note(`The logs were not copied. ${messageOf(error)}`);
    });
}

/** The agent refuses to remove a Bolt that serves, but cannot tell a later move's copy from ours. */
async function refuseIfInUse(db: Db, serverId: number, boltId: number): Promise<void> {
  const bolt = await findBolt(db, boltId);
  if (bolt?.server_id === serverId || (bolt?.move_key && bolt.moving_to === serverId))
    throw new Error('A later move has brought the Bolt to this server, so nothing was removed.');
}

async function clear(job: JobContext<unknown>, serverId: number, remains: Remains): Promise<void> {
  await refuseIfInUse(job.db, serverId, remains.boltId);
  const departures = await job.db
    .selectFrom('departures')
    .select('id')
    .where(({ and }) => and({ bolt_id: remains.boltId, server_id: serverId }))
    .execute();
  // First, or its visitors would find no site there in between.
  for (const { id } of departures) await makeLive(job, { kind: 'forward', id });
  if (departures.length > 0) await handOverLogs(job, serverId, remains.boltId);
  await agentFor(job, { id: serverId }).call('clearBolt', remains);
}

export const clearJob: JobDefinition<Remains> = {
  kind: 'clear-moved-bolt',
  timeout: 3 * HOUR,
  steps: [
    { label: 'Remove its files and databases', run: (job) => clear(job, job.server.id, job.input) },
  ],
};

/** Now if the server answers, and otherwise by a job that waits for it and holds up nothing. */
export async function clearServer(job: Move, serverId: number): Promise<void> {
  const bolt = await getBolt(job.db, job.input.boltId);
  const { server } = await checkServer(job, serverId);
  const input = {
    boltId: bolt.id,
    folder: folderName(bolt.internal_name),
    databases: [...expectedContents(job).databases],
  };
  const obstacle = server.remedy ?? (await clear(job, serverId, input).catch(messageOf));
  if (!obstacle) return;
  const title = `Remove what is left of ${bolt.name} from ${server.hostname}`;
  const id = await enqueueOnce(job, clearJob, {
    title,
    input,
    place: STAFF_PLACE,
    serverId,
    locks: [],
  });
  await job.note(`${server.hostname} will be cleared by job ${id}. ${obstacle}`);
}
