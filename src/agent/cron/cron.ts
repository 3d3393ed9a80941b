import { randomUUID } from 'node:crypto';
import { nextRun } from '../../core/rules/cron-times.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { countOf, messageOf } from '../../core/rules/text.ts';
import type { CronEvent } from '../../host/events.ts';
import type { CronSpec, SiteSpec } from '../../host/specs.ts';
import { exitText } from '../faults.ts';
import type { SiteLogs } from '../logs/site-logs.ts';
import type { Machine } from '../machine.ts';
import { niceOf } from '../php/nice.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Spool } from '../spool.ts';

// A fixed script, with the customer's command as its argument only.
const ENTER = 'cd -- "$1" 2>/dev/null; exec /bin/bash -c "$2" 2>&1';

interface Running {
  readonly siteId: number;
  readonly stopper: AbortController;
  readonly done: Promise<void>;
}

/** Runs every site's cronjobs, one run of each at a time. It needs no server. */
export class Cron {
  /** By job, schedule and zone, so that a change of any plans afresh. */
  private due = new Map<string, number>();
  private readonly running = new Map<number, Running>();

  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
    private readonly spool: Spool,
    private readonly logs: SiteLogs,
  ) {}

  /** Starts what is due. Turns that were missed while no agent ran are not made up. */
  async tick(sites: readonly SiteSpec[], now = Date.now()): Promise<void> {
    const last = this.due;
    this.due = new Map();
    for (const site of sites) {
      for (const job of site.cronjobs.filter(({ active }) => active)) {
        const plan = `${job.id} ${job.schedule} ${site.timeZone}`;
        const due = last.get(plan);
        // A turn that finds the site at its limit waits for room.
        if (due !== undefined && due <= now && !this.running.has(job.id) && this.isFull(site)) {
          this.due.set(plan, due);
          continue;
        }
        this.due.set(
          plan,
          due !== undefined && due > now ? due : nextRun(job.schedule, site.timeZone, now),
        );
        if (due !== undefined && due <= now) await this.start(site, job, false);
      }
    }
  }

  async start(site: SiteSpec, job: CronSpec, manual: boolean): Promise<CronEvent> {
    const startedAt = new Date().toISOString();
    const event: CronEvent = {
      kind: 'cron',
      key: randomUUID(),
      cronjobId: job.id,
      manual,
      startedAt,
      status: 'in_progress',
      exitCode: null,
      reason: null,
      output: '',
      endedAt: null,
    };
    const { maxCron } = site.php.workers;
    if (this.running.has(job.id) || this.isFull(site)) {
      return this.report(site, job, {
        ...event,
        status: 'skipped',
        reason: this.running.has(job.id)
          ? 'The last run was still going.'
          : `The site already runs ${countOf(maxCron, 'cronjob')}, which is its limit.`,
        endedAt: startedAt,
      });
    }
    const stopper = new AbortController();
    const reported = this.report(site, job, event);
    const done = this.run(site, job, stopper).then(async (end) => {
      this.running.delete(job.id);
      await this.report(site, job, { ...event, ...end, endedAt: new Date().toISOString() });
    });
    this.running.set(job.id, { siteId: site.id, stopper, done });
    return reported;
  }

  /** Ends all runs, or those of one site's jobs that are not `kept`. */
  async end(reason: string, siteId?: number, kept: readonly CronSpec[] = []): Promise<void> {
    const ending = [...this.running].filter(
      ([id, run]) => run.siteId === (siteId ?? run.siteId) && !kept.some((job) => job.id === id),
    );
    for (const [, { stopper }] of ending) stopper.abort(reason);
    await Promise.all(ending.map(([, { done }]) => done));
  }

  isRunning(siteId: number): boolean {
    return [...this.running.values()].some((run) => run.siteId === siteId);
  }

  private isFull({ id, php }: SiteSpec): boolean {
    return (
      [...this.running.values()].filter(({ siteId }) => siteId === id).length >= php.workers.maxCron
    );
  }

  private async run(
    site: SiteSpec,
    job: CronSpec,
    stopper: AbortController,
  ): Promise<Partial<CronEvent>> {
    const { cronSeconds } = this.machine.settings;
    const timer = setTimeout(
      () => stopper.abort(`It was stopped at the limit of ${cronSeconds} seconds.`),
      cronSeconds * SECOND,
    );
    const { signal } = stopper;
    try {
      const command = {
        program: '/bin/sh',
        nice: niceOf(site),
        args: ['-c', ENTER, 'cron', sitePaths(site.key).home, job.command],
      };
      const { code, stdout, stderr } = await this.sandboxes.tryRun(site, command, { signal });
      const reason = signal.aborted
        ? String(signal.reason)
        : code === 0
          ? null
          : `It ${exitText(code)}.`;
      // PostgreSQL cannot store a NUL.
      return {
        status: reason ? 'failed' : 'completed',
        exitCode: code,
        reason,
        output: (stdout + stderr).replaceAll('\0', ''),
      };
    } catch (error) {
      return { status: 'failed', reason: `It could not be started: ${messageOf(error)}` };
    } finally {
      clearTimeout(timer);
    }
  }

  /** A full disk must not stop the jobs themselves. */
  private async report(site: SiteSpec, job: CronSpec, event: CronEvent): Promise<CronEvent> {
    const { status, reason, output } = event;
    const said =
      status === 'in_progress'
        ? [`started: ${job.command}`]
        : [...output.split('\n').filter(Boolean), `${status}. ${reason ?? ''}`.trim()];
    this.logs.append(
      site.id,
      'cron',
      said.map((line) => `${new Date().toISOString()} cronjob ${job.id} ${line}`),
    );
    await this.spool
      .add(event)
      .catch((error: unknown) => this.machine.log.error('A cron result was lost', error));
    return event;
  }
}
