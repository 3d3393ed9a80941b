import { randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/rules/dates.ts';
import { PAUSE_LEASE } from '../../host/relocation.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { PRIVATE_FILE, removeForGood, writeWhole } from '../../system/files.ts';
import { Turns, waitUntil } from '../../system/waiting.ts';
import { edgePaths } from '../edge/config.ts';
import { CustomerFault } from '../faults.ts';
import { UNDER_WAY_TABLE } from '../forwarding/rules.ts';
import { leavingTables } from '../forwarding/tables.ts';
import { endSessions, grantName } from '../mariadb/databases.ts';
import type { Stack } from '../stack.ts';
import { sitesOfBolt } from './residents.ts';

const LAST_CRON_RUNS = 30 * SECOND;
const LAST_REQUESTS = 20 * SECOND;

/** What a request that only reads needs to get from the edge to PHP. */
const ON_THEIR_WAY = 200;

/** A dump needs the rest. */
const WRITING =
  'INSERT, UPDATE, DELETE, DELETE HISTORY, CREATE, ALTER, DROP, INDEX, CREATE VIEW, CREATE ROUTINE, ALTER ROUTINE';

interface Pause {
  readonly boltId: number;
  readonly key: string;
  readonly stage: 'quiet' | 'closed' | 'sealed';
}

type Named = Omit<Pause, 'stage'>;

/** The Bolts that take no writes here, because they are moving away. A pause outlasts the agent. */
export class Pauses {
  private readonly pauses = new Map<number, Pause>();
  private readonly heardAt = new Map<number, number>();
  private readonly turns = new Turns<number>();

  constructor(private readonly stack: Stack) {}

  async load(): Promise<void> {
    const { layout } = this.stack.machine;
    for (const file of (await readdir(layout.pauses)).filter((name) => name.endsWith('.json'))) {
      const pause = JSON.parse(await readFile(join(layout.pauses, file), 'utf8')) as Pause;
      this.pauses.set(pause.boltId, pause);
      this.heardAt.set(pause.boltId, Date.now());
      if (pause.stage !== 'quiet') await this.closeOrigin(pause.boltId);
    }
  }

  stageOf(boltId = 0): Pause['stage'] | undefined {
    return this.pauses.get(boltId)?.stage;
  }

  has(site: SiteSpec | undefined): boolean {
    return this.stageOf(site?.identity?.boltId) !== undefined;
  }

  isClosed(site: SiteSpec | undefined): boolean {
    return this.has(site) && this.stageOf(site?.identity?.boltId) !== 'quiet';
  }

  quiet(named: Named): Promise<void> {
    const { cron, ssh, sandboxes } = this.stack;
    return this.turns.take(named.boltId, async () => {
      await this.keep({ ...named, stage: this.stageOf(named.boltId) ?? 'quiet' });
      const sites = sitesOfBolt(this.stack, named.boltId);
      await waitUntil(() => !sites.some(({ id }) => cron.isRunning(id)), LAST_CRON_RUNS);
      for (const site of sites) {
        await cron.end('Its Bolt was moved to another server.', site.id);
        // In the site's turn, behind any change that could let its logins in again.
        await this.stack.turns.take(`site ${site.id}`, () => ssh.remove(site));
        await sandboxes.endCommands(site.id);
      }
    });
  }

  close(named: Named): Promise<void> {
    const { php, edge } = this.stack;
    return this.turns.take(named.boltId, async () => {
      const pause = this.held(named);
      const sites = sitesOfBolt(this.stack, named.boltId);
      const deadline = Date.now() + LAST_REQUESTS;
      const areThrough = async (): Promise<boolean> => {
        const busy = await edge.use((api) => api.busyKeys(UNDER_WAY_TABLE));
        return !sites.some(({ key }) => busy.includes(key));
      };
      await this.keep(pause.stage === 'quiet' ? { ...pause, stage: 'closed' } : pause);
      await this.tellEdge();
      await sleep(ON_THEIR_WAY);
      await waitUntil(areThrough, deadline - Date.now());
      await this.closeOrigin(named.boltId);
      await Promise.all(sites.map(({ id }) => php.endRequests(id, deadline - Date.now())));
      await this.lockDatabases(named.boltId);
    });
  }

  /** Out of turn, since the others can take long. */
  renew(named: Named): void {
    this.heardAt.set(this.held(named).boltId, Date.now());
  }

  seal(named: Named): Promise<void> {
    return this.turns.take(named.boltId, () => this.keep({ ...this.held(named), stage: 'sealed' }));
  }

  resume(boltId: number, key?: string): Promise<void> {
    return this.turns.take(boltId, async () => {
      const pause = this.pauses.get(boltId);
      if (pause && pause.key === (key ?? pause.key)) await this.reopen(boltId);
    });
  }

  /** Until a pause is sealed no other machine can have begun to serve, so ending it is safe. */
  async endAbandoned(): Promise<void> {
    const isAbandoned = (boltId: number): boolean =>
      ['quiet', 'closed'].includes(this.stageOf(boltId) ?? '') &&
      Date.now() - (this.heardAt.get(boltId) ?? 0) > PAUSE_LEASE;
    for (const boltId of [...this.pauses.keys()].filter(isAbandoned))
      await this.turns.take(boltId, async () => isAbandoned(boltId) && this.reopen(boltId));
  }

  /** For a Bolt that serves again, or is gone. */
  async forget(boltId: number): Promise<void> {
    await removeForGood(this.pathOf(boltId));
    this.pauses.delete(boltId);
    this.heardAt.delete(boltId);
    await this.stack.maintenance.open(`move ${boltId}`);
    await this.tellEdge();
  }

  tellEdge(): Promise<void> {
    const { edge, machine } = this.stack;
    return edge.use((api) =>
      api.replaceMap(edgePaths(machine).paused, leavingTables(this.stack.leaving()).paused),
    );
  }

  private async reopen(boltId: number): Promise<void> {
    const { databases, bolts, ssh } = this.stack;
    // First, since a pause that has let one write through must never be sealed.
    await this.keep({ boltId, key: randomUUID(), stage: 'closed' }, 0).catch(() => undefined);
    await databases.ensure(bolts.get(boltId)?.databases ?? []);
    for (const site of sitesOfBolt(this.stack, boltId)) await ssh.apply(site);
    await this.forget(boltId);
  }

  private held({ boltId, key }: Named): Pause {
    const pause = this.pauses.get(boltId);
    if (pause?.key === key) return pause;
    throw new CustomerFault('The pause ended too early, since the panel was silent for too long.');
  }

  private async keep(pause: Pause, heardAt = Date.now()): Promise<void> {
    this.pauses.set(pause.boltId, pause);
    this.heardAt.set(pause.boltId, heardAt);
    await writeWhole(this.pathOf(pause.boltId), JSON.stringify(pause), PRIVATE_FILE);
  }

  private closeOrigin(boltId: number): Promise<void> {
    const siteIds = sitesOfBolt(this.stack, boltId).map(({ id }) => id);
    return this.stack.maintenance.close(`move ${boltId}`, siteIds);
  }

  /** A shell connects again by itself, and a neighbouring site may know a password. */
  private lockDatabases(boltId: number): Promise<void> {
    const { databases, bolts, journal } = this.stack;
    const names = bolts.get(boltId)?.databases.map(({ name }) => name) ?? [];
    return journal.inTurns(names, () =>
      databases.asRoot(async (sql) => {
        for (const name of names) {
          await sql.query(`REVOKE ${WRITING} ON ??.* FROM ?@localhost`, [grantName(name), name]);
          await endSessions(sql, name);
        }
      }),
    );
  }

  private pathOf(boltId: number): string {
    return join(this.stack.machine.layout.pauses, `${boltId}.json`);
  }
}
