import { databasesOfBolt, databaseSpecOf, markUsersStale } from '../databases/queries.ts';
import type { RowOf } from '../db/schema.ts';
import type { DesiredKind } from '../desired/records.ts';
import { connectionsOf } from '../limits/resources.ts';
import { allowancesOf } from './allowances.ts';
import { getBolt } from './queries.ts';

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

  async push(services, agent, id, revision) {
    const { db } = services;
    const bolt = await getBolt(db, id);
    const databases = (await databasesOfBolt(db, id)).map((row) => databaseSpecOf(services, row));
    return agent.call('applyBolt', {
      id,
      revision,
      databases,
      connections: await connectionsOf(db, bolt),
      storage: (await allowancesOf(db, bolt)).storage,
    });
  },
};
