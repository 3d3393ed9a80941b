import type { CronRun } from '../../core/api/cronjobs.ts';
import { formatDateTime, HOUR } from '../../core/rules/dates.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import type { CronEvent } from '../../host/events.ts';
import { asFlag, type RowOf } from '../db/schema.ts';
import { speaksFor } from '../forwards/queries.ts';
import { mailAlert } from '../mail/outbox.ts';
import { timestamp, type Services } from '../services.ts';
import { findCronjob, selectCronjobs, type CronjobRecord } from './queries.ts';

const RUNS_KEPT = 50;

export function presentRun(row: RowOf<'cron_runs'>): CronRun {
  const { id, status, reason, output } = row;
  return {
    id,
    status,
    reason,
    output,
    cronjobId: row.cronjob_id,
    manual: row.manual === 1,
    exitCode: row.exit_code,
    startedAt: row.created_at,
    endedAt: row.ended_at,
  };
}

/** A job that fails every minute is told of once an hour. Asking for all means all. */
async function notify(
  services: Services,
  job: CronjobRecord,
  { status, reason, output, startedAt }: CronEvent,
): Promise<void> {
  const toldLately = job.mailed_at !== null && job.mailed_at > timestamp(services, -HOUR);
  const isWanted =
    job.notifications === 'all' ||
    (job.notifications === 'errors' && status === 'failed' && !toldLately);
  if (!isWanted || status === 'in_progress' || status === 'skipped') return;
  await services.db
    .updateTable('cronjobs')
    .set({ mailed_at: status === 'failed' ? timestamp(services) : null })
    .where('id', '=', job.id)
    .execute();
  await mailAlert(services, job, {
    subject: `A cronjob of ${job.site_title} has ${status === 'failed' ? 'failed' : 'run'}${job.comment && `: ${job.comment}`}`,
    paragraphs: [
      `${job.command}\nStarted ${formatDateTime(startedAt)} UTC. ${reason ?? ''}`.trim(),
      output.trim() || 'It printed nothing.',
    ],
    path: webPaths.cronjobs(job.bolt_id, job.site_id),
  });
}

/** A run that has ended stays as it is, whatever comes again or late. */
export function recordRun(services: Services, serverId: number, event: CronEvent): Promise<void> {
  return services.db.transaction().execute(async (db) => {
    const job = await findCronjob(db, event.cronjobId);
    if (!job || !(await speaksFor(db, serverId, job))) return;
    const outcome = {
      status: event.status,
      exit_code: event.exitCode,
      reason: event.reason,
      output: event.output,
      ended_at: event.endedAt,
    };
    const written = await db
      .insertInto('cron_runs')
      .values({
        ...outcome,
        cronjob_id: job.id,
        run_key: event.key,
        manual: asFlag(event.manual),
        created_at: event.startedAt,
      })
      .onConflict((known) =>
        known.column('run_key').doUpdateSet(outcome).where('cron_runs.status', '=', 'in_progress'),
      )
      .returning('id')
      .executeTakeFirst();
    if (!written) return;
    await notify({ ...services, db }, job, event);
    const newest = db
      .selectFrom('cron_runs')
      .select('id')
      .where('cronjob_id', '=', job.id)
      .orderBy('id', 'desc')
      .limit(RUNS_KEPT);
    await db
      .deleteFrom('cron_runs')
      .where('cronjob_id', '=', job.id)
      .where('status', '!=', 'in_progress')
      .where('id', 'not in', newest)
      .execute();
  });
}

export async function endInterruptedRuns(
  { db }: Services,
  serverId: number,
  at: string,
): Promise<void> {
  const jobs = selectCronjobs(db)
    .clearSelect()
    .select('cronjobs.id')
    .where('bolts.server_id', '=', serverId);
  await db
    .updateTable('cron_runs')
    .set({ status: 'failed', reason: 'The hosting machine stopped during the run.', ended_at: at })
    .where('status', '=', 'in_progress')
    .where('created_at', '<', at)
    .where('cronjob_id', 'in', jobs)
    .execute();
}
