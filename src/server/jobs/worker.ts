import { SECOND } from '../../core/rules/dates.ts';
import { repeat, type Loop } from '../../system/waiting.ts';
import { backupJob, lastBackupJob, nightlyBackupJob } from '../backups/backup-job.ts';
import { deleteBoltJob } from '../bolts/delete-job.ts';
import { CERTIFICATE_JOBS } from '../certificates/order-jobs.ts';
import { rebuildJob } from '../cloud/rebuild-job.ts';
import { deleteDatabaseJob, importJob } from '../databases/jobs.ts';
import { tryLease } from '../db/leases.ts';
import { deployJob } from '../deployments/job.ts';
import { makePrimaryJob } from '../domains/primary.ts';
import { scanJob } from '../malware/scan-job.ts';
import { treatmentJob } from '../malware/treatment-job.ts';
import { importSiteJob } from '../moving/import-job.ts';
import { copyJob, recoverJob, restoreJob } from '../overwrite/jobs.ts';
import { clearJob } from '../relocation/clear-job.ts';
import { moveJob } from '../relocation/move-job.ts';
import type { Services } from '../services.ts';
import { deleteSiteJob } from '../sites/delete-job.ts';
import { checkAgainSoon } from '../vulnerabilities/check.ts';
import { updateJob } from '../vulnerabilities/update-job.ts';
import { installWordpressJob } from '../wordpress/install-job.ts';
import type { JobDefinition } from './definition.ts';
import type { Dispatcher, Ticket } from './dispatcher.ts';
import { findJob } from './queries.ts';
import { JobRun } from './run.ts';
import { isDue, leasesOf, runnableJobs } from './runnable.ts';

const DEFINITIONS: readonly JobDefinition[] = [
  installWordpressJob,
  deleteSiteJob,
  deleteBoltJob,
  backupJob,
  nightlyBackupJob,
  lastBackupJob,
  copyJob,
  restoreJob,
  recoverJob,
  deployJob,
  makePrimaryJob,
  importSiteJob,
  importJob,
  deleteDatabaseJob,
  rebuildJob,
  moveJob,
  clearJob,
  updateJob,
  scanJob,
  treatmentJob,
  ...CERTIFICATE_JOBS,
];
/** A job mostly waits for an agent. What a hosting server can bear is the usual limit. */
const MOST_RUNS = 64;

/** After these a site may run other code than its last inventory says. */
const REPLACING_CODE: readonly JobDefinition[] = [
  installWordpressJob,
  copyJob,
  restoreJob,
  recoverJob,
  deployJob,
  importSiteJob,
];

/** Runs the jobs that the dispatcher hands to this process, each under a lease on it and its sites. */
export class JobWorker {
  private readonly active = new Map<number, { run: JobRun; done: Promise<void> }>();
  private readonly loop: Loop;
  private isNudged = false;

  constructor(
    private readonly services: Services,
    private readonly dispatcher: Dispatcher,
  ) {
    this.loop = repeat(
      SECOND,
      () => this.round(),
      (error) => this.report(error),
    );
  }

  /** Has it look for jobs that can start, and offer them to every replica. */
  nudge(): void {
    this.isNudged = true;
    this.loop.nudge();
  }

  async stop(): Promise<void> {
    await this.loop.stop();
    const runs = [...this.active.values()];
    for (const { run } of runs) run.pause();
    await Promise.all(runs.map(({ done }) => done));
  }

  private report(error: unknown, jobId?: number): void {
    this.services.log.error('The job worker failed', error, { jobId });
  }

  private async round(): Promise<void> {
    const { active, dispatcher } = this;
    await this.passOnCancellations();
    if (this.isNudged) {
      this.isNudged = false;
      await dispatcher.offer(await runnableJobs(this.services, DEFINITIONS));
    }
    if (active.size >= MOST_RUNS) return;
    for (const ticket of await dispatcher.take(MOST_RUNS - active.size))
      if (!(await this.start(ticket))) await ticket.close();
  }

  /** Another replica may have taken the request. */
  private async passOnCancellations(): Promise<void> {
    if (this.active.size === 0) return;
    const canceled = this.services.db
      .selectFrom('jobs')
      .select('id')
      .where('id', 'in', [...this.active.keys()])
      .where('cancel_requested', '=', 1);
    for (const { id } of await canceled.execute()) this.active.get(id)?.run.cancel();
  }

  private async start(ticket: Ticket): Promise<boolean> {
    const { services, active } = this;
    const { jobId } = ticket;
    const offered = active.has(jobId) ? undefined : await findJob(services.db, jobId);
    const definition = DEFINITIONS.find(({ kind }) => kind === offered?.kind);
    const lease = offered && definition && (await tryLease(services, leasesOf(offered)));
    if (!lease) return false;
    try {
      // Read again under the lease: another replica may have finished it since it was offered.
      const job = await findJob(services.db, jobId);
      if (!job || !isDue(services, job)) return false;
      const run = new JobRun(services, definition, job, lease);
      const done = run
        .run()
        .then(() =>
          REPLACING_CODE.includes(definition)
            ? checkAgainSoon(services.db, JSON.parse(job.locks) as number[])
            : undefined,
        )
        .finally(() => lease.release())
        .finally(() => active.delete(jobId))
        .then(() => this.nudge())
        .finally(() => ticket.close())
        .catch((error: unknown) => this.report(error, jobId));
      active.set(jobId, { run, done });
      return true;
    } finally {
      if (!active.has(jobId)) await lease.release();
    }
  }
}
