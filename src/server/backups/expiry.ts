import { OVERWRITE_JOBS } from '../../core/api/jobs.ts';
import { DAY, HOUR } from '../../core/rules/dates.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { findBolt, getBolt, type BoltRecord } from '../bolts/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import { tryLease } from '../db/leases.ts';
import type { JobContext } from '../jobs/definition.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import type { Overwrite } from '../overwrite/order.ts';
import { agentFor } from '../servers/agent-client.ts';
import { timestamp, type Services } from '../services.ts';
import { expired } from './queries.ts';
import { repositoryOf } from './repositories.ts';

async function beingRestored({ db }: Services): Promise<(number | undefined)[]> {
  const jobs = await db
    .selectFrom('jobs')
    .select('input')
    .where('status', 'in', UNFINISHED)
    .where('kind', 'in', OVERWRITE_JOBS)
    .execute();
  return jobs.map(({ input }) => (JSON.parse(input) as Overwrite).from?.backupId);
}

/** Records go only once the repository has let go, so nothing stays there unknown. */
async function remove(
  services: Services,
  bolt: BoltRecord,
  ids: readonly number[],
  strayBefore: string,
  signal: AbortSignal,
): Promise<void> {
  const { db } = services;
  const all = await db
    .selectFrom('backups')
    .select(['id', 'snapshot'])
    .where('bolt_id', '=', bolt.id)
    .execute();
  const snapshots = (going: boolean): string[] =>
    all.flatMap(({ id, snapshot }) => (snapshot && ids.includes(id) === going ? snapshot : []));
  if (snapshots(true).length > 0) {
    const input = {
      repository: await repositoryOf(services, bolt.id),
      forget: snapshots(true),
      keep: snapshots(false),
      strayBefore,
    };
    await agentFor(services, { id: bolt.server_id }).call('expireBackups', input, signal);
  }
  await db
    .deleteFrom('backups')
    .where('id', 'in', [0, ...ids])
    .execute();
}

async function expireOf(services: Services, boltId: number, signal: AbortSignal): Promise<void> {
  const bolt = await getBolt(services.db, boltId);
  const due = (await expired(services).where('backups.bolt_id', '=', boltId).execute()).map(
    ({ id }) => id,
  );
  const inUse = await beingRestored(services);
  const strayBefore = timestamp(services, -planOf(bolt).backupDays * DAY);
  await remove(
    services,
    bolt,
    due.filter((id) => !inUse.includes(id)),
    strayBefore,
    signal,
  ).catch((error: unknown) => {
    if (!signal.aborted && !(error instanceof AgentAwayError))
      services.log.error(`Old backups of Bolt ${boltId} were not removed`, error);
  });
  if (signal.aborted) return;
  // Those that are left must not hold up the other Bolts.
  await services.db
    .updateTable('backups')
    .set({ expires_at: timestamp(services, HOUR) })
    .where('id', 'in', [0, ...due])
    .execute();
}

export async function expireBackups(services: Services, signal: AbortSignal): Promise<void> {
  const due = await expired(services)
    .clearSelect()
    .select('backups.bolt_id')
    .distinct()
    .limit(50)
    .execute();
  const lease = due.length > 0 && (await tryLease(services, ['backup expiry']));
  if (!lease) return;
  try {
    for (const { bolt_id } of due) if (!signal.aborted) await expireOf(services, bolt_id, signal);
  } finally {
    await lease.release();
  }
}

export async function eraseBackups(job: JobContext<{ boltId: number }>): Promise<void> {
  const bolt = await findBolt(job.db, job.input.boltId);
  if (!bolt) return;
  const all = await job.db
    .selectFrom('backups')
    .select('id')
    .where('bolt_id', '=', bolt.id)
    .execute();
  await remove(
    job,
    bolt,
    all.map(({ id }) => id),
    timestamp(job, DAY),
    job.signal,
  );
}
