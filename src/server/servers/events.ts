import type { MachineEvent } from '../../host/events.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { queuePurge } from '../cdn/purges.ts';
import { endInterruptedRuns, recordRun } from '../cronjobs/runs.ts';
import { recordFlagged } from '../firewall/record.ts';
import type { Services } from '../services.ts';
import { recordFigures } from '../statistics/record.ts';
import { agentFor } from './agent-client.ts';
import { allServers } from './queries.ts';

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

/** Empties each machine's spool. A batch is acknowledged only once it is stored. */
export async function pullEvents(services: Services, signal: AbortSignal): Promise<void> {
  for (const server of (await allServers(services.db)).filter(
    ({ status }) => status === 'online',
  )) {
    try {
      for (let acknowledged: number | null = 0; acknowledged !== null && !signal.aborted;) {
        const batch: { last: number | null; events: MachineEvent[] } = await agentFor(
          services,
          server,
        ).call('pullEvents', { acknowledged });
        for (const event of batch.events) await take(services, server.id, event);
        acknowledged = batch.last;
      }
    } catch (error) {
      if (!(error instanceof AgentAwayError)) throw error;
    }
  }
}
