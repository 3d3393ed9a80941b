import { conflict } from '../../core/api/errors.ts';
import { formatDate } from '../../core/rules/dates.ts';
import { countOf } from '../../core/rules/text.ts';
import type { Db } from '../db/schema.ts';
import { LOCAL_SERVER } from '../servers/local.ts';
import { getServer, type ServerRecord } from '../servers/queries.ts';
import type { BackupRecord } from './queries.ts';

// A backup lies where its server keeps backups now: in a folder of that machine, or in a place on
// SFTP or S3. Every server that names the same place can reach it there.

/** The servers that can reach what this one has backed up. It is among them. */
export function sharingWith(db: Db, { id, backup_place }: ServerRecord): Promise<ServerRecord[]> {
  return db
    .selectFrom('servers')
    .selectAll()
    .where(({ eb, or }) => or([eb('id', '=', id), eb('backup_place', '=', backup_place ?? '')]))
    .orderBy('id')
    .execute();
}

/** Who removes a backup. In a shared place it is the machine that adds the Bolt's new ones, so that the two take turns. */
export async function keeperOf(
  db: Db,
  serverId: number,
  boltServerId: number,
): Promise<ServerRecord> {
  const maker = await getServer(db, serverId);
  return (await sharingWith(db, maker)).find(({ id }) => id === boltServerId) ?? maker;
}

/** Who reads a backup. That machine gets the repository's password, so those that have had it come first, and then the panel's own. */
export async function readerOf(
  db: Db,
  backup: BackupRecord,
  targetServerId?: number,
): Promise<ServerRecord> {
  const maker = await getServer(db, backup.server_id);
  const online = (await sharingWith(db, maker)).filter(({ status }) => status === 'online');
  const [preferred] = [backup.bolt_server_id, maker.id, LOCAL_SERVER, targetServerId].flatMap(
    (id) => online.filter((server) => server.id === id),
  );
  return preferred ?? online[0] ?? maker;
}

/** Call in the transaction that deletes the server. Its backups go to one that can reach them, or their records go with it. */
export async function handOverBackups(
  db: Db,
  server: ServerRecord,
  forget: boolean,
): Promise<void> {
  const heir = (await sharingWith(db, server)).find(({ id }) => id !== server.id);
  const its = db.updateTable('backups').where('server_id', '=', server.id);
  if (heir) return void (await its.set({ server_id: heir.id }).execute());
  const going = await db
    .deleteFrom('backups')
    .where('server_id', '=', server.id)
    .returning(['site_id', 'snapshot', 'expires_at'])
    .execute();
  const kept = going.filter(({ snapshot }) => snapshot !== null);
  const until = kept.reduce((last, { expires_at }) => (expires_at > last ? expires_at : last), '');
  if (kept.length > 0 && !forget)
    throw conflict(
      `No other server can reach ${countOf(kept.length, 'backup')} that ${server.hostname} has made, due to be kept until ${formatDate(until)}. Wait until then, or choose to forget its backups.`,
    );
  for (const id of new Set(kept.map(({ site_id }) => site_id))) await noteNewestBackup(db, id);
}

/** So that a site that has lost its newest counts as overdue, and keeps the one before. */
async function noteNewestBackup(db: Db, siteId: number): Promise<void> {
  const newest = db
    .selectFrom('backups')
    .select(({ fn }) => fn.max('created_at').as('at'))
    .where('site_id', '=', siteId)
    .where('snapshot', 'is not', null);
  await db.updateTable('sites').set({ backed_up_at: newest }).where('id', '=', siteId).execute();
}
