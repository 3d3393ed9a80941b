import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SECOND } from '../../core/rules/dates.ts';
import { messageOf } from '../../core/rules/text.ts';
import { AgentAwayError } from '../../host/operations.ts';
import { PRIVATE_FILE, removeForGood, renameForGood, writeWhole } from '../../system/files.ts';
import { Turns } from '../../system/waiting.ts';
import { CustomerFault } from '../faults.ts';
import type { Machine } from '../machine.ts';
import { Maintenance } from '../maintenance.ts';
import { Commits } from '../replace/commits.ts';
import type { DatabaseClients } from './clients.ts';
import type { Databases } from './databases.ts';
import { Snapshots } from './snapshots.ts';

const RETRY_PAUSE = 30 * SECOND;

/**
 * `json` is the entry. The others are the snapshot's definitions, named for how far things
 * have come: `part` is being taken, `sql` is whole and the truth, and `emptied` is on its way back.
 */
type Ending = 'json' | 'part' | 'sql' | 'emptied';

interface Entry {
  readonly siteIds: readonly number[];
  /** Of the replacement that it is a part of. Once that is committed, the snapshot is obsolete. */
  readonly key?: string;
}

function sentence(error: unknown): string {
  return messageOf(error).replace(/\.?$/, '.');
}

/** Runs `undo`, which says what could not come back, and gives the error that tells how it went. */
export async function undone(
  cause: unknown,
  undo: () => Promise<string[]>,
  asItWas: string,
): Promise<unknown> {
  try {
    const lacking = (await undo()).join(' ');
    if (!lacking && !(cause instanceof CustomerFault)) return cause;
    return new CustomerFault(`${sentence(cause)} ${lacking || asItWas}`);
  } catch (error) {
    if (error instanceof AgentAwayError) return error;
    return new Error(`${sentence(cause)} ${messageOf(error)}`);
  }
}

/** MariaDB cannot roll back DDL, so a change is made between a snapshot and its removal, behind the maintenance page. */
export class Journal {
  private readonly turns = new Turns();
  private readonly snapshots: Snapshots;
  /** The databases that must still be put back, and when to try. */
  private readonly unfinished = new Map<string, number>();

  constructor(
    private readonly machine: Machine,
    private readonly databases: Databases,
    private readonly clients: DatabaseClients,
    private readonly maintenance: Maintenance,
    private readonly commits: Commits,
  ) {
    this.snapshots = new Snapshots(databases, clients);
  }

  /** Finds what an earlier agent left half done, and keeps its sites closed. */
  async load(): Promise<void> {
    for (const file of await readdir(this.machine.layout.journal)) {
      if (!file.endsWith('.json')) continue;
      const name = basename(file, '.json');
      this.unfinished.set(name, 0);
      await this.maintenance.close(name, (await this.entryOf(name)).siteIds);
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

  /** Taken in one order, so that two callers cannot wait for each other. */
  inTurns<T>(names: readonly string[], task: () => Promise<T>): Promise<T> {
    const [first, ...rest] = [...new Set(names)].sort();
    return first === undefined ? task() : this.inTurn(first, () => this.inTurns(rest, task));
  }

  /** If `apply` throws, the database is put back, and the error says how that went. Call in the database's turn. */
  async change(
    name: string,
    how: Entry & { replace: boolean },
    signal: AbortSignal,
    apply: () => Promise<void>,
  ): Promise<void> {
    await this.settle(name);
    try {
      await this.begin(name, how, signal);
      await apply();
      await removeForGood(this.pathOf(name, 'sql'));
    } catch (error) {
      const undo = async (): Promise<string[]> => [(await this.settle(name)) ?? []].flat();
      throw await undone(error, undo, 'The database is as it was.');
    }
    // The change stands, and what is left to tidy is tried again.
    await this.settle(name).catch(() => undefined);
  }

  /** Closes the sites and takes the snapshot. Call in the database's turn, between two calls of `settle`. */
  async begin(
    name: string,
    { replace, ...entry }: Entry & { replace: boolean },
    signal: AbortSignal,
  ): Promise<void> {
    await writeWhole(this.pathOf(name, 'json'), JSON.stringify(entry), PRIVATE_FILE);
    await this.maintenance.close(name, entry.siteIds);
    await this.snapshot(name, signal);
    if (replace) await this.snapshots.empty(name, signal);
  }

  /** Drops a database, and with it whatever waits to be put back. */
  drop(name: string): Promise<void> {
    return this.inTurn(name, async () => {
      await this.databases.drop(name);
      for (const ending of ['sql', 'emptied'] as const)
        await removeForGood(this.pathOf(name, ending));
      await this.settle(name);
    });
  }

  private async snapshot(name: string, signal: AbortSignal): Promise<void> {
    const aside = this.pathOf(name, 'part');
    await this.clients.withRoom(name, () => {
      const file = createWriteStream(aside, { mode: 0o600, flush: true });
      return pipeline(this.snapshots.take(name, signal), file);
    });
    await renameForGood(aside, this.pathOf(name, 'sql'));
  }

  /** Puts the snapshot back if there is one, and opens the sites. Says what could not come back. */
  async settle(name: string): Promise<string | undefined> {
    if (!existsSync(this.pathOf(name, 'json'))) return undefined;
    this.unfinished.set(name, Date.now() + RETRY_PAUSE);
    const { key } = await this.entryOf(name);
    if (key && this.commits.has(key)) await removeForGood(this.pathOf(name, 'sql'));
    const lacking = await this.restore(name).catch((error: unknown) => {
      if (error instanceof AgentAwayError) throw error;
      throw new Error(
        `${name} is not yet back as it was: ${sentence(error)} Its snapshot is kept and its sites stay closed, and this is tried again.`,
      );
    });
    await this.maintenance.open(name);
    await this.snapshots.discard(name);
    for (const ending of ['part', 'json'] as const)
      await rm(this.pathOf(name, ending), { force: true });
    this.unfinished.delete(name);
    return lacking;
  }

  private async restore(name: string): Promise<string | undefined> {
    const [whole, emptied] = [this.pathOf(name, 'sql'), this.pathOf(name, 'emptied')];
    // Only once, since the tables that have returned are no longer in the snapshot.
    if (existsSync(whole))
      await this.snapshots.empty(name).then(() => renameForGood(whole, emptied));
    if (!existsSync(emptied)) return undefined;
    await this.snapshots.returnTables(name);
    const [refusal] = await this.clients.loadAll(name, createReadStream(emptied));
    if (refusal) return this.keepDefinitions(name, refusal);
    await removeForGood(emptied);
    return undefined;
  }

  /** MariaDB keeps what it would no longer accept, such as a trigger whose column has gone. No retry mends that. */
  private async keepDefinitions(name: string, refusal: string): Promise<string> {
    const kept = join(this.machine.layout.journal, `${name}-${Date.now()}.kept`);
    await renameForGood(this.pathOf(name, 'emptied'), kept);
    const lacking = `The tables are as they were, but MariaDB refuses a view, trigger, routine or event that ${name} had: ${sentence(refusal)} The operator has the definitions in ${basename(kept)}.`;
    this.machine.log.error(lacking);
    return lacking;
  }

  private async entryOf(name: string): Promise<Entry> {
    return JSON.parse(await readFile(this.pathOf(name, 'json'), 'utf8')) as Entry;
  }

  private pathOf(name: string, ending: Ending): string {
    return join(this.machine.layout.journal, `${name}.${ending}`);
  }
}
