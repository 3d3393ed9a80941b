import { SECOND } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { hasSiteFolder } from '../sandbox/site-folders.ts';
import type { Stack } from '../stack.ts';

/** Measures one site at a time, so that a machine with many is never busy with it. */
export class DiskUse {
  private readonly measuredAt = new Map<number, number>();
  private databasesAt = 0;
  private readonly stopper = new AbortController();

  constructor(private readonly stack: Stack) {}

  /** Its files have just changed a lot. */
  expire(siteId: number): void {
    this.measuredAt.delete(siteId);
    this.databasesAt = 0;
  }

  stop(): void {
    this.stopper.abort();
  }

  async measureNext(): Promise<void> {
    const { machine, sites, bolts, databases, sandboxes, counters } = this.stack;
    const stale = Date.now() - machine.settings.storageSeconds * SECOND;
    if (this.databasesAt < stale) {
      this.databasesAt = Date.now();
      const names = bolts.all().flatMap((bolt) => bolt.databases.map(({ name }) => name));
      if (names.length > 0)
        counters.measured('databases', await databases.sizes(names).catch(() => ({})));
    }
    const ageOf = ({ id }: SiteSpec): number => this.measuredAt.get(id) ?? 0;
    const [spec] = sites
      .all()
      .filter((site) => ageOf(site) < stale && hasSiteFolder(sandboxes, site))
      .sort((a, b) => ageOf(a) - ageOf(b));
    const { signal } = this.stopper;
    if (!spec || signal.aborted) return;
    this.measuredAt.set(spec.id, Date.now());
    // What it cannot read is left out, and its exit code says no more than that.
    const { stdout } = await sandboxes.tryRun(
      spec,
      { program: '/usr/bin/du', args: ['-sk', sitePaths(spec.key).root], nice: 19 },
      { signal },
    );
    const size = /^\d+/.exec(stdout)?.[0];
    if (size) counters.measured('files', { [spec.id]: Number(size) });
  }
}
