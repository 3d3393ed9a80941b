import { sql, type Expression, type SqlBool } from 'kysely';
import type { MachineSpec } from '../../host/specs.ts';
import type { DesiredKind } from '../desired/records.ts';
import { panelSpecOf } from '../panel-route/state.ts';
import { timestamp, type Services } from '../services.ts';

export function isInForce(services: Pick<Services, 'clock'>): Expression<SqlBool> {
  return sql`(expires_at is null or expires_at > ${timestamp(services)})`;
}

async function deriveMachineSpec(
  services: Services,
  id: number,
  revision: number,
): Promise<MachineSpec> {
  const blocks = await services.db
    .selectFrom('edge_blocks')
    .selectAll()
    .where(({ eb, or }) => or([eb('server_id', 'is', null), eb('server_id', '=', id)]))
    .where(isInForce(services))
    .orderBy('id')
    .execute();
  const of = (kind: 'ip' | 'agent'): typeof blocks => blocks.filter((block) => block.kind === kind);
  return {
    id,
    revision,
    panel: await panelSpecOf(services, id),
    ipBlocks: of('ip').map((row) => ({ range: row.value, expiresAt: row.expires_at ?? undefined })),
    agentBlocks: of('agent').map((row) => ({
      pattern: row.value,
      expiresAt: row.expires_at ?? undefined,
    })),
  };
}

/** Blocks are changed for good, so there is nothing to take back. */
export const desiredMachine: DesiredKind<null> = {
  capture: () => Promise.resolve(null),
  restore: () => Promise.resolve(),
  push: async (services, agent, id, revision) =>
    agent.call('applyMachine', await deriveMachineSpec(services, id, revision)),
};
