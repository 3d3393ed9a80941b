import { randomUUID } from 'node:crypto';
import type { BackedUpDatabase } from '../../core/api/backups.ts';
import { conflict } from '../../core/api/errors.ts';
import { WHOLE_SITE_ACCESS, type OverwritePlan } from '../../core/api/overwrite.ts';
import { exceeds } from '../../core/rules/plans.ts';
import { legacyFolder, sitePaths } from '../../core/rules/site-paths.ts';
import { formatBytes, MEBIBYTE } from '../../core/rules/units.ts';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import { checkPermissions, reach } from '../access/authorize.ts';
import { hasStaffPowers } from '../access/caller.ts';
import { namesOf, type SiteOrigin } from '../backups/origin.ts';
import { allowancesOf } from '../bolts/allowances.ts';
import { getBolt } from '../bolts/queries.ts';
import {
  DATABASE_LIMIT,
  databasePermissions,
  databasesOfBolt,
  databasesOfSite,
  recordsOf,
  TOO_MANY_DATABASES,
  type DatabaseRecord,
} from '../databases/queries.ts';
import type { Call } from '../http/handler.ts';
import { measureAgain } from '../limits/storage.ts';
import { storageText } from '../limits/warnings.ts';
import { agentFor } from '../servers/agent-client.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import { isSuspended, keyOf, type SiteRecord } from '../sites/queries.ts';
import { storageUsed } from '../statistics/storage.ts';
import { addressOf } from './address.ts';
import { touchesContent, type DatabaseMove, type Overwrite } from './order.ts';

/** MariaDB keeps indexes besides the rows, and the old tables until the new ones are whole. */
const ROOM_FOR_DUMP = 2;

export type Inspection = AgentOutput<'inspectSite'>;

export type WordpressTables = Pick<AgentInput<'findNewer'>, 'name' | 'tablePrefix'>;
export type Yardstick = AgentInput<'findNewer'>['than'];

export interface Planned {
  readonly shown: OverwritePlan;
  readonly target: SiteRecord;
  readonly order: Overwrite;
  readonly locks: number[];
}

/** The site that is to be overwritten. Both ends are reached through the caller's scope. */
export async function reachTarget(
  { db, caller }: Call<'caller'>,
  siteId: number,
): Promise<SiteRecord> {
  const { target, permissions } = await reach.site(db, caller, siteId);
  checkPermissions(permissions, [WHOLE_SITE_ACCESS.needs, ...WHOLE_SITE_ACCESS.alsoNeeds()]);
  refuseIfDeleted(target);
  return target;
}

/** Or a copy would get round the suspension. */
export function refuseIfDisabled({ caller }: Call<'caller'>, source: SiteRecord): void {
  if (isSuspended(source) && !hasStaffPowers(caller))
    throw conflict('A site that support has disabled cannot be copied.');
}

export async function inspect(call: Call, site: SiteRecord, measure: boolean): Promise<Inspection> {
  return (await liveAgent(call, site)).call(
    'inspectSite',
    { siteId: site.id, measure },
    call.http.signal,
  );
}

/** WordPress's, or else the only one. */
export function usualDatabase<Row extends { db_name: string }>(
  databases: readonly Row[],
  { wordpress }: Inspection,
): Row | undefined {
  return (
    databases.find(({ db_name }) => db_name === wordpress?.databaseName) ??
    (databases.length === 1 ? databases[0] : undefined)
  );
}

/** Gathers what a copy or a restore would do to one site, and what stands in its way. */
export class Planner {
  readonly warnings: string[] = [];
  private readonly problems: OverwritePlan['problems'] = [];
  private readonly moves: (DatabaseMove & { source: string; to?: DatabaseRecord })[] = [];
  private newer: OverwritePlan['newer'] = null;
  private move: Overwrite['move'];
  private neededBytes = 0;

  private constructor(
    private readonly call: Call<'caller'>,
    readonly target: SiteRecord,
    readonly found: Inspection,
    /** Those that the target uses. */
    readonly databases: readonly DatabaseRecord[],
  ) {}

  static async of(call: Call<'caller'>, target: SiteRecord, measure: boolean): Promise<Planner> {
    const databases = await recordsOf(call.db, await databasesOfSite(call.db, target.id));
    return new Planner(call, target, await inspect(call, target, measure), databases);
  }

  /** The one that the target's WordPress uses. */
  get wordpressDatabase(): DatabaseRecord | undefined {
    return this.databases.find(({ db_name }) => db_name === this.found.wordpress?.databaseName);
  }

  refuse(field: string, message: string): void {
    this.problems.push({ field, message });
  }

  warnOfLogins({ title, server_id }: SiteRecord): void {
    const outcome =
      server_id === this.target.server_id
        ? "writes to that site's database"
        : 'reaches no database';
    this.warnings.push(
      `Only wp-config.php and .env are given a new database login. If another file holds a login of ${title}, or the target has no database to take its place, the copy ${outcome} until you change it.`,
    );
  }

  /** A site that shares the database must be in the caller's hands too, and `spared` must not be among them. */
  overwriteDatabase(source: BackedUpDatabase, to: DatabaseRecord, spared?: number): void {
    const others = to.sites.filter(({ id }) => id !== this.target.id);
    if (!databasePermissions(this.call.caller, to).includes('database.manage'))
      this.refuse('targetDatabaseId', `A site that is not yours to change uses ${to.name} too.`);
    else if (others.some(({ id }) => id === spared))
      this.refuse(
        'targetDatabaseId',
        `The source uses ${to.name} too, and is never written. Choose another database, or a new one.`,
      );
    else if (others.length > 0)
      this.warnings.push(
        `${to.name} is also used by ${others.map(({ title }) => title).join(', ')}.`,
      );
    this.moves.push({ from: source.dbName, source: source.name, toId: to.id, to });
  }

  async createDatabase(source: BackedUpDatabase, newName: string): Promise<void> {
    if (
      (await databasesOfBolt(this.call.db, this.target.bolt_id)).length + this.moves.length >=
      DATABASE_LIMIT
    )
      this.refuse('newDatabase', TOO_MANY_DATABASES);
    this.moves.push({ from: source.dbName, source: source.name, newName });
  }

  /** From another site's addresses and paths to the target's. */
  async moveFrom(origin: SiteOrigin): Promise<void> {
    const own = namesOf(this.call, this.target);
    const to = await addressOf(this.call, this.target, this.found.wordpress?.home);
    const { root, site } = sitePaths(keyOf(this.target));
    this.move = {
      urls: [...new Set(origin.urls)]
        .filter((url) => !own.includes(new URL(url).hostname))
        .map((from) => ({ from, to })),
      paths: [
        { from: sitePaths(origin.key).root, to: root },
        { from: legacyFolder(origin.key), to: site },
      ],
    };
  }

  /** Looks at the WordPress database, if that is one of those to be overwritten. */
  async findNewer(
    than: (source: string, own: WordpressTables) => Yardstick | Promise<Yardstick>,
  ): Promise<void> {
    const { wordpress } = this.found;
    const move = this.moves.find(({ to }) => to && to === this.wordpressDatabase);
    if (!wordpress || !move?.to) return;
    const own = { name: move.to.db_name, tablePrefix: wordpress.tablePrefix };
    const input = { ...own, than: await than(move.from, own) };
    const { counts, isPartial } = await agentFor(this.call, { id: this.target.server_id }).call(
      'findNewer',
      input,
      this.call.http.signal,
    );
    this.newer = { ...counts, isPartial };
  }

  /** The size of the databases that would be overwritten. */
  private replacedBytes(): number {
    return this.moves.reduce((sum, { to }) => sum + 1024 * (to?.size ?? 0), 0);
  }

  /** The old files stay until the new ones are in place, and a dump from another server waits on the disk. */
  checkDisk(field: string, fileBytes: number, databaseBytes: number, isRelayed: boolean): void {
    const { freeBytes } = this.found;
    const replaced = this.replacedBytes();
    this.neededBytes = fileBytes + (ROOM_FOR_DUMP + Number(isRelayed)) * databaseBytes + replaced;
    if (this.neededBytes > freeBytes)
      this.refuse(
        field,
        `The target's server lacks disk space: this needs about ${formatBytes(this.neededBytes)}, and ${formatBytes(freeBytes)} is free.`,
      );
  }

  /** Whether the Bolt's plan has room for what the target would gain. */
  async checkStorage(
    field: string,
    fileBytes: number | undefined,
    databaseBytes: number,
  ): Promise<void> {
    const { db } = this.call;
    const replaced = this.replacedBytes();
    const growth =
      ((fileBytes === undefined ? 0 : fileBytes - this.found.fileBytes) +
        databaseBytes -
        replaced) /
      MEBIBYTE;
    const { storage } = await allowancesOf(db, await getBolt(db, this.target.bolt_id));
    const isTooMuch = async (): Promise<boolean> =>
      growth > 0 && exceeds((await storageUsed(db, this.target.bolt_id)) + growth, storage);
    if (!(await isTooMuch())) return;
    await measureAgain(this.call, await getBolt(db, this.target.bolt_id));
    if (await isTooMuch())
      this.refuse(
        field,
        `The target's Bolt lacks storage: it uses ${storageText(await storageUsed(db, this.target.bolt_id))} of ${storageText(storage)}, and this adds ${storageText(Math.ceil(growth))}.`,
      );
  }

  finish(
    rest: Omit<Overwrite, 'key' | 'siteId' | 'databases' | 'move'>,
    settings: string[] = [],
  ): Planned {
    const { target, moves, move, problems } = this;
    const databases = moves.map(({ from, toId, newName }) => ({ from, toId, newName }));
    const order = { ...rest, key: randomUUID(), siteId: target.id, databases, move };
    const sharers = moves.flatMap(({ to }) => to?.sites.map(({ id }) => id) ?? []);
    const shown = {
      valid: problems.length === 0,
      problems,
      warnings: this.warnings,
      targetTitle: target.title,
      targetIsLive: target.state === 'production',
      files: rest.files,
      path: rest.path ?? null,
      databases: moves.map(({ source, to, newName = '' }) => ({
        source,
        target: to?.name ?? newName,
        isNew: !to,
      })),
      settings,
      address: (moves.length > 0 && move?.urls[0]?.to) || null,
      newer: this.newer,
      backsUp: !rest.skipBackup && touchesContent(order),
      neededBytes: this.neededBytes,
      freeBytes: this.found.freeBytes,
    };
    return {
      shown,
      target,
      order,
      locks: [...new Set([target.id, rest.from?.siteId ?? target.id, ...sharers])],
    };
  }
}
