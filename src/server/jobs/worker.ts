import { hasEnded } from '../../core/api/jobs.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { repeat, type Loop } from '../../system/waiting.ts';
import { backupJob, lastBackupJob, nightlyBackupJob } from '../backups/backup-job.ts';
import { deleteBoltJob } from '../bolts/delete-job.ts';
import { CERTIFICATE_JOBS } from '../certificates/order-jobs.ts';
import { rebuildJob } from '../cloud/rebuild-job.ts';
import { deleteDatabaseJob, importJob } from '../databases/jobs.ts';
import { tryLease, type Lease } from '../db/leases.ts';
import { deployJob } from '../deployments/job.ts';
import { makePrimaryJob } from '../domains/primary.ts';
import { scanJob } from '../malware/scan-job.ts';
import { treatmentJob } from '../malware/treatment-job.ts';
import { importSiteJob } from '../moving/import-job.ts';
import { copyJob, recoverJob, restoreJob } from '../overwrite/jobs.ts';
import { clearJob } from '../relocation/clear-job.ts';
import { moveJob } from '../relocation/move-job.ts';
import { timestamp, type Services } from '../services.ts';
import { deleteSiteJob } from '../sites/delete-job.ts';
import { checkAgainSoon } from '../vulnerabilities/check.ts';
import { updateJob } from '../vulnerabilities/update-job.ts';
import { installWordpressJob } from '../wordpress/install-job.ts';
import type { JobDefinition } from './definition.ts';
import { findJob, selectJobs, serverObstacle, UNFINISHED, type JobRecord } from './queries.ts';
import { JobRun } from './run.ts';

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
const AT_ONCE = { usual: 4, background: 2 };
type Lane = keyof typeof AT_ONCE;

function laneOf(job: JobRecord): Lane {
  return DEFINITIONS.find(({ kind }) => kind === job.kind)?.background ? 'background' : 'usual';
}

/** After these a site may run other code than its last inventory says. */
const REPLACING_CODE: readonly JobDefinition[] = [
  installWordpressJob,
  copyJob,
  restoreJob,
  recoverJob,
  deployJob,
  importSiteJob,
];

function locksOf(job: JobRecord): string[] {
  return (JSON.parse(job.locks) as number[]).map((siteId) => `work on site ${siteId}`);
}

/**
 * Runs jobs in this process. A job is claimed by its lease, so one that is "in progress" with no
 * lease belonged to a process that died, and is taken up like any other.
 */
export class JobWorker {
  private readonly active = new Map<number, { run: JobRun; lane: Lane; done: Promise<void> }>();
  private readonly loop: Loop;

  constructor(private readonly services: Services) {
    this.loop = repeat(
      SECOND,
      () => this.round(),
      (error) => this.report(error),
    );
  }

  nudge(): void {
    this.loop.nudge();
  }

  async stop(): Promise<void> {
    await this.loop.stop();
    const runs = [...this.active.values()];
    for (const { run } of runs) run.pause();
    await Promise.all(runs.map(({ done }) => done));
  }

  private report(error: unknown): void {
    this.services.log.error('The job worker failed', error);
  }

  private async round(): Promise<void> {
    const { services, active } = this;
    const jobs = selectJobs(services.db).where('jobs.status', 'in', UNFINISHED).orderBy('jobs.id');
    // An earlier job that waits its turn for a site keeps later ones from passing it.
    const spokenFor = new Set<string>();
    for (const job of await jobs.execute()) {
      if (job.cancel_requested) active.get(job.id)?.run.cancel();
      const locks = locksOf(job);
      const isDue =
        job.run_after <= timestamp(services) && !locks.some((lock) => spokenFor.has(lock));
      for (const lock of locks) spokenFor.add(lock);
      if (active.has(job.id) || !isDue || !this.hasRoomIn(laneOf(job))) continue;
      // A crashed job runs even so, finds its server away, and goes back to "pending".
      if (job.status === 'pending' && serverObstacle(job) !== null) continue;
      const lease = await tryLease(services, [`job ${job.id}`, ...locks]);
      if (lease) await this.start(job.id, lease);
    }
  }

  private hasRoomIn(lane: Lane): boolean {
    return [...this.active.values()].filter((each) => each.lane === lane).length < AT_ONCE[lane];
  }

  private async start(jobId: number, lease: Lease): Promise<void> {
    // Read again under the lease: another worker may have finished it since the list was read.
    const job = await findJob(this.services.db, jobId);
    const definition = DEFINITIONS.find(({ kind }) => kind === job?.kind);
    if (!job || !definition || hasEnded(job)) return lease.release();
    const run = new JobRun(this.services, definition, job);
    const done = run
      .run()
      .then(() =>
        REPLACING_CODE.includes(definition)
          ? checkAgainSoon(this.services.db, JSON.parse(job.locks) as number[])
          : undefined,
      )
      .finally(() => lease.release())
      .then(
        () => this.nudge(),
        (error: unknown) => this.report(error),
      )
      .finally(() => this.active.delete(jobId));
    this.active.set(jobId, { run, lane: laneOf(job), done });
  }
}
