import { conflict } from '../../core/api/errors.ts';
import { MOVE_JOB } from '../../core/api/jobs.ts';
import { DAY } from '../../core/rules/dates.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { getBolt } from '../bolts/queries.ts';
import { deriveBoltSpec } from '../bolts/spec.ts';
import type { Db } from '../db/schema.ts';
import { makeLive } from '../desired/changes.ts';
import { edgeOf } from '../forwards/spec.ts';
import type { JobDefinition } from '../jobs/definition.ts';
import { measureAgain } from '../limits/storage.ts';
import { checkServer } from '../servers/monitor.ts';
import type { ServerRecord } from '../servers/queries.ts';
import { deriveSiteSpec } from '../sites/spec.ts';
import { openAndForward } from './arrive.ts';
import { checkMove, checkRoom } from './checks.ts';
import { clearServer } from './clear-job.ts';
import { copyWhileServing } from './copy.ts';
import { movingBolts } from './queries.ts';
import {
  CONTENTS_CHANGED,
  contentsOf,
  hasSwitched,
  type Move,
  type MoveOrder,
  specsOf,
  transferOf,
} from './order.ts';
import { callOff, switchServers } from './switch.ts';

/** Makes this job the Bolt's move, unless another is. */
export async function claimBolt(
  db: Db,
  boltId: number,
  jobId: number,
  toId: number,
): Promise<void> {
  const { move_job_id, move_key } = await getBolt(db, boltId);
  const isMoving = await movingBolts(db).where('bolts.id', '=', boltId).executeTakeFirst();
  const taken = conflict(`The Bolt is being moved already, by job ${move_job_id}.`);
  if (move_job_id !== jobId && isMoving) throw taken;
  if (move_job_id !== jobId && move_key !== null)
    throw conflict(`The Bolt's last move is not complete. Retry job ${move_job_id}.`);
  const claimed = await db
    .updateTable('bolts')
    .set({ move_job_id: jobId, moving_to: toId })
    .where('id', '=', boltId)
    .where('move_job_id', 'is not distinct from', move_job_id)
    .returning('id')
    .executeTakeFirst();
  if (!claimed) throw taken;
}

/** Found out after the switch, it would shut out every visitor until DNS has followed. */
async function checkReach(job: Move, to: ServerRecord): Promise<void> {
  const edge = await edgeOf(job, to);
  const { problem } = await job.agent.call('tryEdge', edge, job.signal);
  if (problem === null) return;
  throw new Error(
    `${job.server.hostname} cannot forward visitors to port ${edge.port} of ${edge.address}. ${problem}`,
  );
}

/** Again, since the job may have waited for others, or be a retry. */
async function check(job: Move): Promise<void> {
  const { db, input } = job;
  await job.save({ contents: undefined }, db);
  const bolt = await getBolt(db, input.boltId);
  if (bolt.server_id !== input.fromId)
    throw new Error('The Bolt has moved since this was ordered.');
  await claimBolt(db, bolt.id, job.id, input.toId);
  const { server: to } = await checkServer(job, input.toId);
  for (const difference of await checkMove(job, bolt, input)) await job.note(difference);
  await measureAgain(job, bolt);
  await checkRoom(
    db,
    bolt.id,
    to,
    (await transferOf(job).callTarget('surveyMachine', {})).freeBytes,
  );
  await checkReach(job, to);
}

async function prepare(job: Move): Promise<void> {
  const { db, input } = job;
  const transfer = transferOf(job);
  const contents = await contentsOf(db, input.boltId);
  if (contents.siteIds.some((id) => !input.siteIds.includes(id))) throw new Error(CONTENTS_CHANGED);
  const { now } = await transfer.source.call('surveyMachine', {}, job.signal);
  await job.save({ contents, since: now }, db);
  for (const ref of specsOf(job)) await makeLive(job, ref);
  const sites: SiteSpec[] = [];
  for (const id of contents.siteIds) sites.push(await deriveSiteSpec(job, id, 1));
  const bolt = await deriveBoltSpec(job, input.boltId, 1);
  await transfer.watching(async () => {
    await transfer.callTarget('expectBolt', { bolt, sites });
    // Only jobs change a quarantine, and they wait for this one.
    for (const { id } of sites) await transfer.keptFiles(id, 'quarantine');
  });
}

function beforeSwitch(run: (job: Move) => Promise<void>): (job: Move) => Promise<void> {
  return async (job) => ((await hasSwitched(job)) ? undefined : run(job));
}

export const moveJob: JobDefinition<MoveOrder> = {
  kind: MOVE_JOB,
  timeout: DAY,
  steps: [
    { label: 'Check the new server', run: beforeSwitch(check) },
    { label: 'Prepare the new server', run: beforeSwitch(prepare) },
    { label: 'Copy the files and databases', run: beforeSwitch(copyWhileServing) },
    { label: 'Copy what has changed meanwhile', run: beforeSwitch(copyWhileServing) },
    { label: 'Pause writes, copy the rest and switch', run: beforeSwitch(switchServers) },
    { label: 'Open the sites and forward their visitors', run: openAndForward },
    { label: 'Clear the old server', run: (job) => clearServer(job, job.input.fromId) },
  ],
  async cleanUp(job) {
    await callOff(job);
    if (await hasSwitched(job)) {
      await openAndForward(job);
      await clearServer(job, job.input.fromId);
      return 'too late';
    }
    if (job.input.contents) await clearServer(job, job.input.toId);
  },
};
