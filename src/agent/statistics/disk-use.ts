import { SECOND } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { Measured } from '../../host/events.ts';
import type { BoltSpec, SiteSpec } from '../../host/specs.ts';
import { hasSiteFolder } from '../sandbox/site-folders.ts';
import type { Stack } from '../stack.ts';

/** Measures one site at a time, so that a machine with many is never busy with it. */
export class DiskUse {
  private readonly measuredAt = new Map<number, number>();
  private databasesAt = 0;
  private readonly asked = new Map<number, Promise<Measured>>();
  private readonly stopper = new AbortController();

  constructor(private readonly stack: Stack) {}

  /** The databases, and this site's files, may just have changed a lot. */
  expire(siteId = 0): void {
    this.measuredAt.delete(siteId);
    this.databasesAt = 0;
  }

  stop(): void {
    this.stopper.abort();
  }

  async measureNext(): Promise<void> {
    const { machine, sites, bolts, sandboxes, quotas } = this.stack;
    const stale = Date.now() - machine.settings.storageSeconds * SECOND;
    if (this.databasesAt < stale) {
      this.databasesAt = Date.now();
      await this.measureDatabases(bolts.all());
    }
    const ageOf = ({ id }: SiteSpec): number => this.measuredAt.get(id) ?? 0;
    const [spec] = sites
      .all()
      .filter((site) => ageOf(site) < stale && hasSiteFolder(sandboxes, site))
      .sort((a, b) => ageOf(a) - ageOf(b));
    const { signal } = this.stopper;
    if (!spec || signal.aborted) return;
    await this.measureFiles(spec);
    // Here, where it holds up no change: a site that is older than the quotas has every file to mark.
    if (sites.get(spec.id)) await quotas.enrol(sandboxes, spec, signal);
  }

  /** Out of turn. Those who ask while it runs share its answer. */
  measureBolt(boltId: number): Promise<Measured> {
    const measuring =
      this.asked.get(boltId) ?? this.measureAllOf(boltId).finally(() => this.asked.delete(boltId));
    this.asked.set(boltId, measuring);
    return measuring;
  }

  private async measureAllOf(boltId: number): Promise<Measured> {
    const { sites, bolts } = this.stack;
    const files: Measured['files'] = {};
    for (const spec of sites.all().filter(({ identity }) => identity?.boltId === boltId))
      Object.assign(files, await this.measureFiles(spec));
    return { files, databases: await this.measureDatabases([bolts.get(boltId) ?? []].flat()) };
  }

  private async measureDatabases(bolts: readonly BoltSpec[]): Promise<Measured['databases']> {
    const names = bolts.flatMap((bolt) => bolt.databases.map(({ name }) => name));
    if (names.length === 0) return {};
    const sizes = await this.stack.databases.sizes(names).catch(() => ({}));
    this.stack.counters.measured('databases', sizes);
    return sizes;
  }

  private async measureFiles(spec: SiteSpec): Promise<Measured['files']> {
    this.measuredAt.set(spec.id, Date.now());
    // What it cannot read is left out, and its exit code says no more than that.
    const { stdout } = await this.stack.sandboxes.tryRun(
      spec,
      { chore: true, program: '/usr/bin/du', args: ['-sk', sitePaths(spec.key).root], nice: 19 },
      { signal: this.stopper.signal },
    );
    const size = /^\d+/.exec(stdout)?.[0];
    if (!size) return {};
    const sizes = { [spec.id]: Number(size) };
    this.stack.counters.measured('files', sizes);
    return sizes;
  }
}
