import { pendingReason } from '../desired/changes.ts';
import { agentFor } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';

/** The list is the record. A line that cannot reach the machine is left out of its log. */
export async function logMail(
  services: Services,
  site: SiteRecord,
  key: string,
  text: string,
): Promise<void> {
  await agentFor(services, { id: site.server_id })
    .call('logMail', { siteId: site.id, key, text })
    .catch(pendingReason);
}
