import type { Insertable } from 'kysely';
import type { BackupKind } from '../../core/api/backups.ts';
import { EXTRA_BACKUPS_KEPT } from '../../core/rules/backups.ts';
import { DAY } from '../../core/rules/dates.ts';
import { AgentRefusal } from '../../host/operations.ts';
import { getBolt } from '../bolts/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import { databasesOfBolt, databasesOfSite } from '../databases/queries.ts';
import type { Tables } from '../db/schema.ts';
import type { JobContext } from '../jobs/definition.ts';
import { agentFor } from '../servers/agent-client.ts';
import { timestamp, type Services } from '../services.ts';
import { findSite, getSite, type SiteRecord } from '../sites/queries.ts';
import { learnHoldings } from './holdings.ts';
import { originOf } from './origin.ts';
import { repositoryOf } from './repositories.ts';

interface Taking {
  readonly note?: string;
  /** Those that the job itself has just made. */
  readonly exceptDatabases?: readonly number[];
  readonly unlessEmpty?: boolean;
}

type Values = Insertable<Tables['backups']>;

/** All that a backup's record says of its site. */
export async function recordFor(
  services: Services,
  site: SiteRecord,
  kind: BackupKind,
  names: readonly string[],
): Promise<Values> {
  const { db } = services;
  const bolt = await getBolt(db, site.bolt_id);
  const known = await databasesOfBolt(db, bolt.id);
  const databases = names.map((dbName) => ({
    dbName,
    name: known.find(({ db_name }) => db_name === dbName)?.name ?? dbName,
  }));
  return {
    site_id: site.id,
    bolt_id: bolt.id,
    server_id: site.server_id,
    kind,
    site_title: site.title,
    origin: JSON.stringify(originOf(services, site)),
    databases: JSON.stringify(databases),
    created_at: timestamp(services),
    expires_at: timestamp(services, planOf(bolt).backupDays * DAY),
  };
}

export function recordBackup(services: Services, values: Values): Promise<number> {
  return services.db.transaction().execute(async (trx) => {
    const { id } = await trx
      .insertInto('backups')
      .values(values)
      .returning('id')
      .executeTakeFirstOrThrow();
    await trx
      .updateTable('sites')
      .set(
        values.snapshot
          ? { backed_up_at: values.created_at, backup_problem: null }
          : { backup_problem: values.problem },
      )
      .where('id', '=', values.site_id)
      .execute();
    const newest = trx
      .selectFrom('backups')
      .select('id')
      .where('site_id', '=', values.site_id)
      .where('kind', '!=', 'nightly')
      .where('snapshot', 'is not', null)
      .orderBy('id', 'desc');
    const surplus = (await newest.execute()).slice(EXTRA_BACKUPS_KEPT).map((row) => row.id);
    await trx
      .updateTable('backups')
      .set({ expires_at: values.created_at })
      .where('id', 'in', [0, ...surplus])
      .execute();
    return id;
  });
}

/** Gives the backup's id, or null if `unlessEmpty` found nothing to keep. A failure is recorded too. */
export async function backUp(
  job: JobContext<unknown>,
  siteId: number,
  kind: BackupKind,
  { note, exceptDatabases = [], unlessEmpty = false }: Taking = {},
): Promise<number | null> {
  const site = await getSite(job.db, siteId);
  // The job may have waited for a machine, and got its empty replacement.
  await learnHoldings(job, site.server_id);
  const { lost_at } = await getSite(job.db, siteId);
  if (lost_at !== null && (kind === 'nightly' || site.lost_at === null))
    throw new Error(`${site.title} has lost its contents, and awaits its recovery.`);
  const databases = (await databasesOfSite(job.db, siteId))
    .filter(({ id }) => !exceptDatabases.includes(id))
    .map(({ db_name }) => db_name);
  const values = { ...(await recordFor(job, site, kind, databases)), note, job_id: job.id };
  const input = {
    siteId,
    repository: await repositoryOf(job, site.bolt_id),
    databases,
    unlessEmpty,
  };
  const { taken } = await agentFor(job, { id: site.server_id })
    .call('takeBackup', input, job.signal, job.report)
    .catch(async (error: unknown) => {
      if (error instanceof AgentRefusal)
        await recordBackup(job, { ...values, problem: error.message });
      throw error;
    });
  if (!taken) return null;
  for (const warning of taken.warnings) await job.note(warning);
  const id = await recordBackup(job, {
    ...values,
    snapshot: taken.snapshot,
    file_size: Math.ceil(taken.fileBytes / 1024),
    dump_size: Math.ceil(taken.dumpBytes / 1024),
    problem: taken.warnings.join(' ') || null,
  });
  await job.note(`Backup ${id} holds ${site.title}.`);
  return id;
}

/**
 * The step before a job overwrites or deletes a site. If the backup fails, so does the job, unless it
 * was ordered with `skipBackup`: a full disk or a wrecked database must not be a dead end.
 */
export async function backUpFirst(
  job: JobContext<{ readonly skipBackup?: boolean }>,
  siteId: number,
  kind: BackupKind,
  taking?: Taking,
): Promise<number | null> {
  const site = await findSite(job.db, siteId);
  if (job.input.skipBackup || !site || site.applied_revision === 0) return null;
  return backUp(job, siteId, kind, taking).catch((error: unknown) => {
    if (!(error instanceof AgentRefusal)) throw error;
    throw new Error(
      `Nothing was changed, since the backup that comes first failed. ${error.message} To go on without one, start again and skip the backup.`,
    );
  });
}
