import { hostname } from 'node:os';
import type { Db, RowOf } from '../db/schema.ts';
import { timestamp, type Services } from '../services.ts';
import { AGENT_SILENT } from './agent-client.ts';

export type ServerRecord = RowOf<'servers'>;

export function allServers(db: Db): Promise<ServerRecord[]> {
  return db.selectFrom('servers').selectAll().orderBy('id').execute();
}

export function getServer(db: Db, id: number): Promise<ServerRecord> {
  return db.selectFrom('servers').selectAll().where('id', '=', id).executeTakeFirstOrThrow();
}

/** Makes the record of the machine that we run on, or moves it to the configured location. */
export async function ensureLocalServer(services: Services): Promise<void> {
  const { db, settings } = services;
  const { location } = settings;
  const [local] = await allServers(db);
  if (local) {
    await db.updateTable('servers').set({ location }).where('id', '=', local.id).execute();
    return;
  }
  await db
    .insertInto('servers')
    .values({
      hostname: hostname(),
      location,
      status: 'offline',
      remedy: AGENT_SILENT,
      was_ready: 0,
      http_port: settings.httpPort,
      https_port: settings.httpsPort,
      is_legacy: 0,
      dedicated: 0,
      created_at: timestamp(services),
    })
    .execute();
}
