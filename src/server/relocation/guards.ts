import { backupsApi } from '../../core/api/backups.ts';
import { boltsApi } from '../../core/api/bolts.ts';
import { copiesApi } from '../../core/api/copies.ts';
import { databasesApi } from '../../core/api/databases.ts';
import { conflict } from '../../core/api/errors.ts';
import type { Operation } from '../../core/api/operation.ts';
import { sitesApi } from '../../core/api/sites.ts';
import { countOf } from '../../core/rules/text.ts';
import type { Db } from '../db/schema.ts';
import { selectForwards } from '../forwards/queries.ts';
import { movingBolts } from './queries.ts';

/** A move copies the sites and databases that it began with. These could add or remove one. */
const CHANGING_CONTENTS = [
  boltsApi.erase,
  sitesApi.create,
  sitesApi.delete,
  sitesApi.installWordpress,
  databasesApi.create,
  databasesApi.createInBolt,
  databasesApi.delete,
  backupsApi.restore,
  copiesApi.start,
  copiesApi.undo,
].map(({ id }) => id);

/** Settings can still change, since they are in the records. An upload would stay on the old machine. */
export async function refuseIfMoving(db: Db, op: Operation, boltId: number | null): Promise<void> {
  if (!boltId || !(op.rawBody ?? CHANGING_CONTENTS.includes(op.id))) return;
  if (await movingBolts(db).where('bolts.id', '=', boltId).executeTakeFirst())
    throw conflict('The Bolt is being moved to another server. Try again when that is done.');
}

export async function refuseIfNeededByMove(db: Db, serverId: number): Promise<void> {
  const arriving = await movingBolts(db).where('moving_to', '=', serverId).executeTakeFirst();
  if (arriving) throw conflict(`${arriving.name} is being moved to this server.`);
  const { length } = await selectForwards(db)
    .where('departures.server_id', '=', serverId)
    .execute();
  if (length > 0)
    throw conflict(
      `The server still forwards ${countOf(length, 'name')} of Bolts that have left it. Point them to their new servers, or end the forwards.`,
    );
}
