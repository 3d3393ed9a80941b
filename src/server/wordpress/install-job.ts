import { INSTALL_WORDPRESS } from '../../core/api/jobs.ts';
import { MINUTE } from '../../core/rules/dates.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { eraseDatabase } from '../databases/erase.ts';
import { databaseSpecOf, findDatabase, insertDatabase } from '../databases/queries.ts';
import type { RowOf } from '../db/schema.ts';
import { changeLive, makeLive } from '../desired/changes.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { enqueueJob } from '../jobs/enqueue.ts';
import { ownerAddress } from '../mail/outbox.ts';
import { randomPassword } from '../secrets.ts';
import type { Services } from '../services.ts';
import { liveAgent } from '../sites/live.ts';
import { findSite, getSite, internalUrl, sitePlace, type SiteRecord } from '../sites/queries.ts';

export const HAS_FILES =
  "The site's web root already has files, and installing never overwrites any. Empty it, or create another site.";

export interface WordpressOptions {
  readonly adminUser: string;
  readonly adminEmail?: string;
}

export interface StoredLogin {
  readonly username: string;
  readonly password: string;
}

interface Input extends Required<WordpressOptions> {
  readonly siteId: number;
  readonly databaseId?: number;
}

type Job = JobContext<Input>;

function databaseOf({ db, input }: Job): Promise<RowOf<'databases'> | undefined> {
  return findDatabase(db, input.databaseId ?? 0);
}

async function isInstalled(job: Job): Promise<boolean> {
  const inspection = { siteId: job.input.siteId, databaseName: (await databaseOf(job))?.db_name };
  return (await job.agent.call('inspectWebRoot', inspection)).holds === 'installed';
}

async function updateSite(job: Job, values: Partial<RowOf<'sites'>>): Promise<void> {
  await job.db.updateTable('sites').set(values).where('id', '=', job.input.siteId).execute();
}

async function prepare(job: Job): Promise<void> {
  const { siteId } = job.input;
  const agent = await liveAgent(job, await getSite(job.db, siteId));
  const databaseName = (await databaseOf(job))?.db_name;
  const { holds } = await agent.call('inspectWebRoot', { siteId, databaseName });
  if (holds === 'files') throw new Error(HAS_FILES);
}

async function createDatabase(job: Job): Promise<void> {
  const site = await getSite(job.db, job.input.siteId);
  const bolt = { kind: 'bolt', id: site.bolt_id } as const;
  if (await databaseOf(job)) return makeLive(job, bolt);
  const pending = await changeLive(job, bolt, async (db) => {
    await job.save(
      {
        databaseId: await insertDatabase({ ...job, db }, site.bolt_id, {
          name: site.internal_name,
          siteId: site.id,
        }),
      },
      db,
    );
  });
  if (pending) throw new AgentAwayError(pending);
  await makeLive(job, { kind: 'site', id: site.id });
}

async function copyFiles(job: Job): Promise<void> {
  const { version } = await job.agent.call(
    'stageWordpress',
    { siteId: job.input.siteId },
    job.signal,
  );
  await job.note(`Copied WordPress ${version}.`);
}

async function install(job: Job): Promise<void> {
  const { siteId, adminUser, adminEmail } = job.input;
  const [site, database] = [await getSite(job.db, siteId), await databaseOf(job)];
  if (!database) throw new Error('The database that was made for WordPress is gone.');
  if (await isInstalled(job)) return updateSite(job, { cms: 'wordpress' });
  // Stored first: if we crash just after the install, its password must not be lost.
  const login: StoredLogin = { username: adminUser, password: randomPassword() };
  await updateSite(job, { cms: null, wordpress_login: job.secrets.seal(JSON.stringify(login)) });
  await job.agent.call(
    'installWordpress',
    {
      siteId,
      database: databaseSpecOf(job, database),
      url: internalUrl(job.settings, site, 'http'),
      title: site.title,
      adminUser,
      adminEmail,
      adminPassword: login.password,
    },
    job.signal,
  );
  await updateSite(job, { cms: 'wordpress' });
}

async function cleanUp(job: Job): Promise<void> {
  const site = await findSite(job.db, job.input.siteId);
  if (site && site.applied_revision > 0) {
    await job.agent.call('discardWordpress', { siteId: site.id });
    // It got as far as serving, so its database must stay.
    if (await isInstalled(job)) return updateSite(job, { cms: 'wordpress' });
  }
  const database = await databaseOf(job);
  if (database) await eraseDatabase(job, database);
}

export const installWordpressJob: JobDefinition<Input> = {
  kind: INSTALL_WORDPRESS,
  timeout: 15 * MINUTE,
  steps: [
    { label: 'Prepare the site', run: prepare },
    { label: 'Create the database', run: createDatabase },
    { label: 'Copy WordPress', run: copyFiles },
    { label: 'Install WordPress', run: install },
  ],
  cleanUp,
};

export async function enqueueWordpressInstall(
  services: Services,
  site: SiteRecord,
  { adminUser, adminEmail }: WordpressOptions,
): Promise<number> {
  const owner = await ownerAddress(services, site.customer_id);
  return enqueueJob(services, installWordpressJob, {
    title: `Install WordPress in ${site.title}`,
    input: { siteId: site.id, adminUser, adminEmail: adminEmail ?? owner },
    place: sitePlace(site),
    serverId: site.server_id,
    locks: [site.id],
  });
}
