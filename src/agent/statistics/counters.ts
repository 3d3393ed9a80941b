import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../../core/client/transport.ts';
import { formatDate, MINUTE, SECOND } from '../../core/rules/dates.ts';
import { HOUR_LENGTH, type Counter, type Counts } from '../../core/rules/figures.ts';
import { figuresEvent, type FiguresEvent } from '../../host/events.ts';
import { PRIVATE_FILE, readIfExists, writeWhole } from '../../system/files.ts';
import { Turns } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import type { Spool } from '../spool.ts';

/** How old counts may be before a pull takes them, and before they are spooled with no pull. */
const PULL_AGE = 3 * SECOND;
const LONGEST_AGE = 10 * MINUTE;

function emptyBatch(): FiguresEvent {
  return { kind: 'figures', key: randomUUID(), counts: {}, cdnBytes: {}, files: {}, databases: {} };
}

/**
 * What has been counted since the last batch. It is saved each second, so a crash loses at most
 * that. The server takes each batch's key once, so a crash counts nothing twice.
 */
export class Counters {
  private batch = emptyBatch();
  private since?: number;
  private isSaved = true;
  private readonly turns = new Turns();
  private readonly path: string;

  constructor(
    { layout }: Machine,
    private readonly spool: Spool,
  ) {
    this.path = join(layout.state, 'counts.json');
  }

  /** Spools what the last agent left. */
  async load(): Promise<void> {
    const left = figuresEvent.safeParse(parseJson((await readIfExists(this.path)) ?? '')).data;
    if (left) await this.spool.add(left);
    await rm(this.path, { force: true });
  }

  count(siteId: number, time: number, counts: Counts): void {
    const sums = (this.changing().counts[
      `${siteId} ${new Date(time).toISOString().slice(0, HOUR_LENGTH)}`
    ] ??= {});
    for (const [name, value] of Object.entries(counts) as [Counter, number][])
      sums[name] = (sums[name] ?? 0) + value;
  }

  countCdn(host: string, time: number, bytes: number): void {
    const [sums, key] = [this.changing().cdnBytes, `${host} ${formatDate(time)}`];
    sums[key] = (sums[key] ?? 0) + bytes;
  }

  measured(kind: 'files' | 'databases', sizes: Record<string, number>): void {
    Object.assign(this.changing()[kind], sizes);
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

  private async send(): Promise<void> {
    const { batch, since } = this;
    [this.batch, this.since] = [emptyBatch(), undefined];
    try {
      await this.spool.add(batch);
    } catch (error) {
      // On a full disk the counts stay in memory. Those of this one moment are lost.
      [this.batch, this.since] = [batch, since];
      throw error;
    }
    await rm(this.path, { force: true });
  }

  private changing(): FiguresEvent {
    this.since ??= Date.now();
    this.isSaved = false;
    return this.batch;
  }
}
