import type { ForwardSpec, OtherEdge } from '../../host/relocation.ts';
import type { DesiredKind } from '../desired/records.ts';
import { deriveDomainSpecs } from '../domains/spec.ts';
import { agentFor } from '../servers/agent-client.ts';
import type { ServerRecord } from '../servers/queries.ts';
import type { Services } from '../services.ts';
import { findSite } from '../sites/queries.ts';
import { selectForwards } from './queries.ts';

async function deriveForwardSpec(
  services: Services,
  id: number,
  revision: number,
): Promise<ForwardSpec> {
  const { db, secrets } = services;
  const forwards = await selectForwards(db)
    .select('departures.target')
    .where('departure_id', '=', id)
    .execute();
  const spec: ForwardSpec = { id, revision, names: [] };
  for (const [siteId, target] of new Map(forwards.map((row) => [row.site_id, row.target]))) {
    const site = await findSite(db, siteId);
    if (!site?.forward_key || !target) continue;
    spec.to = { ...(JSON.parse(target) as OtherEdge), key: secrets.open(site.forward_key) };
    for (const { name, certificate } of await deriveDomainSpecs(services, site))
      if (forwards.some((row) => row.name === name)) spec.names.push({ name, certificate });
  }
  return spec;
}

/** It follows from other records, so there is nothing to take back. */
export const desiredForward: DesiredKind<null> = {
  capture: () => Promise.resolve(null),
  restore: () => Promise.resolve(),
  push: async (services, agent, id, revision) =>
    agent.call('applyForward', await deriveForwardSpec(services, id, revision)),
};

/** What another edge needs in order to reach this server's, and to know it. */
export async function edgeOf(services: Services, server: ServerRecord): Promise<OtherEdge> {
  const { edgeCertificate } = await agentFor(services, server).call('surveyMachine', {});
  return {
    address: server.ip ?? server.ipv6 ?? '',
    port: server.https_port,
    certificate: edgeCertificate,
  };
}
