import { randomBytes } from 'node:crypto';
import { link, lstat, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/rules/dates.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { ensureFolder } from '../../system/files.ts';
import { waitUntil } from '../../system/waiting.ts';
import { CustomerFault } from '../faults.ts';
import type { Machine } from '../machine.ts';
import { fingerprintOf } from '../processes/plan.ts';
import { Tracked } from '../processes/tracked.ts';
import { writable } from '../sandbox/bubblewrap.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { HANDED_FOLDER, siteEnvironment } from '../sandbox/site-config.ts';
import { FPM_CONFIG, FPM_SOCKET, FPM_SOCKET_FOLDER, phpFiles, REQUEST_SECONDS } from './config.ts';
import { niceOf } from './nice.ts';
import { runtimeOf } from './runtimes.ts';
import { askStatus } from './status.ts';

export const MASTER_PREFIX = 'php-';
const START_TIMEOUT = 10 * SECOND;

export function phpFingerprint(machine: Machine, spec: SiteSpec): string {
  return fingerprintOf(
    runtimeOf(machine, spec).fpm,
    phpFiles(machine, spec),
    siteEnvironment(spec),
    niceOf(spec),
    spec.legacy,
    machine.groups.branches,
  );
}

/** One PHP-FPM master of one site. Its name is `php-<site id>-<random>`. */
export class Master {
  readonly siteId: number;
  private lastUsed = Date.now();
  private lastAnswered = Date.now();
  private lastAccepted = 0;
  private ending = false;
  private cleaned?: Promise<void>;

  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
    readonly process: Tracked,
  ) {
    this.siteId = Number(process.name.split('-')[1]);
  }

  /** Gives a master that answers, and is not yet published. */
  static async start(machine: Machine, sandboxes: Sandboxes, spec: SiteSpec): Promise<Master> {
    const { layout, ids } = machine;
    const name = `${MASTER_PREFIX}${spec.id}-${randomBytes(3).toString('hex')}`;
    const folder = join(layout.phpBinds, name);
    // Set-group-id, so that the socket gets nginx's group.
    await ensureFolder(folder, { mode: 0o2710, uid: ids.site(spec.id), gid: ids.web });
    const command = sandboxes.command(spec, {
      program: runtimeOf(machine, spec).fpm,
      nice: niceOf(spec),
      args: ['--nodaemonize', '--force-stderr', '-y', `${HANDED_FOLDER}/${FPM_CONFIG}`],
      options: ['--as-pid-1', ...writable(folder, FPM_SOCKET_FOLDER)],
    });
    const process = Tracked.start(layout, name, command, phpFingerprint(machine, spec));
    const master = new Master(machine, sandboxes, process);
    if (await master.becomesReady(join(folder, FPM_SOCKET))) return master;
    const reason = await process.lastWords();
    await master.kill();
    throw new CustomerFault(`PHP did not start: ${reason}`);
  }

  /** Hard links, not symbolic ones: the site could point a link's target elsewhere. */
  async publish(): Promise<void> {
    const aside = `${this.controlSocket}.new`;
    await link(this.controlSocket, aside);
    await rename(aside, this.publicSocket);
    // Renaming over another link to the same socket does nothing, and leaves this name.
    await rm(aside, { force: true });
    this.lastUsed = Date.now();
  }

  async isPublished(): Promise<boolean> {
    const inodes = [this.controlSocket, this.publicSocket].map((path) =>
      lstat(path).then(
        ({ ino }) => ino,
        () => path,
      ),
    );
    return (await inodes[0]) === (await inodes[1]);
  }

  async unpublish(): Promise<void> {
    if (await this.isPublished()) await rm(this.publicSocket, { force: true });
  }

  /** Asks whether anyone but us has connected since the last time. */
  async observe(): Promise<void> {
    const status = await askStatus(this.controlSocket);
    const quiet = status?.working === 0 && status.accepted === this.lastAccepted + 1;
    if (status) this.lastAnswered = Date.now();
    if (!quiet) this.lastUsed = Date.now();
    this.lastAccepted = status?.accepted ?? this.lastAccepted;
  }

  get idleFor(): number {
    return Date.now() - this.lastUsed;
  }

  get silentFor(): number {
    return Date.now() - this.lastAnswered;
  }

  /** Lets an unpublished master finish its requests, then ends it. */
  async drain(): Promise<void> {
    // nginx may have opened the socket just before it was withdrawn.
    await sleep(100);
    const finished = async (): Promise<boolean> =>
      this.ending || !this.process.alive || (await askStatus(this.controlSocket))?.working === 0;
    await waitUntil(finished, REQUEST_SECONDS * SECOND);
    await this.end('SIGQUIT');
  }

  kill(): Promise<void> {
    return this.end('SIGKILL');
  }

  private get controlSocket(): string {
    return join(this.machine.layout.phpControl, this.process.name);
  }

  private get publicSocket(): string {
    return join(this.machine.layout.phpSockets, `${this.siteId}.sock`);
  }

  private async becomesReady(boundSocket: string): Promise<boolean> {
    const linked = (): Promise<boolean> =>
      link(boundSocket, this.controlSocket).then(
        () => true,
        () => !this.process.alive,
      );
    if (!(await waitUntil(linked, START_TIMEOUT)) || !this.process.alive) return false;
    // Checked on our own link, which the site cannot swap afterwards.
    const socket = await lstat(this.controlSocket);
    const owner = this.machine.ids.site(this.siteId) ?? socket.uid;
    if (!socket.isSocket() || socket.uid !== owner) return false;
    const answers = async (): Promise<boolean> =>
      !this.process.alive || (await askStatus(this.controlSocket)) !== undefined;
    if (!(await waitUntil(answers, START_TIMEOUT)) || !this.process.alive) return false;
    this.process.settle(true);
    return true;
  }

  private async end(signal: NodeJS.Signals): Promise<void> {
    this.ending = true;
    await this.unpublish();
    await this.process.stop(signal, 15 * SECOND);
    // A master that drains can be killed as well.
    await (this.cleaned ??= this.removeFiles());
  }

  private async removeFiles(): Promise<void> {
    const { layout } = this.machine;
    await rm(this.controlSocket, { force: true });
    await rm(Tracked.logPath(layout, this.process.name), { force: true });
    await this.sandboxes.removeFolder(this.siteId, join(layout.phpBinds, this.process.name));
  }
}
