import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../core/client/transport.ts';
import { machineEvent, type MachineEvent } from '../host/events.ts';
import type { AgentOutput } from '../host/operations.ts';
import { PRIVATE_FILE, writeWhole } from '../system/files.ts';
import { Turns } from '../system/waiting.ts';

const MOST_KEPT = 10_000;
const BATCH = 100;

/** Numbered events on disk, kept until the server has acknowledged them. When it is full, the oldest go. */
export class Spool {
  private readonly turns = new Turns();
  private last: number;

  private constructor(
    private readonly folder: string,
    private readonly numbers: number[],
  ) {
    // From the clock, so that an acknowledgement for the last agent's events can cover none of ours.
    this.last = Math.max(numbers.at(-1) ?? 0, Date.now());
  }

  static async open(folder: string): Promise<Spool> {
    const numbers = (await readdir(folder)).map(Number).filter(Number.isInteger);
    return new Spool(
      folder,
      numbers.sort((a, b) => a - b),
    );
  }

  get isEmpty(): boolean {
    return this.numbers.length === 0;
  }

  add(event: MachineEvent): Promise<void> {
    return this.turns.take('', async () => {
      await writeWhole(this.pathOf(++this.last), JSON.stringify(event), PRIVATE_FILE);
      this.numbers.push(this.last);
      await this.drop(this.numbers.length - MOST_KEPT);
    });
  }

  /** Forgets the events up to `acknowledged`, and gives the next. */
  pull(acknowledged: number): Promise<AgentOutput<'pullEvents'>> {
    return this.turns.take('', async () => {
      await this.drop(this.numbers.filter((number) => number <= acknowledged).length);
      const batch = this.numbers.slice(0, BATCH);
      const texts = await Promise.all(
        batch.map((number) => readFile(this.pathOf(number), 'utf8').catch(() => '')),
      );
      return {
        last: batch.at(-1) ?? null,
        events: texts.flatMap((text) => machineEvent.safeParse(parseJson(text)).data ?? []),
      };
    });
  }

  private async drop(count: number): Promise<void> {
    for (const number of this.numbers.splice(0, count))
      await rm(this.pathOf(number), { force: true });
  }

  private pathOf(number: number): string {
    return join(this.folder, `${number}`);
  }
}
