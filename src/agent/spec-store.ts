import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import { parseJson } from '../core/client/transport.ts';
import { PRIVATE_FILE, readIfExists, stageFile } from '../system/files.ts';
import type { Log } from '../system/log.ts';

interface Versioned {
  readonly id: number;
  readonly revision: number;
}

/** The specs that this machine serves, kept on disk so that it needs no server to start. */
export class SpecStore<Spec extends Versioned> {
  private readonly specs = new Map<number, Spec>();

  /** The specs that an earlier agent wrote aside, and died while it made them live. */
  readonly cutShort: string[] = [];

  constructor(private readonly folder: string) {}

  /** A damaged file is passed over: the server sees that the spec is missing and sends it again. */
  async load(schema: z.ZodType<Spec>, log: Log): Promise<void> {
    for (const file of await readdir(this.folder)) {
      const path = join(this.folder, file);
      try {
        if (file.endsWith('.tmp')) this.cutShort.push(path);
        else this.remember(schema.parse(JSON.parse(await readFile(path, 'utf8'))));
      } catch (error) {
        log.error(`${path} cannot be read`, error);
      }
    }
  }

  get(id: number): Spec | undefined {
    return this.specs.get(id);
  }

  all(): Spec[] {
    return [...this.specs.values()];
  }

  revisions(): Record<string, number> {
    return Object.fromEntries(this.all().map(({ id, revision }) => [id, revision]));
  }

  /**
   * Writes the spec aside, makes it live, and only then keeps it. A full disk is found out before
   * anything changes, and after any failure `undo` brings back what served before.
   */
  async replace(
    spec: Spec,
    makeLive: (previous: Spec | undefined) => Promise<void>,
    undo: (previous: Spec | undefined) => Promise<void>,
  ): Promise<void> {
    const previous = this.get(spec.id);
    if (previous && previous.revision > spec.revision) {
      throw new Error(
        `Revision ${spec.revision} is older than ${previous.revision}, which is live.`,
      );
    }
    const file = await stageFile(this.pathOf(spec.id), JSON.stringify(spec), PRIVATE_FILE);
    try {
      this.remember(spec);
      await makeLive(previous);
      await file.commit();
    } catch (error) {
      if (previous) this.remember(previous);
      else this.specs.delete(spec.id);
      // The first failure is the one to report.
      await Promise.allSettled([file.discard(), undo(previous)]);
      throw error;
    }
  }

  async forget(id: number): Promise<void> {
    await rm(this.pathOf(id), { force: true });
    this.specs.delete(id);
  }

  async hasOnDisk(spec: Spec): Promise<boolean> {
    const kept = parseJson((await readIfExists(this.pathOf(spec.id))) ?? '');
    return isDeepStrictEqual(kept, JSON.parse(JSON.stringify(spec)));
  }

  /** In memory alone. */
  remember(spec: Spec): void {
    this.specs.set(spec.id, spec);
  }

  private pathOf(id: number): string {
    return join(this.folder, `${id}.json`);
  }
}
