import { databasesOfBolt } from '../databases/queries.ts';
import type { DesiredKind } from '../desired/records.ts';

export const desiredBolt: DesiredKind<{ databaseIds: number[] }> = {
  capture: async (db, id) => ({
    databaseIds: (await databasesOfBolt(db, id)).map((database) => database.id),
  }),

  async restore(db, id, { databaseIds }) {
    const own = db.deleteFrom('databases').where('bolt_id', '=', id);
    await own.where('id', 'not in', [0, ...databaseIds]).execute();
  },

  async push({ db, secrets }, agent, id, revision) {
    const databases = (await databasesOfBolt(db, id)).map((database) => ({
      name: database.db_name,
      password: secrets.open(database.password),
    }));
    return agent.call('applyBolt', { id, revision, databases });
  },
};
