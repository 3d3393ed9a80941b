import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SECOND } from '../../core/rules/dates.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { PRIVATE_FILE, removeForGood, writeWhole } from '../../system/files.ts';
import { Turns } from '../../system/waiting.ts';
import { undone } from '../mariadb/journal.ts';
import type { Stack } from '../stack.ts';
import { chore, removeStages, stagedFolder, swap } from './stage.ts';

const RETRY_PAUSE = 30 * SECOND;
const LAST_REQUESTS = 5 * SECOND;
/** The database stays then, so what those requests write is worth waiting for. */
const LAST_REQUESTS_ON_TRIAL = 30 * SECOND;

interface Entry {
  /** A job's own, so that a resumed job can tell that its replacement stands already. */
  readonly key: string;
  /** Staged paths that take the place of the live ones, relative to the site's folder: `site`, or one below it. */
  readonly paths: readonly string[];
  /** The site, and all others that use one of the databases. */
  readonly siteIds: readonly number[];
  /** The new files may have served before the commit, so undoing must forget what was made from them. */
  readonly onTrial?: boolean;
}

export interface Replacement extends Entry {
  /** Each is emptied, and then filled. */
  readonly databases: readonly { readonly name: string; fill(): Promise<unknown> }[];
  /** Runs with the new files in place, before the commit. It must bear repeating. */
  readonly finish?: () => Promise<void>;
  /** Runs after that, while the new files serve visitors. If it throws, the old ones return. Not for use with databases. */
  readonly trial?: () => Promise<void>;
}

/**
 * Replaces a site's files and databases as one. Files are staged while the site serves; `apply` then
 * closes it, and leaves either all that was or all that is new, whatever fails or dies.
 */
export class Replacements {
  private readonly turns = new Turns<number>();
  /** By site: what must still be finished or undone, and when to try. */
  private readonly unfinished = new Map<number, { entry: Entry; due: number }>();

  constructor(private readonly stack: Stack) {}

  /** Finds what an earlier agent left half done, and keeps its sites closed. */
  async load(): Promise<void> {
    const { machine, maintenance } = this.stack;
    for (const file of await readdir(machine.layout.replacements)) {
      if (!file.endsWith('.json')) continue;
      const siteId = parseInt(file);
      const entry = JSON.parse(await readFile(this.pathOf(siteId), 'utf8')) as Entry;
      this.unfinished.set(siteId, { entry, due: 0 });
      await maintenance.close(entry.key, entry.siteIds);
    }
  }

  async recover(): Promise<void> {
    for (const [siteId, { due }] of this.unfinished) {
      if (due <= Date.now()) await this.turns.take(siteId, () => this.settle(siteId));
    }
  }

  /** Gives `fill` an empty `stagedFolder`, as the site's sandbox names it. Nothing live changes. */
  stage<T>(spec: SiteSpec, key: string, fill: (folder: string) => Promise<T>): Promise<T> {
    return this.turns.take(spec.id, async () => {
      const { sandboxes, quotas } = this.stack;
      const folder = stagedFolder(spec, key);
      await this.settle(spec.id);
      await removeStages(sandboxes, spec);
      await sandboxes.run(spec, chore('mkdir -p -m 700 -- "$1"', folder));
      // The old files and the new lie side by side for a while, which a full Bolt must be allowed.
      if (spec.identity) await quotas.limit({ id: spec.identity.boltId, storage: UNLIMITED });
      try {
        const result = await fill(folder);
        // The job takes this step for done, also after a power cut.
        await sandboxes.run(spec, chore('sync -f -- "$1"', folder));
        return result;
      } finally {
        const bolt = this.stack.bolts.get(spec.identity?.boltId ?? 0);
        if (bolt) await quotas.limit(bolt);
      }
    });
  }

  /** Does nothing if this key's replacement stands already. If it throws, all is as it was, or the error says otherwise. */
  apply(
    spec: SiteSpec,
    { databases, finish, trial, ...named }: Replacement,
    signal: AbortSignal,
  ): Promise<void> {
    const { journal, commits, sandboxes } = this.stack;
    const entry = { ...named, onTrial: trial !== undefined };
    const { key, siteIds } = entry;
    const names = databases.map(({ name }) => name);
    const change = async (): Promise<void> => {
      await this.begin(spec, entry);
      for (const { name, fill } of databases) {
        await journal.begin(name, { siteIds, key, replace: true }, signal);
        await fill();
      }
      signal.throwIfAborted();
      await swap(sandboxes, spec, 'in', entry);
      await finish?.();
      if (trial) await this.tryOut(entry, trial);
      await commits.add(key);
    };
    const settleAll = async (): Promise<string[]> => {
      const lacking = [];
      for (const name of names) lacking.push(await journal.settle(name));
      await this.settle(spec.id);
      return lacking.filter((text) => text !== undefined);
    };
    return this.turns.take(spec.id, () =>
      journal.inTurns(names, async () => {
        await settleAll();
        if (commits.has(key)) return;
        await change().catch(async (cause: unknown) => {
          throw await undone(cause, settleAll, 'The site is as it was.');
        });
        // The change stands, and what is left to tidy is tried again.
        await settleAll().catch(() => undefined);
      }),
    );
  }

  /** For a job that has failed or was canceled. Answers once nothing of it is under way or staged. */
  end(siteId: number, key: string): Promise<{ applied: boolean }> {
    return this.turns.take(siteId, async () => {
      const { sites, sandboxes, commits } = this.stack;
      await this.settle(siteId);
      const spec = sites.get(siteId);
      if (spec) await removeStages(sandboxes, spec);
      return { applied: commits.has(key) };
    });
  }

  private async tryOut(entry: Entry, trial: () => Promise<void>): Promise<void> {
    await this.refresh(entry);
    await this.stack.maintenance.open(entry.key);
    await trial().catch(async (error: unknown) => {
      await this.close(entry);
      throw error;
    });
  }

  private async refresh({ siteIds }: Entry): Promise<void> {
    const { sites, php, cache } = this.stack;
    for (const site of siteIds.flatMap((id) => sites.get(id) ?? [])) {
      await php.resetOpcache(site);
      await cache.purge(site);
    }
  }

  private async begin(spec: SiteSpec, entry: Entry): Promise<void> {
    await writeWhole(this.pathOf(spec.id), JSON.stringify(entry), PRIVATE_FILE);
    this.unfinished.set(spec.id, { entry, due: Infinity });
    await this.close(entry);
  }

  private async close(entry: Entry): Promise<void> {
    const { maintenance, cron, php, sites } = this.stack;
    await maintenance.close(entry.key, entry.siteIds);
    for (const site of entry.siteIds.flatMap((id) => sites.get(id) ?? [])) {
      await cron.end('Its site was closed for a restore, a copy, an import or an update.', site.id);
      await php.endRequests(site.id, entry.onTrial ? LAST_REQUESTS_ON_TRIAL : LAST_REQUESTS);
    }
  }

  /** Puts the files back unless the replacement stands, and opens the sites. The databases have their own journal. */
  private async settle(siteId: number): Promise<void> {
    const { entry } = this.unfinished.get(siteId) ?? {};
    if (!entry) return;
    this.unfinished.set(siteId, { entry, due: Date.now() + RETRY_PAUSE });
    const { sites, sandboxes, commits, maintenance, diskUse } = this.stack;
    const [spec, stands] = [sites.get(siteId), commits.has(entry.key)];
    if (spec && !stands) await swap(sandboxes, spec, 'out', entry);
    // What stands its trial has been refreshed for that.
    if (entry.onTrial ? !stands : stands) await this.refresh(entry);
    await maintenance.open(entry.key);
    await removeForGood(this.pathOf(siteId));
    this.unfinished.delete(siteId);
    // What was staged stays after an undo, since a resumed job applies it again.
    if (spec && stands) await removeStages(sandboxes, spec);
    diskUse.expire(siteId);
  }

  private pathOf(siteId: number): string {
    return join(this.stack.machine.layout.replacements, `${siteId}.json`);
  }
}
