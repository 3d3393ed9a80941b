import { cloudApi, type Busy, type Top } from '../../core/api/cloud.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { busiest } from '../../core/rules/traffic.ts';
import type { AgentOutput } from '../../host/operations.ts';
import { agentFor } from '../servers/agent-client.ts';
import { allServers, namedServer } from '../servers/queries.ts';
import type { Services } from '../services.ts';

/** More than is shown, so that a name that is fairly busy on many machines still comes up. */
const ASKED_OF_EACH = 200;

export async function gatherTop(
  { minutes, serverId, limit }: ParsedInputOf<typeof cloudApi.top>,
  services: Services,
): Promise<Top> {
  const { db } = services;
  const servers = serverId
    ? [await namedServer(db, serverId)]
    : (await allServers(db)).filter(({ was_ready }) => was_ready);
  const answers = await Promise.all(
    servers.map((server) =>
      agentFor(services, server)
        .call('top', { minutes, limit: ASKED_OF_EACH })
        .catch(() => undefined),
    ),
  );
  const merged = (kind: keyof AgentOutput<'top'>): Busy[] =>
    busiest(
      answers.flatMap((answer) => answer?.[kind].map((row) => [row.name, row] as const) ?? []),
      limit,
    );
  const busySites = merged('sites');
  const sites = await db
    .selectFrom('sites')
    .select(['id', 'bolt_id', 'title', 'internal_name'])
    .where('id', 'in', [0, ...busySites.map(({ name }) => Number(name))])
    .execute();
  return {
    minutes,
    sites: busySites.flatMap((counts) => {
      const site = sites.find(({ id }) => `${id}` === counts.name);
      const name = `${site?.title} (${site?.internal_name})`;
      return site ? { ...counts, name, siteId: site.id, boltId: site.bolt_id } : [];
    }),
    addresses: merged('addresses'),
    userAgents: merged('userAgents'),
    silentServers: servers.filter((_server, at) => !answers[at]).map(({ hostname }) => hostname),
  };
}
