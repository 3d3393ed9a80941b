import { randomBytes, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { MINUTE } from '../../core/rules/dates.ts';
import { PAUSE_LEASE } from '../../host/relocation.ts';
import { repeat } from '../../system/waiting.ts';
import { getBolt } from '../bolts/queries.ts';
import { recheckAfterMove } from '../cdn/advance.ts';
import { updateState } from '../desired/records.ts';
import { cancelJobs } from '../jobs/enqueue.ts';
import { scanJob } from '../malware/scan-job.ts';
import { agentFor } from '../servers/agent-client.ts';
import { serverForMove } from '../servers/placement.ts';
import { timestamp } from '../services.ts';
import { checkMove } from './checks.ts';
import { copyChanges, digestsOf, sentText } from './copy.ts';
import { tellOwner } from './letter.ts';
import { CONTENTS_CHANGED, contentsOf, type Move, specsOf, transferOf } from './order.ts';
import { boltOnSource } from './queries.ts';
import { Transfer } from './transfer.ts';

/** Past this, the Bolt is better off where it was. */
const LONGEST_PAUSE = 10 * MINUTE;

/**
 * Lets the old server write again, but only once the records say that this try, or without a key
 * any, has not switched and never will.
 */
export async function callOff(job: Move, key?: string): Promise<void> {
  const { boltId, fromId } = job.input;
  const fenced = await boltOnSource(job.db, job)
    .$if(key !== undefined, (bolt) => bolt.where('move_key', '=', key ?? ''))
    .set({ move_key: null })
    .executeTakeFirst();
  if (fenced) await agentFor(job, { id: fromId }).call('resumeBolt', { boltId, key });
}

/** The one moment at which the Bolt changes servers. */
async function commitSwitch(job: Move, key: string): Promise<void> {
  const { db, input, secrets } = job;
  const { boltId, fromId, toId } = input;
  if (!isDeepStrictEqual(await contentsOf(db, boltId), input.contents))
    throw new Error(CONTENTS_CHANGED);
  const bolt = await getBolt(db, boltId);
  await serverForMove(db, bolt, toId);
  const forward_key = bolt.forward_key ?? secrets.seal(randomBytes(32).toString('hex'));
  const switched = await boltOnSource(db, job)
    .where('move_key', '=', key)
    .set({ server_id: toId, forward_key })
    .executeTakeFirst();
  if (!switched) throw new Error('The move was called off.');
  for (const ref of specsOf(job))
    await updateState(db, ref, { server_id: toId, refusal: null }, true);
  // Those that have ended too, so that a retry finds the Bolt.
  await db
    .updateTable('jobs')
    .set({ server_id: toId })
    .where('server_id', '=', fromId)
    .where(({ eb, or }) => or([eb('bolt_id', '=', boltId), eb('id', '=', job.id)]))
    .execute();
  await db
    .insertInto('departures')
    .values({ bolt_id: boltId, server_id: fromId, is_drained: 0, created_at: timestamp(job) })
    .execute();
  await recheckAfterMove(job, boltId);
  await tellOwner(job, boltId);
}

/** A scan holds no lock, and would go on reading the old machine. */
async function cancelScans(job: Move): Promise<void> {
  const scans = await job.db
    .selectFrom('jobs')
    .select('id')
    .where(({ and }) =>
      and({ bolt_id: job.input.boltId, kind: scanJob.kind, status: 'in_progress' }),
    )
    .execute();
  for (const { id } of scans) await cancelJobs(job, 'id', id);
}

async function pauseAndSync(job: Move, transfer: Transfer, key: string): Promise<void> {
  const { source, signal } = transfer;
  const pause = { boltId: job.input.boltId, key };
  // Nothing changes them but us, so they are read before anyone waits.
  const digests = await digestsOf(job, transfer);
  await cancelScans(job);
  const renew = async (): Promise<void> => void (await source.call('keepPaused', pause));
  // A pause that has lapsed shows when it is sealed.
  const renewal = repeat(PAUSE_LEASE / 6, renew, () => undefined);
  const tooLong = new Error(`The last sync took longer than ${LONGEST_PAUSE / MINUTE} minutes.`);
  const timer = setTimeout(() => transfer.abort(tooLong), LONGEST_PAUSE);
  try {
    await source.call('quietBolt', pause, signal);
    await job.save({ pausedAt: job.clock.now() }, job.db);
    await source.call('closeBolt', pause, signal);
    await copyChanges(job, transfer, digests, true);
    await source.call('sealBolt', pause, signal);
  } finally {
    clearTimeout(timer);
    void renewal.stop();
  }
}

/** One step, since a pause that was interrupted may have ended, and its sync is then worthless. */
export async function switchServers(job: Move): Promise<void> {
  const { db, input } = job;
  const [transfer, key] = [transferOf(job), randomUUID()];
  await boltOnSource(db, job).set({ move_key: key }).execute();
  try {
    await checkMove(job, await getBolt(db, input.boltId), input);
    await transfer.watching(() => pauseAndSync(job, transfer, key));
    job.signal.throwIfAborted();
    await db.transaction().execute((trx) => commitSwitch({ ...job, db: trx }, key));
  } catch (error) {
    // If this fails too, the pause lapses, or the job's next run ends it.
    await callOff(job, key).catch(() => undefined);
    throw error;
  }
  await job.note(sentText(transfer));
}
