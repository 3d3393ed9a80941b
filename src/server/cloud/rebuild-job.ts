import { cloudApi, DRIFTED } from '../../core/api/cloud.ts';
import { conflict, hasStatus, invalid } from '../../core/api/errors.ts';
import { REBUILD_JOB } from '../../core/api/jobs.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { countOf, messageOf } from '../../core/rules/text.ts';
import { withLease } from '../db/leases.ts';
import { makeLive } from '../desired/changes.ts';
import { findState, leaseName, markStale, type Ref } from '../desired/records.ts';
import type { Call } from '../http/handler.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { enqueueJob } from '../jobs/enqueue.ts';
import { STAFF_PLACE } from '../jobs/queries.ts';
import { agentFor } from '../servers/agent-client.ts';
import { allServers, namedServer } from '../servers/queries.ts';
import { findSite } from '../sites/queries.ts';
import { deriveSiteSpec } from '../sites/spec.ts';

interface Scope {
  readonly serverIds: readonly number[];
  readonly siteId?: number;
  /** The first servers and sites that could not be repaired. */
  readonly failed?: readonly string[];
}

type Job = JobContext<Scope>;

async function noteDrift(job: Job, where: string, { drift }: { drift: string[] }): Promise<void> {
  for (const line of drift) await job.note(`${DRIFTED}${where}: ${line}`);
}

/** One that fails does not keep the others from being repaired, and fails the job at the end. */
async function forEach<Item>(
  job: Job,
  items: readonly Item[],
  nameOf: (item: Item) => string,
  repair: (item: Item) => Promise<unknown>,
): Promise<void> {
  const failed: string[] = [];
  let percent = 0;
  for (const [index, item] of items.entries()) {
    job.signal.throwIfAborted();
    const now = Math.floor((100 * index) / items.length);
    if (now > percent) await job.report({ percent: (percent = now) });
    await repair(item).catch(async (error: unknown) => {
      job.signal.throwIfAborted();
      if (hasStatus(error, 404)) return;
      failed.push(nameOf(item));
      await job.note(`${nameOf(item)}: ${messageOf(error)}`);
    });
  }
  await job.save({ failed: [...(job.input.failed ?? []), ...failed].slice(0, 20) }, job.db);
}

async function repairMachines(job: Job): Promise<void> {
  await job.save({ failed: [] }, job.db);
  const servers = (await allServers(job.db)).filter(({ id }) => job.input.serverIds.includes(id));
  await forEach(
    job,
    servers,
    ({ hostname }) => hostname,
    async (server) => {
      const found = await agentFor(job, server).call('repairMachine', {}, job.signal);
      await noteDrift(job, server.hostname, found);
      await sendAgain(job, { kind: 'machine', id: server.id });
    },
  );
}

async function sendAgain(job: Job, ref: Ref): Promise<void> {
  await markStale(job.db, ref);
  await makeLive(job, ref);
}

async function repairSite(job: Job, id: number, name: string): Promise<void> {
  const ref = { kind: 'site', id } as const;
  // A change that was still on its way is no drift.
  await makeLive(job, ref);
  await withLease(job, leaseName(ref), async () => {
    const state = await findState(job.db, ref);
    if (!state) return;
    const spec = await deriveSiteSpec(job, id, state.revision);
    const agent = agentFor(job, { id: state.server_id });
    await noteDrift(job, name, await agent.call('repairSite', spec, job.signal));
  });
}

async function repairSites(job: Job): Promise<void> {
  const { serverIds, siteId } = job.input;
  const all = job.db
    .selectFrom('sites')
    .innerJoin('bolts', 'bolts.id', 'sites.bolt_id')
    .select(['sites.id', 'sites.internal_name', 'sites.bolt_id'])
    .where('server_id', 'in', serverIds)
    .orderBy('sites.id');
  const sites = await (siteId ? all.where('sites.id', '=', siteId) : all).execute();
  const sentBolts = new Set<number>();
  await forEach(
    job,
    sites,
    ({ internal_name }) => internal_name,
    async ({ id, internal_name, bolt_id }) => {
      if (!sentBolts.has(bolt_id)) await sendAgain(job, { kind: 'bolt', id: bolt_id });
      sentBolts.add(bolt_id);
      await repairSite(job, id, internal_name);
    },
  );
  await job.note(`Checked ${countOf(sites.length, 'site')}.`);
  const { failed = [] } = job.input;
  if (failed.length > 0) throw new Error(`Not all could be rebuilt: ${failed.join(', ')}.`);
}

export const rebuildJob: JobDefinition<Scope> = {
  kind: REBUILD_JOB,
  timeout: 12 * HOUR,
  steps: [
    { label: "Check the daemons' config and the edge", run: repairMachines },
    { label: "Check the sites' config", run: repairSites },
  ],
  // Each repair is whole by itself, so it can be canceled with nothing to undo.
  cleanUp: () => Promise.resolve(),
};

export async function startRebuild(
  { siteId, serverId }: ParsedInputOf<typeof cloudApi.rebuild>,
  call: Call<'staff'>,
): Promise<number> {
  const { db } = call;
  const site = siteId ? await findSite(db, siteId) : undefined;
  if (siteId && !site) throw invalid({ siteId: 'There is no such site.' });
  if (site && serverId && site.server_id !== serverId)
    throw invalid({ serverId: 'The site is on another server.' });
  const named = site?.server_id ?? serverId;
  const servers = (named ? [await namedServer(db, named)] : await allServers(db)).filter(
    ({ was_ready }) => was_ready,
  );
  const first = servers.find(({ status }) => status === 'online') ?? servers[0];
  const none = named ? 'This server has never been ready' : 'No server has been ready yet';
  if (!first) throw conflict(`${none}, so there is no config to rebuild.`);
  return enqueueJob(call, rebuildJob, {
    title: `Rebuild the config of ${site?.title ?? (serverId ? first.hostname : 'all servers')}`,
    input: { serverIds: servers.map(({ id }) => id), siteId },
    place: STAFF_PLACE,
    serverId: first.id,
    locks: [],
  });
}
