import { rm } from 'node:fs/promises';
import type * as z from 'zod';
import { parseJson } from '../core/client/transport.ts';
import { MINUTE, SECOND } from '../core/rules/dates.ts';
import type { MachineEvent } from '../host/events.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../system/files.ts';
import { Turns } from '../system/waiting.ts';
import type { Spool } from './spool.ts';

/** How old a batch may be before a pull takes it, and before it is spooled with no pull. */
const PULL_AGE = 3 * SECOND;
const LONGEST_AGE = 10 * MINUTE;

/**
 * What has been gathered since the last batch. It is saved each second, so a crash loses at most
 * that. The server takes each batch's key once, so a crash counts nothing twice.
 */
export class Batches<Batch extends MachineEvent> {
  private batch: Batch;
  private since?: number;
  private isSaved = true;
  private readonly turns = new Turns();

  constructor(
    private readonly path: string,
    private readonly spool: Spool,
    private readonly schema: z.ZodType<Batch>,
    private readonly emptyBatch: () => Batch,
  ) {
    this.batch = emptyBatch();
  }

  /** Spools what the last agent left. */
  async load(): Promise<void> {
    const left = this.schema.safeParse(parseJson((await readIfExists(this.path)) ?? '')).data;
    if (left) await this.spool.add(left);
    await rm(this.path, { force: true });
  }

  /** `pulled`: the server is asking. */
  save(pulled = false): Promise<void> {
    return this.turns.take('', async () => {
      if (this.since === undefined) return;
      const isDue = Date.now() - this.since >= (pulled ? PULL_AGE : LONGEST_AGE);
      if (isDue) return this.send();
      if (this.isSaved) return;
      this.isSaved = true;
      await writeWhole(this.path, JSON.stringify(this.batch), PRIVATE_FILE);
    });
  }

  protected changing(): Batch {
    this.since ??= Date.now();
    this.isSaved = false;
    return this.batch;
  }

  private async send(): Promise<void> {
    const { batch, since } = this;
    [this.batch, this.since] = [this.emptyBatch(), undefined];
    try {
      await this.spool.add(batch);
    } catch (error) {
      // On a full disk the counts stay in memory. Those of this one moment are lost.
      [this.batch, this.since] = [batch, since];
      throw error;
    }
    await rm(this.path, { force: true });
  }
}
