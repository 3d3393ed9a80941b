import type { ChildProcess } from 'node:child_process';
import { closeSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '../../core/client/transport.ts';
import { errorCode, readIfExists } from '../../system/files.ts';
import { launch, type Command } from '../../system/launch.ts';
import {
  familyOf,
  identify,
  isAlive,
  sendSignal,
  type ProcessId,
} from '../../system/process-id.ts';
import { waitUntil } from '../../system/waiting.ts';
import type { Layout } from '../layout.ts';

/** A bubblewrap command reads its options from this descriptor, which keeps them out of /proc. */
export const OPTIONS_FD = 3;

export interface Startable extends Command {
  readonly sandboxOptions?: readonly string[];
}

export function sendSandboxOptions(child: ChildProcess, options: readonly string[]): void {
  const pipe = child.stdio[OPTIONS_FD] as Writable | null | undefined;
  // If bubblewrap did not start, the child's own error or exit code says so.
  pipe?.on('error', () => undefined).end(options.map((option) => `${option}\0`).join(''));
}

interface Record {
  /** Stands for the command and config, so that only an unchanged process is adopted. */
  fingerprint: string;
  /** The program that does the work. In a sandbox it is bubblewrap's child. */
  main: ProcessId;
  family: ProcessId[];
}

/** A long-lived process that outlives the agent, with a record by which the next one finds it. */
export class Tracked {
  private constructor(
    readonly name: string,
    private readonly layout: Layout,
    private readonly record: Record,
  ) {}

  static logPath(layout: Layout, name: string): string {
    return join(layout.logs, `${name}.log`);
  }

  static start(layout: Layout, name: string, command: Startable, fingerprint: string): Tracked {
    const output = openSync(Tracked.logPath(layout, name), 'a', 0o600);
    const options = command.sandboxOptions ? (['pipe'] as const) : [];
    const child = launch(command, {
      stdio: ['ignore', output, output, ...options],
      detached: true,
    });
    closeSync(output);
    child.on('error', () => undefined).unref();
    const main = identify(child.pid ?? 0) ?? { pid: 0, started: 'never' };
    const tracked = new Tracked(name, layout, { fingerprint, main, family: [main] });
    // Recorded in the same tick, and a sandbox gets its options only afterwards: if we are
    // killed now, nothing runs that the next start does not know of.
    try {
      tracked.save();
    } catch (error) {
      child.kill('SIGKILL');
      throw error;
    }
    if (command.sandboxOptions) sendSandboxOptions(child, command.sandboxOptions);
    return tracked;
  }

  static async find(layout: Layout, name: string): Promise<Tracked | undefined> {
    const text = await readIfExists(join(layout.processes, `${name}.json`));
    const record = parseJson(text ?? '') as Record | undefined;
    return record && new Tracked(name, layout, record);
  }

  static async findAll(layout: Layout, prefix = ''): Promise<Tracked[]> {
    const names = (await readdir(layout.processes))
      .filter((file) => file.startsWith(prefix) && file.endsWith('.json'))
      .map((file) => file.slice(0, -'.json'.length));
    const found = await Promise.all(names.map((name) => Tracked.find(layout, name)));
    return found.filter((tracked) => tracked !== undefined);
  }

  get fingerprint(): string {
    return this.record.fingerprint;
  }

  set fingerprint(fingerprint: string) {
    this.record.fingerprint = fingerprint;
    this.amend();
  }

  get main(): ProcessId {
    return this.record.main;
  }

  get alive(): boolean {
    return isAlive(this.record.main);
  }

  /** Notes the children of a process that is ready, so that they can be ended if it dies first. */
  settle(sandboxed: boolean): void {
    const family = familyOf(this.record.family);
    this.record.family = family;
    this.record.main = family[sandboxed ? 1 : 0] ?? this.record.main;
    this.amend();
  }

  /** Frees its name for another process. */
  recordAs(name: string): Tracked {
    const renamed = new Tracked(name, this.layout, this.record);
    renameSync(this.path, renamed.path);
    return renamed;
  }

  async lastWords(): Promise<string> {
    const log = await readFile(Tracked.logPath(this.layout, this.name), 'utf8').catch(() => '');
    return log.trim().split('\n').slice(-4).join(' ').slice(-600);
  }

  /** Asks with `signal`, and after `grace` kills whatever is left of it. */
  async end(signal: NodeJS.Signals, grace: number): Promise<void> {
    const family = familyOf(this.record.family);
    sendSignal(this.record.main, signal);
    await waitUntil(() => !this.alive, grace);
    const remaining = familyOf(family);
    for (const member of remaining) sendSignal(member, 'SIGKILL');
    await waitUntil(() => !remaining.some(isAlive), 5000);
  }

  /** Ends it, and drops its record. */
  async stop(signal: NodeJS.Signals, grace: number): Promise<void> {
    await this.end(signal, grace);
    await rm(this.path, { force: true });
  }

  private get path(): string {
    return join(this.layout.processes, `${this.name}.json`);
  }

  /** It serves, and its first record leads to it, so a full disk is no reason to give it up. */
  private amend(): void {
    try {
      this.save();
    } catch (error) {
      if (errorCode(error) !== 'ENOSPC') throw error;
      const again = async (): Promise<void> => {
        await sleep(1000, undefined, { ref: false });
        if (this.alive) this.amend();
      };
      again().catch(() => undefined);
    }
  }

  // Not synced: after a power cut the processes are gone too.
  private save(): void {
    writeFileSync(`${this.path}.tmp`, JSON.stringify(this.record), { mode: 0o600 });
    renameSync(`${this.path}.tmp`, this.path);
  }
}
