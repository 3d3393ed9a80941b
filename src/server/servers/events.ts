import type { MachineEvent } from '../../host/events.ts';
import type { AgentOutput } from '../../host/operations.ts';
import { queuePurge } from '../cdn/purges.ts';
import { endInterruptedRuns, recordRun } from '../cronjobs/runs.ts';
import { recordFlagged } from '../firewall/record.ts';
import type { Services } from '../services.ts';
import { recordFigures } from '../statistics/record.ts';
import { agentFor } from './agent-client.ts';
import { forEachServer } from './each.ts';
import { onlineServers, type ServerRecord } from './queries.ts';

function take(services: Services, serverId: number, event: MachineEvent): Promise<void> {
  switch (event.kind) {
    case 'cron':
      return recordRun(services, serverId, event);
    case 'started':
      return endInterruptedRuns(services, serverId, event.at);
    case 'figures':
      return recordFigures(services, serverId, event);
    case 'firewall':
      return recordFlagged(services, serverId, event);
    case 'purge':
      return queuePurge(services, serverId, event.siteId, event.purge);
  }
}

/** A batch is acknowledged only once it is stored. */
async function emptySpool(
  services: Services,
  server: ServerRecord,
  signal: AbortSignal,
): Promise<void> {
  const agent = agentFor(services, server);
  for (let acknowledged: number | null = 0; acknowledged !== null && !signal.aborted;) {
    const batch: AgentOutput<'pullEvents'> = await agent.call('pullEvents', { acknowledged });
    for (const event of batch.events) await take(services, server.id, event);
    acknowledged = batch.last;
  }
}

export async function pullEvents(services: Services, signal: AbortSignal): Promise<void> {
  await forEachServer(await onlineServers(services.db), (server) =>
    emptySpool(services, server, signal),
  );
}
