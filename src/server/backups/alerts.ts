import { BACKUP_OVERDUE } from '../../core/rules/backups.ts';
import { formatDateTime } from '../../core/rules/dates.ts';
import { lostSitesText } from '../../core/rules/overwrite.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { Cause } from '../alerts/causes.ts';
import type { RowOf } from '../db/schema.ts';
import { UNFINISHED } from '../jobs/queries.ts';
import { mailAlert } from '../mail/outbox.ts';
import { recoverJob } from '../overwrite/jobs.ts';
import { timestamp, type Services } from '../services.ts';
import { siteIds } from '../sites/queries.ts';
import { platformBackupState } from './platform-state.ts';
import { sitesToBackUp } from './queries.ts';

type Troubled = Awaited<ReturnType<ReturnType<typeof sitesToBackUp>['execute']>>[number];

function causeOf({ id, bolt_id, title, internal_name }: Troubled, text: string): Cause {
  return {
    subjectId: id,
    text: `${title} (${internal_name}): ${text}`,
    path: webPaths.backups(bolt_id, id),
  };
}

function lastOne(time: string | null | undefined): string {
  return time ? `Its last backup is from ${formatDateTime(time)} UTC.` : 'It has no backup.';
}

function aboutPlatform(text: string): Cause {
  return { subjectId: 0, text: `The platform itself: ${text}`, path: webPaths.servers };
}

export async function failedBackups({ db }: Services): Promise<Cause[]> {
  const sites = await sitesToBackUp(db).where('sites.backup_problem', '>', '').execute();
  const { problem } = await platformBackupState(db);
  return [
    ...(problem ? [aboutPlatform(problem)] : []),
    ...sites.map((site) => causeOf(site, site.backup_problem ?? '')),
  ];
}

/** Those that a job is recovering need nobody. */
export async function lostSites({ db }: Services): Promise<Cause[]> {
  const recovering = db
    .selectFrom('jobs')
    .select('site_id')
    .where('status', 'in', UNFINISHED)
    .where('kind', '=', recoverJob.kind);
  const servers = await siteIds(db)
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .where('sites.lost_at', 'is not', null)
    .where('sites.id', 'not in', recovering)
    .groupBy(['servers.id', 'servers.hostname'])
    .clearSelect()
    .select(({ fn }) => ['servers.id', 'servers.hostname', fn.countAll().as('sites')])
    .execute();
  return servers.map(({ id, hostname, sites }) => ({
    subjectId: id,
    text: `${hostname}: ${lostSitesText(Number(sites))}`,
    path: webPaths.server(id),
  }));
}

export async function overdueBackups(services: Services): Promise<Cause[]> {
  const { db, settings } = services;
  if (settings.backupTime === 'off') return [];
  const limit = timestamp(services, -BACKUP_OVERDUE);
  const old = sitesToBackUp(db)
    .innerJoin('servers', 'servers.id', 'bolts.server_id')
    .where('servers.was_ready', '=', 1)
    .where('sites.created_at', '<', limit);
  const sites = await old
    .where('sites.backup_problem', 'is', null)
    .where(({ eb, or }) =>
      or([eb('sites.backed_up_at', 'is', null), eb('sites.backed_up_at', '<', limit)]),
    )
    .execute();
  const { at = '', problem } = await platformBackupState(db);
  const isPlatformDue =
    !problem && at < limit && (await old.clearLimit().limit(1).executeTakeFirst());
  return [
    ...(isPlatformDue
      ? [aboutPlatform(`${lastOne(at)} On its machine, run \`panel platform backup\`.`)]
      : []),
    ...sites.map((site) => causeOf(site, lastOne(site.backed_up_at))),
  ];
}

/** Call with the alerts that have just been raised, in their transaction, so that each owner is told once. */
export async function mailOwnersOfBackups(
  services: Services,
  alerts: readonly RowOf<'alerts'>[],
): Promise<void> {
  for (const { kind, subject_id } of alerts) {
    if (kind !== 'backup_failed' && kind !== 'backup_overdue') continue;
    const site = await sitesToBackUp(services.db)
      .where('sites.id', '=', subject_id)
      .executeTakeFirst();
    if (!site) continue;
    await mailAlert(
      services,
      { ...site, site_id: site.id },
      {
        subject: `The backup of ${site.title} ${kind === 'backup_failed' ? 'has failed' : 'is overdue'}`,
        paragraphs: [
          ...(site.backup_problem ? [site.backup_problem] : []),
          lastOne(site.backed_up_at),
          'Our staff have been told.',
        ],
        path: webPaths.backups(site.bolt_id, site.id),
      },
    );
  }
}
