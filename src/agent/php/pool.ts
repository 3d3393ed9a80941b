import { dirname } from 'node:path';
import { SECOND } from '../../core/rules/dates.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { Turns, waitUntil } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import { Tracked } from '../processes/tracked.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { writeSiteConfig } from '../sandbox/site-config.ts';
import { repairSiteFolders } from '../sandbox/site-folders.ts';
import { phpFolders } from './config.ts';
import { Master, MASTER_PREFIX, phpFingerprint } from './master.ts';

/** Every site's PHP: started by its first request, swapped on a change, and stopped when idle. */
export class PhpPool {
  private readonly serving = new Map<number, Master>();
  /** The sites whose PHP failed to start for the last visitor who needed it. */
  readonly unwakeable = new Set<number>();
  private readonly draining = new Set<Master>();
  private readonly turns = new Turns<number>();
  private closed = false;

  constructor(
    private readonly machine: Machine,
    private readonly sandboxes: Sandboxes,
    private readonly specOf: (siteId: number) => SiteSpec | undefined,
  ) {}

  /** Takes over the masters that an earlier agent left serving. */
  async adopt(): Promise<void> {
    for (const process of await Tracked.findAll(this.machine.layout, MASTER_PREFIX)) {
      const master = new Master(this.machine, this.sandboxes, process);
      const spec = this.specOf(master.siteId);
      const current = spec && process.fingerprint === phpFingerprint(this.machine, spec);
      if (current && process.alive && (await master.isPublished())) {
        this.serving.set(master.siteId, master);
      } else {
        await this.retire(master);
      }
    }
  }

  wake(siteId: number): Promise<void> {
    return this.turns.take(siteId, async () => {
      const spec = this.specOf(siteId);
      if (!spec || spec.suspended || this.closed)
        throw new Error(`Site ${siteId} is not served here.`);
      const master = this.serving.get(siteId);
      await (master?.process.alive ? master.publish() : this.swap(spec)).catch((error: unknown) => {
        this.unwakeable.add(siteId);
        throw error;
      });
    });
  }

  /** Brings a running master up to the spec, or with `evenAsleep` starts one. If the new one cannot start, the old serves on. */
  refresh(spec: SiteSpec, evenAsleep = false): Promise<void> {
    return this.turns.take(spec.id, async () => {
      const running = this.serving.get(spec.id)?.process.fingerprint;
      if ((running ?? evenAsleep) && running !== phpFingerprint(this.machine, spec))
        await this.swap(spec);
    });
  }

  /** Forgets every compiled script, on disk and in memory, and fails no request. */
  async resetOpcache(spec: SiteSpec): Promise<void> {
    await this.forgetCompiled(spec);
    await this.restart(spec);
  }

  async forgetCompiled(spec: SiteSpec): Promise<void> {
    await this.sandboxes.tryRun(spec, {
      chore: true,
      program: '/usr/bin/find',
      args: [dirname(phpFolders(spec).opcache), '-type', 'f', '-delete'],
    });
  }

  /** Settles once the requests that are now running have ended, or after `timeout`. */
  async outwaitRequests(spec: SiteSpec, timeout: number): Promise<void> {
    await this.restart(spec);
    await waitUntil(() => ![...this.draining].some(({ siteId }) => siteId === spec.id), timeout);
  }

  /** For a site that is closed: its last requests get `timeout` to end, and then its PHP sleeps. */
  async endRequests(siteId: number, timeout: number): Promise<void> {
    await this.turns.take(siteId, async () => {
      const master = this.serving.get(siteId);
      if (master) await this.retire(master);
    });
    await waitUntil(() => ![...this.draining].some((master) => master.siteId === siteId), timeout);
    await this.kill(siteId);
  }

  kill(siteId: number): Promise<void> {
    return this.turns.take(siteId, () => this.killMasters(siteId));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.turns.drain();
    await Promise.all(this.all().map((master) => master.kill()));
  }

  /** The sites whose PHP is awake. */
  awake(): SiteSpec[] {
    return [...this.serving.keys()].flatMap((siteId) => this.specOf(siteId) ?? []);
  }

  async sleepIdle(): Promise<void> {
    const limit = this.machine.settings.phpIdleSeconds * SECOND;
    const check = async (master: Master): Promise<void> => {
      await master.observe();
      await this.turns.take(master.siteId, async () => {
        const unused = master.idleFor >= limit || !master.process.alive;
        if (this.serving.get(master.siteId) !== master) return;
        if (unused) await this.retire(master);
        // What its scripts left running can take every worker's place, and ends with the master.
        else if (master.silentFor >= limit) await this.makeRoom(this.specOf(master.siteId));
      });
    };
    await Promise.all([...this.serving.values()].map(check));
  }

  /** With the present spec: the caller's may be older than a change that came meanwhile. */
  restart({ id }: SiteSpec): Promise<void> {
    return this.turns.take(id, async () => {
      const spec = this.specOf(id);
      if (spec && this.serving.has(id)) await this.swap(spec);
    });
  }

  private all(): Master[] {
    return [...this.serving.values(), ...this.draining];
  }

  private async killMasters(siteId: number): Promise<void> {
    const masters = this.all().filter((master) => master.siteId === siteId);
    this.serving.delete(siteId);
    this.unwakeable.delete(siteId);
    await Promise.all(masters.map((master) => master.kill()));
  }

  /** At its limit of processes a site has no room for a second master. Says whether one fits now. */
  private async makeRoom(spec: SiteSpec | undefined): Promise<boolean> {
    const { groups } = this.machine;
    if (!spec || !(await groups.isCrowded(spec))) return true;
    const hadMaster = this.all().some(({ siteId }) => siteId === spec.id);
    await this.killMasters(spec.id);
    // The kernel counts a process until it has been waited for.
    return waitUntil(async () => !(await groups.isCrowded(spec)), hadMaster ? SECOND : 0);
  }

  /** Without room PHP stays asleep, and the next visitor tries again. */
  private async swap(spec: SiteSpec): Promise<void> {
    if (!(await this.makeRoom(spec))) return;
    const start = (): Promise<Master> => Master.start(this.machine, this.sandboxes, spec);
    await writeSiteConfig(this.machine, spec);
    // PHP refuses to start without its folders, and the site is free to delete them.
    const master = await start().catch(() => repairSiteFolders(this.sandboxes, spec).then(start));
    const old = this.serving.get(spec.id);
    this.serving.set(spec.id, master);
    this.unwakeable.delete(spec.id);
    await master.publish();
    if (old) await this.retire(old);
  }

  /** Withdraws a master now, and ends it in the background once its requests are through. */
  private async retire(master: Master): Promise<void> {
    if (this.serving.get(master.siteId) === master) this.serving.delete(master.siteId);
    this.draining.add(master);
    await master.unpublish();
    void master
      .drain()
      .catch((error: unknown) => this.machine.log.error('PHP did not stop cleanly', error))
      .finally(() => this.draining.delete(master));
  }
}
