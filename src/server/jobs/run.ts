import type { Updateable } from 'kysely';
import type { Job, Progress } from '../../core/api/jobs.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import { messageOf, printable } from '../../core/rules/text.ts';
import { AgentAwayError, type Report } from '../../host/operations.ts';
import { lacksRoom, LeaseLostError } from '../db/interruptions.ts';
import { Lease } from '../db/leases.ts';
import type { Db, Tables } from '../db/schema.ts';
import { agentFor } from '../servers/agent-client.ts';
import { checkServer } from '../servers/monitor.ts';
import { getServer } from '../servers/queries.ts';
import { type Services, timestamp, traced } from '../services.ts';
import { isNoFailure, type JobContext, type JobDefinition } from './definition.ts';
import { stepsOf, type JobRecord } from './queries.ts';

const CRASHES_ALLOWED = 3;

/** One run of one job, from its first unfinished step to its end or its next pause. */
export class JobRun {
  private readonly stopper = new AbortController();
  private readonly steps: Job['steps'];
  private input: object;
  private canceled: boolean;
  private paused = false;
  private step: number | null = null;

  private readonly services: Services;

  constructor(
    services: Services,
    private readonly definition: JobDefinition,
    private readonly job: JobRecord,
    private readonly lease: Lease,
  ) {
    const trace = { requestId: job.request_id ?? undefined, jobId: job.id, run: job.runs + 1 };
    this.services = traced(lease.fence(services), trace);
    lease.signal.addEventListener('abort', () => this.stopper.abort(lease.signal.reason));
    this.steps = stepsOf(job);
    this.input = JSON.parse(job.input) as object;
    this.canceled = job.cancel_requested === 1;
  }

  cancel(): void {
    this.canceled = true;
    this.stopper.abort(new Error('The job was canceled.'));
  }

  /** The server is stopping. The job goes on after the next start. */
  pause(): void {
    this.paused = true;
    this.stopper.abort(new AgentAwayError('The panel is stopping.'));
  }

  async run(): Promise<void> {
    const { timeout } = this.definition;
    const tooLong = new Error(`The job took longer than ${timeout / MINUTE} minutes.`);
    const timer = setTimeout(() => this.stopper.abort(tooLong), timeout);
    try {
      const context = await this.begin();
      // A run that was cut short while cleaning up has its failure on record already.
      const failure = this.job.error ?? (await this.runSteps(context));
      if (failure === null) return await this.end('completed');
      if (!this.canceled) await this.update({ error: failure });
      if ((await this.cleanUp(context)) === 'too late') return await this.completeAnyway();
      await this.end(this.canceled ? 'canceled' : 'failed');
    } catch (error) {
      // After an interruption it stays "in progress", as after a crash.
      if (!(error instanceof AgentAwayError) && !lacksRoom(error)) throw error;
      await this.postpone();
    } finally {
      clearTimeout(timer);
    }
  }

  /** Waits for room to say so, since a job that was left "in progress" would count as crashed. */
  private async postpone(): Promise<void> {
    for (;;) {
      try {
        if (!this.paused) await checkServer(this.services, this.job.server_id);
        return await this.update({
          status: 'pending',
          run_after: timestamp(this.services, SECOND),
        });
      } catch (error) {
        if (this.paused || !lacksRoom(error)) throw error;
        await this.services.clock.sleep(SECOND);
      }
    }
  }

  private async begin(): Promise<JobContext<unknown>> {
    const { services, job } = this;
    const crashed = job.status === 'in_progress';
    if (crashed) await this.note('Resuming after an interruption.');
    if (crashed && job.crashes >= CRASHES_ALLOWED) {
      this.stopper.abort(new Error('The job was interrupted too many times.'));
    }
    await this.update({
      status: 'in_progress',
      crashes: job.crashes + Number(crashed),
      runs: job.runs + 1,
    });
    services.log.debug('A job runs', { kind: job.kind });
    const server = await getServer(services.db, job.server_id);
    return {
      ...services,
      id: job.id,
      server,
      agent: agentFor(services, server),
      signal: this.stopper.signal,
      input: this.input,
      note: (line) => this.note(line),
      report: (report) => this.report(report),
      // The same object, so that each step's context sees what an earlier one saved.
      save: (more, trx) =>
        this.update({ input: JSON.stringify(Object.assign(this.input, more)) }, trx),
    };
  }

  /** Gives the reason if a step fails. Throws if the job must wait for its server. */
  private async runSteps(context: JobContext<unknown>): Promise<string | null> {
    if (this.canceled) this.cancel();
    for (const [index, step] of this.definition.steps.entries()) {
      if (this.steps[index]?.status === 'completed') continue;
      try {
        context.signal.throwIfAborted();
        this.step = index;
        await this.markStep(index, step.label, 'in_progress');
        await step.run(context);
        await this.markStep(index, step.label, 'completed');
      } catch (error) {
        if (isNoFailure(error)) throw error;
        await this.markStep(index, step.label, this.canceled ? 'canceled' : 'failed');
        await this.note(`${step.label}: ${messageOf(error)}`);
        return messageOf(error);
      }
    }
    return null;
  }

  private async completeAnyway(): Promise<void> {
    await this.note('The work had been done by then, and stands.');
    const steps = this.steps.map(({ label }) => ({ label, status: 'completed' }));
    await this.update({ error: null, steps: JSON.stringify(steps) });
    await this.end('completed');
  }

  private async cleanUp(context: JobContext<unknown>): Promise<void | 'too late'> {
    try {
      return await this.definition.cleanUp?.({ ...context, signal: this.lease.signal });
    } catch (error) {
      if (isNoFailure(error)) throw error;
      await this.note(`Cleaning up failed: ${messageOf(error)}`);
    }
  }

  private async report({ line, percent }: Report): Promise<void> {
    if (line !== undefined) await this.note(line);
    const [index, step] = [this.step ?? 0, this.steps[this.step ?? 0]];
    if (step && percent !== undefined) await this.markStep(index, step.label, step.status, percent);
  }

  private markStep(
    index: number,
    label: string,
    status: Progress,
    percent?: number,
  ): Promise<void> {
    this.steps[index] = { label, status, percent };
    return this.update({ steps: JSON.stringify(this.steps) });
  }

  private async end(status: Progress): Promise<void> {
    await this.update({ status, finished_at: timestamp(this.services) });
    this.services.log.debug('A job has ended', { kind: this.job.kind, status });
  }

  private async update(
    values: Updateable<Tables['jobs']>,
    db: Db = this.services.db,
  ): Promise<void> {
    const own = db.updateTable('jobs').where('id', '=', this.job.id).where(this.lease.isHeld());
    if (!(await own.set(values).returning('id').executeTakeFirst())) throw new LeaseLostError();
  }

  private async note(line: string): Promise<void> {
    const entry = {
      job_id: this.job.id,
      step: this.step,
      line: printable(line),
      created_at: timestamp(this.services),
    };
    await this.services.db.insertInto('job_logs').values(entry).execute();
  }
}
