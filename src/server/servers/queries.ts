import { hostname } from 'node:os';
import { invalid, notFound } from '../../core/api/errors.ts';
import type { AgentOutput } from '../../host/operations.ts';
import { VERSION } from '../../system/version.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { track } from '../desired/records.ts';
import { timestamp, type Services } from '../services.ts';
import type { ServerSettings } from '../settings.ts';
import { AGENT_SILENT, LOCAL_SERVER } from './local.ts';

export type ServerRecord = RowOf<'servers'>;

export function allServers(db: Db): Promise<ServerRecord[]> {
  return db.selectFrom('servers').selectAll().orderBy('id').execute();
}

export function onlineServers(db: Db): Promise<ServerRecord[]> {
  return db
    .selectFrom('servers')
    .selectAll()
    .where('status', '=', 'online')
    .orderBy('id')
    .execute();
}

/** Those that have hosted. Until there is one, the machine that we run on is waited for. */
export function hostingServers(all: readonly ServerRecord[]): ServerRecord[] {
  const ready = all.filter(({ was_ready }) => was_ready);
  return ready.length > 0 ? ready : all.filter(({ id }) => id === LOCAL_SERVER);
}

export function findServer(db: Db, id: number): Promise<ServerRecord | undefined> {
  return db.selectFrom('servers').selectAll().where('id', '=', id).executeTakeFirst();
}

export async function getServer(db: Db, id: number): Promise<ServerRecord> {
  const server = await findServer(db, id);
  if (!server) throw notFound('Server');
  return server;
}

export const NO_SUCH_SERVER = { serverId: 'There is no such server to choose.' };

/** One that a field of the input names. */
export async function namedServer(db: Db, id: number): Promise<ServerRecord> {
  const server = await findServer(db, id);
  if (!server) throw invalid(NO_SUCH_SERVER);
  return server;
}

/** What the machine last said of its health. */
export function reportOf({ facts }: ServerRecord): AgentOutput<'health'> | undefined {
  return facts === null ? undefined : (JSON.parse(facts) as AgentOutput<'health'>);
}

export function isLowOnDisk({ lowDiskPercent }: ServerSettings, server: ServerRecord): boolean {
  const { storage = 0, storageFree = 0 } = reportOf(server)?.facts ?? {};
  return 100 * storageFree < lowDiskPercent * storage;
}

export function versionMismatch({ agent_version: version }: ServerRecord): string | null {
  if (version === null || version === VERSION) return null;
  return `Its agent is version ${version}, and the panel ${VERSION}. Upgrade the older one.`;
}

/** Each further machine has a wildcard of its own in DNS, so that a new site needs no record. */
export function subdomainOf(serverId: number): string | null {
  return serverId === LOCAL_SERVER ? null : `s${serverId}`;
}

export function insertServer(
  services: Services,
  values: Partial<ServerRecord> & Pick<ServerRecord, 'hostname' | 'location' | 'status'>,
): Promise<number> {
  return services.db.transaction().execute(async (db) => {
    const { id } = await db
      .insertInto('servers')
      .values({
        ...values,
        was_ready: 0,
        http_port: services.settings.httpPort,
        https_port: services.settings.httpsPort,
        is_legacy: values.is_legacy ?? 0,
        dedicated: values.dedicated ?? 0,
        created_at: timestamp(services),
      })
      .returning('id')
      .executeTakeFirstOrThrow();
    await track(db, { kind: 'machine', id }, id);
    return id;
  });
}

/** Makes the record of the machine that we run on. Until it joins, its location is our setting. */
export async function ensureLocalServer(services: Services): Promise<void> {
  const { db, settings } = services;
  const { location } = settings;
  if (await findServer(db, LOCAL_SERVER)) {
    const local = db.updateTable('servers').where('id', '=', LOCAL_SERVER);
    await local.where('agent_address', 'is', null).set({ location }).execute();
    return;
  }
  const name = hostname().toLowerCase();
  await insertServer(services, {
    hostname: name,
    location,
    status: 'offline',
    remedy: AGENT_SILENT,
  });
}
