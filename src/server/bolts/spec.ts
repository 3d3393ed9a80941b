import type { BoltSpec } from '../../host/specs.ts';
import { databasesOfBolt, databaseSpecOf, markUsersStale } from '../databases/queries.ts';
import type { RowOf } from '../db/schema.ts';
import type { DesiredKind } from '../desired/records.ts';
import { connectionsOf } from '../limits/resources.ts';
import type { Services } from '../services.ts';
import { allowancesOf } from './allowances.ts';
import { getBolt } from './queries.ts';

export async function deriveBoltSpec(
  services: Services,
  id: number,
  revision: number,
): Promise<BoltSpec> {
  const { db } = services;
  const bolt = await getBolt(db, id);
  return {
    id,
    revision,
    databases: (await databasesOfBolt(db, id)).map((row) => databaseSpecOf(services, row)),
    connections: await connectionsOf(db, bolt),
    storage: (await allowancesOf(db, bolt)).storage,
  };
}

export const desiredBolt: DesiredKind<{ databases: RowOf<'databases'>[] }> = {
  capture: async (db, id) => ({ databases: await databasesOfBolt(db, id) }),

  async restore(db, boltId, { databases }) {
    for (const { id, password } of await databasesOfBolt(db, boltId)) {
      const old = databases.find((database) => database.id === id);
      if (old?.password !== password) await markUsersStale(db, id);
      await (
        old
          ? db.updateTable('databases').set(old).where('id', '=', id)
          : db.deleteFrom('databases').where('id', '=', id)
      ).execute();
    }
  },

  push: async (services, agent, id, revision) =>
    agent.call('applyBolt', await deriveBoltSpec(services, id, revision)),
};
