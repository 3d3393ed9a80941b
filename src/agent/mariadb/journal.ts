import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { PRIVATE_FILE, removeForGood, renameForGood, writeWhole } from '../../system/files.ts';
import { Turns } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import type { DatabaseClients } from './clients.ts';
import type { Databases } from './databases.ts';

const RETRY_PAUSE = 30 * SECOND;

/**
 * MariaDB cannot roll back DDL, so a change is made between a snapshot and its removal, behind the
 * maintenance page. `NAME.json` lists the closed sites; while `NAME.sql` exists, it is the truth.
 */
export class Journal {
  private readonly turns = new Turns();
  /** The databases that must still be put back, and when to try. */
  private readonly unfinished = new Map<string, number>();

  constructor(
    private readonly machine: Machine,
    private readonly databases: Databases,
    private readonly clients: DatabaseClients,
  ) {}

  /** Finds what an earlier agent left half done, and keeps its sites closed. */
  async load(): Promise<void> {
    for (const file of await readdir(this.machine.layout.journal)) {
      if (!file.endsWith('.json')) continue;
      const name = basename(file, '.json');
      this.unfinished.set(name, 0);
      await this.closeSites(name);
    }
  }

  async recover(): Promise<void> {
    for (const [name, due] of this.unfinished) {
      if (due <= Date.now()) await this.inTurn(name, () => this.settle(name));
    }
  }

  inTurn<T>(name: string, task: () => Promise<T>): Promise<T> {
    return this.turns.take(name, task);
  }

  /** If `apply` throws, the database is put back as it was. Call in the database's turn. */
  async change(
    name: string,
    siteIds: readonly number[],
    signal: AbortSignal,
    apply: () => Promise<void>,
  ): Promise<void> {
    await this.settle(name);
    await writeWhole(this.pathOf(name, 'json'), JSON.stringify(siteIds), PRIVATE_FILE);
    try {
      await this.closeSites(name);
      await this.snapshot(name, signal);
      await apply();
      await removeForGood(this.pathOf(name, 'sql'));
    } finally {
      await this.settle(name);
    }
  }

  private async snapshot(name: string, signal: AbortSignal): Promise<void> {
    const aside = this.pathOf(name, 'part');
    // With its own CREATE DATABASE, so that the default character set comes back too.
    const dump = this.clients.dump(name, ['--add-drop-database', '--databases'], signal);
    await pipeline(dump, createWriteStream(aside, { mode: 0o600, flush: true }));
    await renameForGood(aside, this.pathOf(name, 'sql'));
  }

  /** Puts the snapshot back if there is one, and opens the sites. */
  private async settle(name: string): Promise<void> {
    if (!existsSync(this.pathOf(name, 'json'))) return;
    this.unfinished.set(name, Date.now() + RETRY_PAUSE);
    const snapshot = this.pathOf(name, 'sql');
    if (existsSync(snapshot) && this.clients.find(name)) {
      await this.databases.empty(name);
      await this.clients.load(name, createReadStream(snapshot)).catch((error: unknown) => {
        throw new AgentAwayError(
          `${name} is not yet back as it was, and this is tried again. ${messageOf(error)}`,
        );
      });
    }
    await removeForGood(snapshot);
    for (const path of [
      ...(await this.closedSigns(name)),
      this.pathOf(name, 'part'),
      this.pathOf(name, 'json'),
    ])
      await rm(path, { force: true });
    this.unfinished.delete(name);
  }

  private async closeSites(name: string): Promise<void> {
    for (const sign of await this.closedSigns(name)) await writeFile(sign, '');
  }

  private async closedSigns(name: string): Promise<string[]> {
    const siteIds = JSON.parse(await readFile(this.pathOf(name, 'json'), 'utf8')) as number[];
    return siteIds.map((id) => join(this.machine.layout.maintenance, `${id}`));
  }

  private pathOf(name: string, ending: 'json' | 'sql' | 'part'): string {
    return join(this.machine.layout.journal, `${name}.${ending}`);
  }
}
