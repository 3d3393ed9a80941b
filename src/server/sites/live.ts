import { beingDeleted, conflict } from '../../core/api/errors.ts';
import { makeLive } from '../desired/changes.ts';
import { agentFor, type AgentClient } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from './queries.ts';

export function refuseIfDeleted(site: Pick<SiteRecord, 'deleted_at'>): void {
  if (site.deleted_at !== null) throw conflict(beingDeleted('site'));
}

/** The site's agent, for work that cannot wait. A site that was waiting is made live first. */
export async function liveAgent(services: Services, site: SiteRecord): Promise<AgentClient> {
  refuseIfDeleted(site);
  if (site.applied_revision === 0) await makeLive(services, { kind: 'site', id: site.id });
  return agentFor(services, { id: site.server_id });
}
