import { AgentAwayError, AgentRefusal } from '../../host/operations.ts';
import { learnHoldings } from '../backups/holdings.ts';
import { standDownFirewalls } from '../firewall/stand-down.ts';
import { agentFor } from '../servers/agent-client.ts';
import { forEachServer } from '../servers/each.ts';
import { checkServer } from '../servers/monitor.ts';
import { allServers, type ServerRecord } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { makeLive } from './changes.ts';
import { updateState, type Ref } from './records.ts';

const BATCH = 200;

/** An agent that has just started may have lost specs, or hold newer ones than a restored database. */
async function compareRevisions(services: Services, server: ServerRecord): Promise<void> {
  const { db } = services;
  const states = db.selectFrom('desired_states').selectAll().where('server_id', '=', server.id);
  // Read first: whatever is applied meanwhile can then only make the agent look ahead of us.
  const ours = await states.execute();
  const theirs = await agentFor(services, server).call('inventory', {});
  for (const { kind, record_id, revision, applied_revision } of ours) {
    const held = theirs[kind][record_id] ?? 0;
    if (held >= applied_revision && held <= revision) continue;
    const ref = { kind, id: record_id };
    await updateState(db, ref, { retry_at: null, revision: Math.max(held, revision) + 1 });
  }
}

async function finish(services: Services, ref: Ref): Promise<void> {
  if (ref.kind === 'site') await standDownFirewalls(services, ref.id);
  await makeLive(services, ref);
}

async function pushStale(
  services: Services,
  server: ServerRecord,
  signal: AbortSignal,
): Promise<void> {
  const stale = await services.db
    .selectFrom('desired_states')
    .select(['kind', 'record_id as id'])
    .where('server_id', '=', server.id)
    .whereRef('applied_revision', '<', 'revision')
    .where(({ eb, or }) =>
      or([eb('retry_at', 'is', null), eb('retry_at', '<', timestamp(services))]),
    )
    .limit(BATCH)
    .execute();
  for (const ref of stale) {
    if (signal.aborted) return;
    await finish(services, ref).catch((error: unknown) => {
      if (error instanceof AgentAwayError) throw error;
      const reason = error instanceof AgentRefusal ? error.message : error;
      services.log.error(`The spec of ${ref.kind} ${ref.id} was not applied`, reason);
    });
  }
}

async function attend(services: Services, id: number, signal: AbortSignal): Promise<void> {
  const { server, instance } = await checkServer(services, id);
  if (!instance) return;
  if (server.synced_instance !== instance) {
    await learnHoldings(services, id);
    await compareRevisions(services, server);
    const synced = services.db.updateTable('servers').set({ synced_instance: instance });
    await synced.where('id', '=', id).execute();
  }
  await pushStale(services, server, signal);
}

/** One round: see how each machine is, and finish what could not be applied when it was asked. */
export async function reconcile(services: Services, signal: AbortSignal): Promise<void> {
  await forEachServer(await allServers(services.db), ({ id }) => attend(services, id, signal));
}
