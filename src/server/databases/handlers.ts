import type { databasesApi } from '../../core/api/databases.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Handlers } from '../http/handler.ts';
import { presentDatabases, selectDatabases } from './queries.ts';

export const databaseHandlers: Handlers<typeof databasesApi> = {
  listInBolt(input, { db, caller }) {
    const query = selectDatabases(db, caller)
      .where('bolt_id', '=', input.boltId)
      .where(contains(input.q, 'name', 'db_name'));
    return pageOf(query, input, (rows) => presentDatabases(db, caller, rows));
  },

  listInSite(input, { db, caller }) {
    const used = db
      .selectFrom('site_databases')
      .select('database_id')
      .where('site_id', '=', input.siteId);
    const query = selectDatabases(db, caller)
      .where('id', 'in', used)
      .where(contains(input.q, 'name', 'db_name'));
    return pageOf(query, input, (rows) => presentDatabases(db, caller, rows));
  },
};
