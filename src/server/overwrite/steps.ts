import type { BackupKind } from '../../core/api/backups.ts';
import { conflict, notFound } from '../../core/api/errors.ts';
import { nameKey } from '../../core/rules/text.ts';
import { AgentAwayError, type AgentInput } from '../../host/operations.ts';
import { overwriteOperations, type SourceName } from '../../host/overwrite.ts';
import { readerOf } from '../backups/places.ts';
import { findBackup, markRecovered, storedAs } from '../backups/queries.ts';
import { backUpFirst } from '../backups/take.ts';
import { insertCronjob } from '../cronjobs/handlers.ts';
import { eraseDatabase } from '../databases/erase.ts';
import { databasesOfBolt, findDatabase, insertDatabase, usersOf } from '../databases/queries.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { changeAllForGood, changeForGood, changeLive, makeLive } from '../desired/changes.ts';
import type { JobContext } from '../jobs/definition.ts';
import { getServer, type ServerRecord } from '../servers/queries.ts';
import { findSite, getSite, type SiteRecord } from '../sites/queries.ts';
import {
  COPIED_COLUMNS,
  touchesContent,
  type CopiedSettings,
  type DatabaseMove,
  type Overwrite,
} from './order.ts';
import { relay } from './relay.ts';

export type OverwriteJob = JobContext<Overwrite>;

/** It may be in the archive, since a restored platform brings those back too. */
async function targetOf(job: OverwriteJob): Promise<SiteRecord> {
  const site = await getSite(job.db, job.input.siteId);
  if (site.applied_revision === 0) await makeLive(job, { kind: 'site', id: site.id });
  return site;
}

function freeName(wanted: string, others: readonly RowOf<'databases'>[]): string {
  for (let count = 1; ; count++) {
    const name = count === 1 ? wanted : `${wanted.slice(0, 90)} ${count}`;
    if (!others.some(({ name_key }) => name_key === nameKey(name))) return name;
  }
}

/** Makes those that are new, and connects those that the site had let go. */
export async function prepareDatabases(job: OverwriteJob): Promise<void> {
  const { id: siteId, bolt_id: boltId } = await targetOf(job);
  const bolt = { kind: 'bolt', id: boltId } as const;
  if (job.input.databases.length === 0) return;
  await changeAllForGood(job, async (db) => {
    const databases: DatabaseMove[] = [];
    const reconnected = [...(job.input.reconnected ?? [])];
    for (const move of job.input.databases) {
      const name = freeName(move.newName ?? '', await databasesOfBolt(db, boltId));
      const toId = move.toId ?? (await insertDatabase({ ...job, db }, boltId, { name }));
      if (!(await findDatabase(db, toId))) throw notFound('Database');
      if (!(await usersOf(db, toId)).includes(siteId)) {
        await db
          .insertInto('site_databases')
          .values({ site_id: siteId, database_id: toId })
          .execute();
        if (!move.newName) reconnected.push(toId);
      }
      databases.push({ ...move, toId });
    }
    await job.save({ databases, reconnected }, db);
    return [bolt, { kind: 'site', id: siteId }];
  });
  await makeLive(job, bolt);
  await makeLive(job, { kind: 'site', id: siteId });
}

async function nameOf({ db }: OverwriteJob, id: number | undefined): Promise<string> {
  const database = await findDatabase(db, id ?? 0);
  if (!database) throw notFound('Database');
  return database.db_name;
}

/** What is read, and by which machine. That may have changed since the job was ordered. */
async function locateSource(
  job: OverwriteJob,
): Promise<{ source: SourceName; holder: ServerRecord }> {
  const { siteId, backupId = 0 } = job.input.from ?? {};
  if (siteId)
    return {
      source: { siteId },
      holder: await getServer(job.db, (await getSite(job.db, siteId)).server_id),
    };
  const backup = await findBackup(job.db, backupId);
  if (!backup) throw conflict('The backup is no longer kept.');
  return {
    source: await storedAs(job, backup),
    holder: await readerOf(job.db, backup, job.server.id),
  };
}

/** What both calls to the agent are told. It names no source, which is for the machine that reads it alone. */
async function orderOf(
  job: OverwriteJob,
): Promise<Omit<AgentInput<'overwriteSite'>, 'paths' | 'siteIds'>> {
  const { siteId, key, move, fallback } = job.input;
  const databases = [];
  for (const each of job.input.databases)
    databases.push({ from: each.from, to: await nameOf(job, each.toId) });

  const login = fallback === 'moved' ? job.input.databases[0]?.toId : fallback;
  return {
    siteId,
    key,
    move,
    databases,
    fallback: login ? await nameOf(job, login) : undefined,
  };
}

export async function stageFiles(job: OverwriteJob): Promise<void> {
  const { files, path, origin, keepsHome } = job.input;
  if (!touchesContent(job.input)) return;
  const input = { ...(await orderOf(job)), files, path, origin };
  const { source, holder } = await locateSource(job);
  const isHere = holder.id === job.server.id;
  const { paths } =
    isHere || !files
      ? await job.agent.call(
          'stageFiles',
          isHere ? { ...input, source } : input,
          job.signal,
          job.report,
        )
      : overwriteOperations.stageFiles.output.parse(
          await relay(job, holder, { source }, 'receiveStaging', input),
        );
  await job.save({ paths: paths.filter((each) => !keepsHome || each !== 'home') }, job.db);
}

/** After the staging, which may take long, so that as little as possible is newer than this backup. */
export async function backUpTarget(
  job: OverwriteJob,
  kind: BackupKind,
  note: string,
): Promise<void> {
  if (!touchesContent(job.input)) return;
  const exceptDatabases = job.input.databases.flatMap(
    ({ toId, newName }) => (newName && toId) || [],
  );
  await job.save(
    { backupId: await backUpFirst(job, job.input.siteId, kind, { note, exceptDatabases }) },
    job.db,
  );
}

async function setSettings(
  db: Db,
  siteId: number,
  settings: CopiedSettings,
  removeCronjobs: readonly number[],
): Promise<void> {
  await db
    .updateTable('sites')
    .set({ id: siteId, ...settings })
    .where('id', '=', siteId)
    .execute();
  await db
    .deleteFrom('cronjobs')
    .where('site_id', '=', siteId)
    .where('id', 'in', [0, ...removeCronjobs])
    .execute();
}

async function changeTarget(job: OverwriteJob, change: (db: Db) => Promise<void>): Promise<void> {
  const pending = await changeLive(job, { kind: 'site', id: job.input.siteId }, change);
  if (pending) throw new AgentAwayError(pending);
}

export async function applySettings(job: OverwriteJob): Promise<void> {
  const { siteId, settings = {}, addCronjobs = [], removeCronjobs = [], before } = job.input;
  if (before) return makeLive(job, { kind: 'site', id: siteId });
  await changeTarget(job, async (db) => {
    const site = await getSite(db, siteId);
    const addedCronjobs = [];
    await setSettings(db, siteId, settings, removeCronjobs);
    for (const cronjob of addCronjobs)
      addedCronjobs.push(
        await insertCronjob({ ...job, db }, siteId, { ...cronjob, active: false }),
      );
    const present = Object.fromEntries(
      COPIED_COLUMNS.filter((name) => name in settings).map((name) => [name, site[name]]),
    );
    await job.save({ before: { settings: present, addedCronjobs } }, db);
  });
}

/** The last step, so that nothing can fail once the site has changed. */
export async function replace(job: OverwriteJob): Promise<void> {
  const { siteId, from, databases, paths = [] } = job.input;
  if (!touchesContent(job.input)) return;
  const siteIds = new Set([siteId]);
  for (const { toId = 0 } of databases)
    for (const id of await usersOf(job.db, toId)) siteIds.add(id);
  // It may have been connected while the job waited.
  if (from?.siteId && siteIds.has(from.siteId))
    throw new Error('The source now uses the destination database too, and is never written.');
  const input = { ...(await orderOf(job)), paths, siteIds: [...siteIds] };
  const { source, holder } = await locateSource(job);
  const isHere = holder.id === job.server.id;
  // Each dump is whole on the target's machine before the site closes.
  for (const { from: database } of isHere ? [] : databases)
    await relay(job, holder, { source, database }, 'receiveDump', { key: input.key, database });
  await job.agent.call(
    'overwriteSite',
    isHere ? { ...input, source } : input,
    job.signal,
    job.report,
  );
  if (paths.includes('site')) await markRecovered(job.db, siteId);
  // The password of the WordPress that was there opens nothing now.
  if (job.input.move && databases.length > 0)
    await job.db
      .updateTable('sites')
      .set({ wordpress_login: null })
      .where('id', '=', siteId)
      .execute();
}

export async function takeBack(job: OverwriteJob): Promise<void | 'too late'> {
  const { siteId, key, before, databases, reconnected = [] } = job.input;
  if ((await job.agent.call('endReplacement', { siteId, key })).applied) return 'too late';
  if (before && (await findSite(job.db, siteId)))
    await changeTarget(job, (db) => setSettings(db, siteId, before.settings, before.addedCronjobs));
  if (reconnected.length > 0)
    await changeForGood(job, async (db) => {
      await db
        .deleteFrom('site_databases')
        .where('site_id', '=', siteId)
        .where('database_id', 'in', reconnected)
        .execute();
      return [siteId];
    });
  for (const { toId = 0, newName } of databases) {
    const made = newName && (await findDatabase(job.db, toId));
    if (made) await eraseDatabase(job, made);
  }
}
