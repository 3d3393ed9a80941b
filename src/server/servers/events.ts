import type { MachineEvent } from '../../host/events.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { endInterruptedRuns, recordRun } from '../cronjobs/runs.ts';
import type { Services } from '../services.ts';
import { agentFor } from './agent-client.ts';
import { allServers } from './queries.ts';

function take(services: Services, serverId: number, event: MachineEvent): Promise<void> {
  return event.kind === 'cron'
    ? recordRun(services, serverId, event)
    : endInterruptedRuns(services, serverId, event.at);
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
