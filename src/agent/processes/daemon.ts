import { statSync } from 'node:fs';
import { copyFile, rm, truncate } from 'node:fs/promises';
import type { DaemonName } from '../../core/api/servers.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { Turns, waitUntil } from '../../system/waiting.ts';
import { driftLines, ensureFiles } from '../generated.ts';
import type { Machine } from '../machine.ts';
import { bindPath, Predecessors, publish } from './handover.ts';
import { changesOf, type DaemonPlan, planFingerprint } from './plan.ts';
import { Tracked } from './tracked.ts';

const START_TIMEOUT = 60_000;
const LONGEST_BACKOFF = 30_000;
const LOG_LIMIT = 10 * 1024 * 1024;

/** One shared daemon: adopted or started, and started again when it dies. */
export class Daemon<Name extends string = DaemonName> {
  private process?: Tracked;
  private readonly predecessors: Predecessors;
  private failures = 0;
  private nextTry = 0;
  private stopped = false;
  private readonly turns = new Turns();

  constructor(
    private readonly machine: Machine,
    private readonly plan: DaemonPlan<Name>,
  ) {
    this.predecessors = new Predecessors(machine.layout, plan.name, (old) => this.stopProcess(old));
  }

  get name(): Name {
    return this.plan.name;
  }

  get hasPredecessor(): boolean {
    return this.predecessors.exist;
  }

  /** It has stopped, and the last try to start it failed. */
  get isFailing(): boolean {
    return this.failures > 0;
  }

  get isRunning(): boolean {
    return this.process?.alive ?? false;
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      if (!this.isNeeded) return;
      await this.replace();
      this.failures = 0;
    });
  }

  /** Gives what had drifted. */
  async repair(): Promise<string[]> {
    if (!this.isNeeded) return [];
    const drift = await this.inTurn(() => ensureFiles(this.plan.files));
    if (this.plan.mountsFolder && drift.some(({ damage }) => damage === 'was missing'))
      await this.restart();
    return driftLines(this.name, drift);
  }

  /** With `reload`, one that is adopted reloads even if its files are as they were. */
  start({ reload = false } = {}): Promise<void> {
    return this.inTurn(async () => {
      await this.predecessors.adopt();
      const found = (this.process = await Tracked.find(this.machine.layout, this.plan.name));
      if (found?.alive && (await this.plan.isReady()) && (await this.adopt(found, reload)))
        this.settle();
      else if (this.plan.onDemand) await this.startIfNeeded();
      else await this.replace();
    });
  }

  /** Runs a task that talks to the daemon. No restart comes between its calls. */
  use<T>(task: () => Promise<T>): Promise<T> {
    return this.inTurn(async () => {
      await this.revive();
      try {
        return await task();
      } catch (error) {
        if (this.process?.alive && (await this.plan.isReady())) throw error;
        throw this.away();
      }
    });
  }

  supervise(): Promise<void> {
    return this.inTurn(async () => {
      await (this.isNeeded ? this.revive().catch(() => undefined) : this.retire());
      await this.predecessors.endFinished();
      await this.boundLog();
    });
  }

  stop(): Promise<void> {
    this.stopped = true;
    return this.inTurn(async () => {
      await Promise.all([this.end(), this.predecessors.endAll()]);
    });
  }

  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    return this.turns.take('', task);
  }

  private get isNeeded(): boolean {
    return this.plan.onDemand?.isNeeded() ?? true;
  }

  /** Only some sites depend on it, so its failure does not keep the others from being served. */
  private async startIfNeeded(): Promise<void> {
    await this.end();
    if (this.isNeeded) await this.revive().catch(() => undefined);
  }

  private async retire(): Promise<void> {
    [this.failures, this.nextTry] = [0, 0];
    if (this.process && !(await this.plan.onDemand?.isBusy())) await this.end();
  }

  /** Brings a running one up to date without failing a request. Gives false if only a restart can. */
  private async adopt(running: Tracked, mustReload: boolean): Promise<boolean> {
    const { name, sockets, reload, waitsForRestart } = this.plan;
    const { log } = this.machine;
    const changed = changesOf(this.plan, running);
    if (!changed.command && !changed.files && !mustReload) return true;
    try {
      if (sockets && this.isNeeded) {
        await this.predecessors.replace(running, () => this.launch());
      } else if (reload && !changed.command) {
        await ensureFiles(this.plan.files);
        await reload.run(running);
        running.fingerprint = planFingerprint(this.plan);
      } else if (waitsForRestart && !changed.files) {
        log.info(`${name} keeps its earlier options until it is restarted`);
      } else return false;
    } catch (error) {
      this.process = running;
      log.error(`${name} refused its new config, and serves on with the earlier one`, error);
    }
    return true;
  }

  private away(): AgentAwayError {
    return new AgentAwayError(
      `${this.plan.name} is not running. Run \`panel doctor\` on the server.`,
    );
  }

  private settle(): void {
    this.process?.settle(this.plan.command.sandboxOptions !== undefined);
  }

  private async revive(): Promise<void> {
    if (this.process?.alive) return;
    if (this.stopped || Date.now() < this.nextTry) throw this.away();
    if (this.process) this.machine.log.info(`${this.plan.name} has stopped; starting it again`);
    try {
      await this.replace();
      this.failures = 0;
    } catch (error) {
      this.nextTry = Date.now() + Math.min(500 * 2 ** this.failures++, LONGEST_BACKOFF);
      this.machine.log.error(`${this.plan.name} did not start`, error);
      throw this.away();
    }
  }

  private async replace(): Promise<void> {
    await this.end();
    await this.launch();
  }

  private async launch(): Promise<void> {
    const { name, command, sockets = [] } = this.plan;
    const { layout, groups } = this.machine;
    const args = [...command.args, ...((await this.plan.prepare?.()) ?? [])];
    for (const socket of sockets) await rm(bindPath(socket), { force: true });
    await ensureFiles(this.plan.files);
    // It gets its fingerprint once it serves. Until then its predecessor would answer for it.
    const started = Tracked.start(layout, name, groups.amongDaemons({ ...command, args }), '');
    this.process = started;
    const reaches = async (state: () => Promise<boolean>): Promise<boolean> =>
      (await waitUntil(async () => !started.alive || (await state()), START_TIMEOUT)) &&
      started.alive;
    if ((await reaches(() => publish(sockets))) && (await reaches(() => this.plan.isReady()))) {
      started.fingerprint = planFingerprint(this.plan);
      return this.settle();
    }
    const inTime = started.alive ? ` within ${START_TIMEOUT / 1000} seconds` : '';
    await this.end();
    throw new Error(`${name} did not start${inTime}: ${await started.lastWords()}`);
  }

  private stopProcess(process: Tracked): Promise<void> {
    return process.stop(this.plan.stopSignal ?? 'SIGTERM', this.plan.stopGrace ?? 5000);
  }

  private async end(): Promise<void> {
    if (this.process) await this.stopProcess(this.process);
    this.process = undefined;
  }

  private async boundLog(): Promise<void> {
    const path = Tracked.logPath(this.machine.layout, this.plan.name);
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= LOG_LIMIT) return;
    await copyFile(path, `${path}.1`).finally(() => truncate(path));
  }
}
