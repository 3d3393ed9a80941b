import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { formatDate } from '../../core/rules/dates.ts';
import { HOUR_LENGTH, type Counter, type Counts } from '../../core/rules/figures.ts';
import { figuresEvent, type FiguresEvent } from '../../host/events.ts';
import { Batches } from '../batches.ts';
import type { Machine } from '../machine.ts';
import type { Spool } from '../spool.ts';

function emptyBatch(): FiguresEvent {
  return { kind: 'figures', key: randomUUID(), counts: {}, cdnBytes: {}, files: {}, databases: {} };
}

/** What has been counted since the last batch. */
export class Counters extends Batches<FiguresEvent> {
  private latest = { time: NaN, hour: '' };

  constructor({ layout }: Machine, spool: Spool) {
    super(join(layout.state, 'counts.json'), spool, figuresEvent, emptyBatch);
  }

  count(siteId: number, time: number, counts: Counts): void {
    const sums = (this.changing().counts[`${siteId} ${this.hourOf(time)}`] ??= {});
    for (const name of Object.keys(counts) as Counter[])
      sums[name] = (sums[name] ?? 0) + (counts[name] ?? 0);
  }

  countCdn(host: string, time: number, bytes: number): void {
    const [sums, key] = [this.changing().cdnBytes, `${host} ${formatDate(time)}`];
    sums[key] = (sums[key] ?? 0) + bytes;
  }

  measured(kind: 'files' | 'databases', sizes: Record<string, number>): void {
    Object.assign(this.changing()[kind], sizes);
  }

  /** Every request asks, and writing a date out takes longer than the rest of counting it. */
  private hourOf(time: number): string {
    if (time !== this.latest.time)
      this.latest = { time, hour: new Date(time).toISOString().slice(0, HOUR_LENGTH) };
    return this.latest.hour;
  }
}
