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
import { AGENT_SILENT } from '../servers/local.ts';
import type { ServerRecord } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { keeperOf } from './places.ts';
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
async function removeFrom(
  services: Services,
  keeper: ServerRecord,
  boltId: number,
  ids: readonly number[],
  strayBefore: string,
  signal: AbortSignal,
): Promise<void> {
  const { db } = services;
  // Other servers' too, since two that seem apart may write to one mounted folder.
  const all = await db
    .selectFrom('backups')
    .select(['id', 'snapshot'])
    .where('bolt_id', '=', boltId)
    .execute();
  const snapshots = (going: boolean): string[] =>
    all.flatMap(({ id, snapshot }) => (snapshot && ids.includes(id) === going ? snapshot : []));
  if (snapshots(true).length > 0) {
    if (keeper.status !== 'online') throw new AgentAwayError(keeper.remedy ?? '');
    const input = {
      repository: await repositoryOf(services, boltId),
      forget: snapshots(true),
      keep: snapshots(false),
      strayBefore,
    };
    await agentFor(services, keeper).call('expireBackups', input, signal);
  }
  await db
    .deleteFrom('backups')
    .where('id', 'in', [0, ...ids])
    .execute();
}

/** A Bolt that has moved has backups in more than one place. Gives the servers that were away, and still have theirs. */
async function remove(
  services: Services,
  bolt: BoltRecord,
  backups: readonly { id: number; server_id: number }[],
  strayBefore: string,
  signal: AbortSignal,
): Promise<ServerRecord[]> {
  const shares = new Map<number, { keeper: ServerRecord; ids: number[] }>();
  for (const { id, server_id } of backups) {
    const keeper = await keeperOf(services.db, server_id, bolt.server_id);
    shares.set(keeper.id, { keeper, ids: [...(shares.get(keeper.id)?.ids ?? []), id] });
  }
  const away: ServerRecord[] = [];
  for (const { keeper, ids } of shares.values())
    await removeFrom(services, keeper, bolt.id, ids, strayBefore, signal).catch(
      (error: unknown) => {
        if (signal.aborted || !(error instanceof AgentAwayError)) throw error;
        away.push(keeper);
      },
    );
  return away;
}

async function expireOf(services: Services, boltId: number, signal: AbortSignal): Promise<void> {
  const bolt = await getBolt(services.db, boltId);
  const due = await expired(services).where('backups.bolt_id', '=', boltId).execute();
  const inUse = await beingRestored(services);
  const strayBefore = timestamp(services, -planOf(bolt).backupDays * DAY);
  await remove(
    services,
    bolt,
    due.filter(({ id }) => !inUse.includes(id)),
    strayBefore,
    signal,
  ).catch((error: unknown) => {
    if (!signal.aborted)
      services.log.error(`Old backups of Bolt ${boltId} were not removed`, error);
  });
  if (signal.aborted) return;
  // Those that are left must not hold up the other Bolts.
  await services.db
    .updateTable('backups')
    .set({ expires_at: timestamp(services, HOUR) })
    .where('id', 'in', [0, ...due.map(({ id }) => id)])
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
    .select(['id', 'server_id'])
    .where('bolt_id', '=', bolt.id)
    .execute();
  const away = await remove(job, bolt, all, timestamp(job, DAY), job.signal);
  if (away.some(({ id }) => id === job.server.id)) throw new AgentAwayError(AGENT_SILENT);
  if (away.length > 0)
    throw new Error(
      `Some of its backups are on a server that does not answer: ${away.map(({ hostname }) => hostname).join(', ')}. Retry the job once that is back, or has been deleted.`,
    );
}
