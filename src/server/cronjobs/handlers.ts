import { sql } from 'kysely';
import type { Cronjob, cronjobsApi } from '../../core/api/cronjobs.ts';
import { conflict, notFound } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { describeSchedule, nextRun } from '../../core/rules/cron-times.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import { contains, pageByIds, pageOf } from '../db/lists.ts';
import { asFlag, type Db } from '../db/schema.ts';
import { changeLive, makeLive } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { agentFor } from '../servers/agent-client.ts';
import { timestamp, type Services } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { partsOf } from '../sites/parts.ts';
import { isReadableSite, isSuspended, siteIds } from '../sites/queries.ts';
import { findCronjob, selectCronjobs, type CronjobRecord } from './queries.ts';
import { presentRun, recordRun } from './runs.ts';

type Input<Name extends keyof typeof cronjobsApi> = ParsedInputOf<(typeof cronjobsApi)[Name]>;

export const CRONJOBS_PER_SITE = 100;
export const TOO_MANY_CRONJOBS = `A site can have at most ${CRONJOBS_PER_SITE} cronjobs.`;

function present({ caller, clock }: Call<'caller'>, row: CronjobRecord): Cronjob {
  const { id, command, schedule, comment, notifications, time_zone: timeZone } = row;
  const [active, disabled] = [row.active === 1, row.deleted_at !== null || isSuspended(row)];
  return {
    ...{ id, command, schedule, comment, notifications, timeZone, active, disabled },
    description: describeSchedule(schedule),
    nextRunAt:
      active && !disabled && row.on_hold === 0
        ? new Date(nextRun(schedule, timeZone, clock.now())).toISOString()
        : null,
    lastStatus: row.last_status,
    boltId: row.bolt_id,
    environmentId: row.site_id,
    environmentTitle: row.site_title,
    createdAt: row.created_at,
    permissions: permissionsAt(caller, placeOfSitePart(row)),
  };
}

async function show(call: Call<'caller'>, id: number): Promise<Cronjob> {
  const row = await findCronjob(call.db, id);
  if (!row) throw notFound('Cronjob');
  return present(call, row);
}

function list(input: Input<'list'>, call: Call<'caller'>): Promise<Page<Cronjob>> {
  const { db } = call;
  let query = db
    .selectFrom('cronjobs')
    .select('cronjobs.id')
    .where(isReadableSite(db, call.caller, 'cronjobs.site_id'))
    .where(contains(input.q, sql`lower(command)`, sql`lower(comment)`));
  if (input.siteId) query = query.where('site_id', '=', input.siteId);
  if (input.serverId)
    query = query.where('site_id', 'in', siteIds(db).where('server_id', '=', input.serverId));
  // The plug-ins that use a site key read no second page.
  const perPage = call.caller.kind === 'site-key' ? CRONJOBS_PER_SITE : input.perPage;
  return pageByIds(query.orderBy('cronjobs.id'), { ...input, perPage }, async (ids) => {
    const rows = await selectCronjobs(db).where('cronjobs.id', 'in', ids).execute();
    return rows.map((row) => present(call, row));
  });
}

export async function insertCronjob(
  services: Services,
  siteId: number,
  { active, ...values }: Omit<Input<'create'>, 'siteId'>,
): Promise<number> {
  const { db } = services;
  if ((await partsOf(db, 'cronjobs', siteId)).length >= CRONJOBS_PER_SITE)
    throw conflict(TOO_MANY_CRONJOBS);
  const row = {
    ...values,
    site_id: siteId,
    active: asFlag(active),
    created_at: timestamp(services),
  };
  return (await db.insertInto('cronjobs').values(row).returning('id').executeTakeFirstOrThrow()).id;
}

async function create(
  { siteId, ...values }: Input<'create'>,
  call: Call<'site'>,
): Promise<Cronjob> {
  refuseIfDeleted(call.target);
  let id = 0;
  call.meta.pending = await changeLive(
    call,
    { kind: 'site', id: siteId },
    async (db) => (id = await insertCronjob({ ...call, db }, siteId, values)),
  );
  return show(call, id);
}

async function change(call: Call<'cronjob'>, write: (db: Db) => Promise<unknown>): Promise<void> {
  refuseIfDeleted(call.target);
  call.meta.pending = await changeLive(call, { kind: 'site', id: call.target.site_id }, write);
}

async function update(
  { cronjobId: id, command, schedule, comment, notifications, active }: Input<'update'>,
  call: Call<'cronjob'>,
): Promise<Cronjob> {
  const values = {
    id,
    command,
    schedule,
    comment,
    notifications,
    active: active === undefined ? undefined : asFlag(active),
  };
  await change(call, (db) => db.updateTable('cronjobs').set(values).where('id', '=', id).execute());
  return show(call, id);
}

function remove({ cronjobId }: Input<'delete'>, call: Call<'cronjob'>): Promise<void> {
  return change(call, (db) => db.deleteFrom('cronjobs').where('id', '=', cronjobId).execute());
}

export const cronjobHandlers: Handlers<typeof cronjobsApi> = {
  ...{
    list,
    listInSite: list,
    create,
    createInSite: create,
    update,
    updateInSite: update,
    delete: remove,
    deleteInSite: remove,
  },
  show: (_input, call) => present(call, call.target),

  async run({ cronjobId }, call) {
    const { site_id: siteId, server_id } = call.target;
    refuseIfDeleted(call.target);
    if (isSuspended(call.target))
      throw conflict('The site is suspended, so its cronjobs do not run.');
    await makeLive(call, { kind: 'site', id: siteId });
    const event = await agentFor(call, { id: server_id }).call('startCronjob', {
      siteId,
      cronjobId,
    });
    await recordRun(call, server_id, event);
    return presentRun(
      await call.db
        .selectFrom('cron_runs')
        .selectAll()
        .where('run_key', '=', event.key)
        .executeTakeFirstOrThrow(),
    );
  },

  history(input, { db }) {
    const runs = db
      .selectFrom('cron_runs')
      .selectAll()
      .where('cronjob_id', '=', input.cronjobId)
      .where(contains(input.q, sql`lower(output)`));
    return pageOf(
      (input.runId ? runs.where('id', '=', input.runId) : runs).orderBy('id', 'desc'),
      input,
      (rows) => rows.map(presentRun),
    );
  },
};
