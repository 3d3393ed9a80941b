import type { SiteImport } from '../../core/api/moving.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { countOf, printable } from '../../core/rules/text.ts';
import { AgentAwayError, type AgentOutput } from '../../host/operations.ts';
import { backUpFirst } from '../backups/take.ts';
import { eraseDatabase } from '../databases/erase.ts';
import { findDatabase } from '../databases/queries.ts';
import type { Db } from '../db/schema.ts';
import { changeLive } from '../desired/changes.ts';
import { primaryUrl } from '../domains/primary.ts';
import { holdSite, liftHold } from '../going-live/hold.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { timestamp } from '../services.ts';
import { liveAgent } from '../sites/live.ts';
import { findSite, getSite } from '../sites/queries.ts';
import { chooseDatabases, type Found, type Target } from './databases.ts';
import { roomFor } from './room.ts';

interface Input {
  readonly siteId: number;
  readonly file: string;
  readonly upload: string;
  readonly dump?: string;
  readonly skipBackup: boolean;
  readonly found?: Found;
  readonly targets?: readonly Target[];
  /** The hold is this job's, and goes if the job fails. */
  readonly holds?: boolean;
}

type Job = JobContext<Input>;

function foundBy({ input }: Job): Found {
  if (!input.found) throw new Error('The upload has not been unpacked.');
  return input.found;
}

async function changeNow(
  job: Job,
  record: Parameters<typeof changeLive>[1],
  change: (trx: Db) => Promise<unknown>,
): Promise<void> {
  const pending = await changeLive(job, record, change);
  if (pending) throw new AgentAwayError(pending);
}

async function unpack(job: Job): Promise<void> {
  const { siteId, upload, dump } = job.input;
  const site = await getSite(job.db, siteId);
  const agent = await liveAgent(job, site);
  const room = await roomFor(job.db, site);
  const found = await agent.call('unpackSite', { siteId, upload, dump, room }, job.signal);
  await job.save({ found }, job.db);
  const names = dump ? [] : found.dumps.map(({ name }) => `"${name}"`);
  await job.note(
    `Found ${found.wordpress ? 'WordPress' : 'a site'} and ${countOf(found.dumps.length, 'dump')}${names.length > 0 ? `: ${names.join(', ')}` : ''}.`,
  );
}

/** The hold comes before the files, so that no cron or mail of theirs runs beside the old host's. */
async function prepare(job: Job): Promise<void> {
  const site = await getSite(job.db, job.input.siteId);
  await changeNow(job, { kind: 'bolt', id: site.bolt_id }, async (db) => {
    if (!job.input.targets)
      await job.save({ targets: await chooseDatabases({ ...job, db }, site, foundBy(job)) }, db);
  });
  await changeNow(job, { kind: 'site', id: site.id }, async (db) => {
    if (site.on_hold === 0) await job.save({ holds: true }, db);
    await holdSite(db, site.id);
  });
}

async function databaseNames({ db, input }: Job): Promise<string[]> {
  const names = [];
  for (const { id } of input.targets ?? []) {
    const database = await findDatabase(db, id);
    if (!database) throw new Error("The import's database has been deleted.");
    names.push(database.db_name);
  }
  return names;
}

function databaseNotes(job: Job, names: readonly string[]): string[] {
  const { wordpress, dumps } = foundBy(job);
  const unwired = dumps.map(
    ({ name }, at) =>
      `The dump "${name}" is now the database ${names[at]}. Give the site's code its login, which is in /etc/panel/databases.json.`,
  );
  if (!wordpress) return unwired;
  if (dumps.length > 0) return unwired.slice(1);
  return job.input.targets?.[0]?.isNew
    ? [
        `No dump was found, so the database ${names[0]} is empty, and WordPress offers its installer to any visitor. Import the site again with its dump, or finish the install now.`,
      ]
    : [`No dump was found, so WordPress keeps the database ${names[0]} as it was.`];
}

async function record(job: Job, placed: AgentOutput<'placeSite'>): Promise<void> {
  const { db, settings, input } = job;
  const [{ wordpress, notes }, databases] = [foundBy(job), await databaseNames(job)];
  const address = primaryUrl(settings, await getSite(db, input.siteId));
  const inFolder = `WordPress is in the folder ${wordpress?.core}. Addresses that name no file go to the index.php of the web root, so check its permalinks.`;
  const report: SiteImport = {
    file: input.file,
    importedAt: timestamp(job),
    wordpress: wordpress !== null,
    address,
    oldAddress: placed.oldAddress ?? null,
    databases,
    notes: [
      ...databaseNotes(job, databases),
      ...(wordpress?.core ? [printable(inFolder)] : []),
      ...placed.notes,
      ...notes,
    ],
  };
  await db
    .updateTable('sites')
    .set({
      cms: wordpress && 'wordpress',
      wordpress_login: null,
      last_import: JSON.stringify(report),
    })
    .where('id', '=', input.siteId)
    .execute();
  for (const note of report.notes) await job.note(note);
}

async function discardUploads({ agent, input: { upload, dump } }: Job): Promise<void> {
  await agent.call('discardUploads', { uploads: dump ? [upload, dump] : [upload] });
}

async function place(job: Job): Promise<void> {
  const { siteId, upload } = job.input;
  const { wordpress, dumps } = foundBy(job);
  const url = primaryUrl(job.settings, await getSite(job.db, siteId));
  const databases = (await databaseNames(job)).map((name, at) => ({
    name,
    source: dumps[at]?.source,
  }));
  const placing = { siteId, upload, url, wordpress, databases };
  await record(job, await job.agent.call('placeSite', placing, job.signal, job.report));
  await discardUploads(job);
}

async function cleanUp(job: Job): Promise<void | 'too late'> {
  const { siteId, upload, targets = [], holds } = job.input;
  const { applied } = await job.agent.call('endReplacement', { siteId, key: upload });
  await discardUploads(job);
  if (applied) {
    await record(job, { notes: [] });
    return 'too late';
  }
  for (const { id } of targets.filter(({ isNew }) => isNew)) {
    const database = await findDatabase(job.db, id);
    if (database) await eraseDatabase(job, database);
  }
  const site = await findSite(job.db, siteId);
  if (!site || site.deleted_at !== null || !job.input.targets) return;
  await changeNow(job, { kind: 'site', id: siteId }, async (db) => {
    if (holds) await liftHold(db, siteId);
    await job.save({ targets: undefined, holds: false }, db);
  });
}

export const importSiteJob: JobDefinition<Input> = {
  kind: 'import-site',
  timeout: 6 * HOUR,
  steps: [
    { label: 'Unpack and check the upload', run: unpack },
    {
      label: 'Back up the site',
      run: async (job) =>
        void (await backUpFirst(job, job.input.siteId, 'before_import', { unlessEmpty: true })),
    },
    { label: 'Make the database and put the site on hold', run: prepare },
    { label: 'Load the database and put the files in place', run: place },
  ],
  cleanUp,
};
