import { invalid, notFound } from '../../core/api/errors.ts';
import type { Variable, variablesApi } from '../../core/api/variables.ts';
import { sql } from 'kysely';
import { permissionsAt } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { RowOf } from '../db/schema.ts';
import { changeLive } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { timestamp } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { partsOf } from '../sites/parts.ts';
import { sitePlace } from '../sites/queries.ts';

const VARIABLES_PER_SITE = 100;

function present(
  { caller, target }: Call<'site'>,
  { id, name, site_id, created_at }: RowOf<'site_variables'>,
): Variable {
  return {
    id,
    name,
    environmentId: site_id,
    updatedAt: created_at,
    permissions: permissionsAt(caller, sitePlace(target)),
  };
}

export const variableHandlers: Handlers<typeof variablesApi> = {
  list(input, call) {
    const own = call.db
      .selectFrom('site_variables')
      .selectAll()
      .where('site_id', '=', input.siteId);
    const query = own.where(contains(input.q, sql`lower(name)`)).orderBy('name');
    return pageOf(query, input, (rows) => rows.map((row) => present(call, row)));
  },

  async set({ siteId, name, value }, call) {
    refuseIfDeleted(call.target);
    const row = {
      site_id: siteId,
      name,
      value: call.secrets.seal(value),
      created_at: timestamp(call),
    };
    let id = 0;
    call.meta.pending = await changeLive(call, { kind: 'site', id: siteId }, async (db) => {
      const upsert = db
        .insertInto('site_variables')
        .values(row)
        .onConflict((same) => same.columns(['site_id', 'name']).doUpdateSet(row));
      ({ id } = await upsert.returning('id').executeTakeFirstOrThrow());
      if ((await partsOf(db, 'site_variables', siteId)).length <= VARIABLES_PER_SITE) return;
      throw invalid({ name: `A site can have at most ${VARIABLES_PER_SITE} variables.` });
    });
    return present(call, { ...row, id });
  },

  async unset({ siteId, variableId }, call) {
    refuseIfDeleted(call.target);
    const row = (await partsOf(call.db, 'site_variables', siteId)).find(
      ({ id }) => id === variableId,
    );
    if (!row) throw notFound('Variable');
    call.meta.pending = await changeLive(call, { kind: 'site', id: siteId }, (db) =>
      db.deleteFrom('site_variables').where('id', '=', variableId).execute(),
    );
    return present(call, row);
  },
};
