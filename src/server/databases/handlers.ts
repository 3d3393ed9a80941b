import { asId } from '../../core/actions/find.ts';
import { databasesApi, type Database } from '../../core/api/databases.ts';
import { conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { nameKey } from '../../core/rules/text.ts';
import { checkPermissions, reach } from '../access/authorize.ts';
import { permissionsAt } from '../access/scope.ts';
import { boltPlace, refuseIfArchived } from '../bolts/queries.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Db, RowOf, Tables } from '../db/schema.ts';
import { changeForGood, changeLive, makeLive } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { refuseIfStorageFull } from '../limits/storage.ts';
import { randomPassword } from '../secrets.ts';
import { agentFor, type AgentClient } from '../servers/agent-client.ts';
import { timestamp } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { passUpload } from '../uploads.ts';
import { deleteDatabaseJob, enqueueOnDatabase, importJob } from './jobs.ts';
import {
  databasesOfBolt,
  insertDatabase,
  markUsersStale,
  presentDatabase,
  recordsOf,
  refuseIfNoMoreDatabases,
  selectDatabases,
  usedBy,
  usersOf,
} from './queries.ts';
import { withFreshSizes } from './sizes.ts';

type DatabaseHandlers = Handlers<typeof databasesApi>;
type Relation = ParsedInputOf<typeof databasesApi.connect>;

function list(
  { boltId, siteId, name, ...input }: ParsedInputOf<typeof databasesApi.list>,
  call: Call<'caller'>,
): Promise<Page<Database>> {
  const { db, caller } = call;
  let query = selectDatabases(db, caller).where(contains(input.q, 'name_key', 'db_name'));
  if (boltId) query = query.where('bolt_id', '=', boltId);
  if (input.serverId)
    query = query.where(
      'bolt_id',
      'in',
      db.selectFrom('bolts').select('id').where('server_id', '=', input.serverId),
    );
  if (siteId) query = query.where('id', 'in', usedBy(db, siteId));
  if (name)
    query = query.where(({ or, eb }) =>
      or([eb('name_key', '=', name), eb('db_name', '=', name), eb('id', '=', asId(name) ?? 0)]),
    );
  return pageOf(query, input, async (rows) =>
    (await withFreshSizes(call, await recordsOf(db, rows))).map((database) => ({
      ...presentDatabase(caller, database),
      environmentId: siteId,
    })),
  );
}

async function show(call: Call<'caller'>, id: number, dbPass?: string): Promise<Database> {
  const { target } = await reach.database(call.db, call.caller, id);
  const [measured = target] = await withFreshSizes(call, [target]);
  return { ...presentDatabase(call.caller, measured), dbPass };
}

function checkName(others: readonly RowOf<'databases'>[], name: string): void {
  if (others.some((other) => other.name_key === nameKey(name)))
    throw invalid({ name: 'This Bolt already has a database of that name.' });
}

async function reachUser(
  { db, caller }: Call<'caller'>,
  siteId: number,
  boltId: number,
): Promise<void> {
  const { target: site, permissions } = await reach.site(db, caller, siteId);
  checkPermissions(permissions, ['database.manage']);
  refuseIfDeleted(site);
  if (site.bolt_id !== boltId) throw conflict('A site can use only the databases of its own Bolt.');
}

/** Changes the Bolt's databases, and then the logins of the sites that use the one whose id `change` gives. */
async function changeLogin(
  call: Call,
  boltId: number,
  change: (trx: Db) => Promise<number>,
): Promise<number> {
  let id = 0;
  const pending = await changeLive(
    call,
    { kind: 'bolt', id: boltId },
    async (trx) => (id = await change(trx)),
  );
  call.meta.pending = (await changeForGood(call, (trx) => usersOf(trx, id))) ?? pending;
  return id;
}

const create: DatabaseHandlers['create'] = async (
  { boltId, name, siteId, password = randomPassword() },
  call,
) => {
  if (siteId) await reachUser(call, siteId, boltId);
  else if (permissionsAt(call.caller, { ...boltPlace(call.target), siteId: null }).length === 0)
    throw invalid({ siteId: 'You are limited to some sites, so choose the one that will use it.' });
  await refuseIfStorageFull(call, boltId);
  const id = await changeLogin(call, boltId, async (db) => {
    const others = await databasesOfBolt(db, boltId);
    refuseIfNoMoreDatabases(others);
    checkName(others, name);
    return insertDatabase({ ...call, db }, boltId, { name, password, siteId });
  });
  return show(call, id, password);
};

async function relate(
  { databaseIds, environmentIds }: Relation,
  call: Call<'caller'>,
  write: (trx: Db, pair: Tables['site_databases']) => Promise<unknown>,
): Promise<void> {
  for (const databaseId of databaseIds) {
    const { target, permissions } = await reach.database(call.db, call.caller, databaseId);
    checkPermissions(permissions, ['database.manage']);
    for (const siteId of environmentIds) await reachUser(call, siteId, target.bolt_id);
  }
  call.meta.pending = await changeForGood(call, async (trx) => {
    for (const database_id of databaseIds)
      for (const site_id of environmentIds) await write(trx, { database_id, site_id });
    return environmentIds;
  });
}

/** The database's agent, once the machine has the database. */
async function agentOf(call: Call<'database'>): Promise<AgentClient> {
  await refuseIfArchived(call.db, call.target.bolt_id);
  await makeLive(call, { kind: 'bolt', id: call.target.bolt_id });
  return agentFor(call, { id: call.target.server_id });
}

export const databaseHandlers: DatabaseHandlers = {
  list,
  listInBolt: list,
  listInSite: list,
  show: ({ databaseId }, call) => show(call, databaseId),
  create,
  createInBolt: create,

  async update({ boltId, databaseId, name, resetPassword, ...input }, call) {
    const password = input.password ?? (resetPassword ? randomPassword() : undefined);
    const values = {
      name,
      name_key: name && nameKey(name),
      password: password && call.secrets.seal(password),
    };
    if (name ?? password) {
      await changeLogin(call, boltId, async (trx) => {
        if (name)
          checkName(
            (await databasesOfBolt(trx, boltId)).filter(({ id }) => id !== databaseId),
            name,
          );
        await trx.updateTable('databases').set(values).where('id', '=', databaseId).execute();
        await markUsersStale(trx, databaseId);
        return databaseId;
      });
    }
    return show(call, databaseId, password);
  },

  delete: async ({ skipBackup }, call) =>
    startedJob(
      call,
      await enqueueOnDatabase(
        call,
        deleteDatabaseJob,
        call.target,
        `Delete database ${call.target.name}`,
        { skipBackup },
      ),
    ),

  connect: (input, call) =>
    relate(input, call, (trx, pair) =>
      trx
        .insertInto('site_databases')
        .values(pair)
        .onConflict((same) => same.doNothing())
        .execute(),
    ),
  disconnect: (input, call) =>
    relate(input, call, (trx, pair) =>
      trx
        .deleteFrom('site_databases')
        .where(({ and }) => and(pair))
        .execute(),
    ),

  async export({ gzip }, call) {
    const name = call.target.db_name;
    const bytes = await (
      await agentOf(call)
    ).stream('exportDatabase', { name, gzip }, '', call.http.signal);
    return {
      name: `${name}-${timestamp(call).slice(0, 19).replace(/[T:]/g, '-')}.sql${gzip ? '.gz' : ''}`,
      bytes,
    };
  },

  async import({ file, replace, skipBackup }, call) {
    await refuseIfStorageFull(call, call.target.bolt_id);
    const upload = await passUpload(call, await agentOf(call));
    return startedJob(
      call,
      await enqueueOnDatabase(
        call,
        importJob,
        call.target,
        `Import ${file} into ${call.target.name}`,
        { upload, replace, skipBackup },
      ),
    );
  },

  shell: async ({ columns, rows }, call) =>
    (await agentOf(call)).stream(
      'openDatabase',
      { name: call.target.db_name, columns, rows },
      call.http.body,
      call.http.signal,
    ),
};
