import { AgentAwayError } from '../../host/operations.ts';
import { pendingReason } from '../desired/changes.ts';
import { findState } from '../desired/records.ts';
import { agentFor } from '../servers/agent-client.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';

type Site = Pick<SiteRecord, 'id' | 'server_id'>;

async function askMachine(services: Services, { server_id: id }: Site): Promise<string | null> {
  return (await agentFor(services, { id }).call('firewallProblem', {})).problem;
}

/** Why it must not be sold for this site. A machine that is away gives no reason. */
export function whyNoFirewall(services: Services, site: Site): Promise<string | null> {
  return askMachine(services, site).catch((error: unknown) => {
    if (error instanceof AgentAwayError) return null;
    throw error;
  });
}

/** Why the site's modes may not be what its visitors meet. Null once its machine has confirmed them. */
export async function firewallProblem(services: Services, site: Site): Promise<string | null> {
  try {
    const problem = await askMachine(services, site);
    const state = await findState(services.db, { kind: 'site', id: site.id });
    return problem ?? state?.refusal ?? null;
  } catch (error) {
    return `The server cannot be asked whether the firewall runs. ${pendingReason(error)}`;
  }
}
