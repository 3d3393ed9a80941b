import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { copyFile, truncate } from 'node:fs/promises';
import type { DaemonName } from '../../core/api/servers.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { Turns, waitUntil } from '../../system/waiting.ts';
import { driftLines, ensureFiles, type Generated } from '../generated.ts';
import type { Machine } from '../machine.ts';
import { Tracked, type Startable } from './tracked.ts';

const START_TIMEOUT = 60_000;
const LONGEST_BACKOFF = 30_000;
const LOG_LIMIT = 10 * 1024 * 1024;

export interface DaemonPlan {
  readonly name: DaemonName;
  readonly command: Startable;
  /** Written before each start. With the command, they decide whether a running daemon can be adopted. */
  readonly files: readonly Generated[];
  /** It has their folder mounted, and so would not see one that was made again. */
  readonly mountsFolder?: true;
  /** It runs only while it is needed, and then until it is no longer busy. */
  readonly onDemand?: { isNeeded(): boolean; isBusy(): Promise<boolean> };
  readonly stopSignal?: NodeJS.Signals;
  readonly stopGrace?: number;
  /** Runs before each start. */
  prepare?(): Promise<void>;
  isReady(): Promise<boolean>;
}

export function fingerprintOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** One shared daemon: adopted or started, and started again when it dies. */
export class Daemon {
  private process?: Tracked;
  private failures = 0;
  private nextTry = 0;
  private stopped = false;
  private readonly turns = new Turns();

  constructor(
    private readonly machine: Machine,
    private readonly plan: DaemonPlan,
  ) {}

  get name(): DaemonName {
    return this.plan.name;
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

  start(): Promise<void> {
    return this.inTurn(async () => {
      this.process = await Tracked.find(this.machine.layout, this.plan.name);
      const usable = this.process?.alive && this.process.fingerprint === this.fingerprint;
      if (usable && (await this.plan.isReady())) this.settle();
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
      await this.boundLog();
    });
  }

  stop(): Promise<void> {
    this.stopped = true;
    return this.inTurn(() => this.end());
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

  private get fingerprint(): string {
    return fingerprintOf(this.plan.command, this.plan.files);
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
    const { name, command } = this.plan;
    await this.end();
    await this.plan.prepare?.();
    await ensureFiles(this.plan.files);
    const started = Tracked.start(this.machine.layout, name, command, this.fingerprint);
    this.process = started;
    const ended = async (): Promise<boolean> => !started.alive || (await this.plan.isReady());
    if ((await waitUntil(ended, START_TIMEOUT)) && started.alive) return this.settle();
    await this.end();
    throw new Error(`${name} did not start: ${await started.lastWords()}`);
  }

  private async end(): Promise<void> {
    await this.process?.stop(this.plan.stopSignal ?? 'SIGTERM', this.plan.stopGrace ?? 5000);
    this.process = undefined;
  }

  private async boundLog(): Promise<void> {
    const path = Tracked.logPath(this.machine.layout, this.plan.name);
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size <= LOG_LIMIT) return;
    await copyFile(path, `${path}.1`).finally(() => truncate(path));
  }
}
