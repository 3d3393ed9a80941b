import type { ComponentUpdate } from '../../core/api/vulnerabilities.ts';
import { outcomeText, type UpdateOutcome } from '../../core/rules/vulnerabilities.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { AgentOutput } from '../../host/operations.ts';
import { asFlag, type Db, type RowOf } from '../db/schema.ts';
import { mailAlert } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { getSite, type SiteRecord } from '../sites/queries.ts';
import type { Planned, UpdateOrder } from './plan.ts';

type Outcome = AgentOutput<'updateComponent'>;

interface Circumstances extends UpdateOrder {
  readonly jobId?: number;
  readonly backupId?: number | null;
}

const SUBJECTS: Record<UpdateOutcome, string> = {
  updated: 'has been updated',
  rolled_back: 'was rolled back after an update',
  refused: 'could not be updated',
  skipped: 'could not be updated',
};

export function presentUpdate(row: RowOf<'component_updates'>): ComponentUpdate {
  return {
    id: row.id,
    name: row.name,
    path: row.path,
    fromVersion: row.from_version,
    toVersion: row.to_version,
    outcome: row.outcome,
    reason: row.reason,
    isAutomatic: row.is_automatic === 1,
    jobId: row.job_id,
    backupId: row.backup_id,
    createdAt: row.created_at,
  };
}

export async function outcomesOf(db: Db, plan: readonly Planned[]): Promise<ComponentUpdate[]> {
  const keys = ['', ...plan.map(({ key }) => key)];
  return (
    await db
      .selectFrom('component_updates')
      .selectAll()
      .where('update_key', 'in', keys)
      .orderBy('id')
      .execute()
  ).map(presentUpdate);
}

function mailOf(services: Services, site: SiteRecord, update: ComponentUpdate): Promise<void> {
  const { outcome, backupId } = update;
  return mailAlert(
    services,
    { ...site, site_id: site.id },
    {
      subject: `${update.name} on ${site.title} ${SUBJECTS[outcome]}`,
      paragraphs: [
        outcomeText(update),
        ...(outcome === 'updated' ? [] : ['It is still vulnerable.']),
        ...(outcome === 'rolled_back' || outcome === 'refused'
          ? ['This release is tried again only if you ask for it.']
          : []),
        ...(backupId === null ? [] : [`Backup ${backupId} holds the site as it was before.`]),
      ],
      path: webPaths.siteVulnerabilities(site.bolt_id, site.id),
    },
  );
}

/** Writes the history and the mail together. What holds an automatic update up day after day is told once. */
export function recordOutcome(
  services: Services,
  how: Circumstances,
  { key, component, release }: Planned,
  { outcome, reason }: Outcome,
): Promise<void> {
  const { path, name, version } = component;
  return services.db.transaction().execute(async (db) => {
    const attempt = { site_id: how.siteId, path, from_version: version };
    const last = await db
      .selectFrom('component_updates')
      .selectAll()
      .where(({ and }) => and(attempt))
      .orderBy('id', 'desc')
      .executeTakeFirst();
    const isRepeat = how.automatic && outcome === 'skipped' && last?.reason === reason;
    const values = {
      update_key: key,
      name,
      to_version: release?.version,
      outcome,
      reason,
      is_automatic: asFlag(how.automatic),
      job_id: how.jobId,
      backup_id: how.backupId,
      created_at: timestamp(services),
    };
    if (isRepeat) await db.deleteFrom('component_updates').where('id', '=', last.id).execute();
    const row = await db
      .insertInto('component_updates')
      .values({ ...attempt, ...values })
      .onConflict((known) => known.doNothing())
      .returningAll()
      .executeTakeFirst();
    // Whoever asked has been told why nothing was done.
    const isNews = how.automatic ? !isRepeat : outcome === 'updated' || outcome === 'rolled_back';
    if (row && isNews)
      await mailOf({ ...services, db }, await getSite(db, how.siteId), presentUpdate(row));
  });
}

export async function recordObstacles(
  services: Services,
  how: Circumstances,
  plan: readonly Planned[],
): Promise<void> {
  for (const planned of plan)
    if (planned.obstacle !== undefined)
      await recordOutcome(services, how, planned, { outcome: 'skipped', reason: planned.obstacle });
}
