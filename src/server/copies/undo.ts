import { conflict } from '../../core/api/errors.ts';
import { whyNotUndoable } from '../../core/rules/overwrite.ts';
import { databasesIn, findBackup } from '../backups/queries.ts';
import { databasesOfBolt } from '../databases/queries.ts';
import type { Call } from '../http/handler.ts';
import { planRestore } from '../overwrite/plan-restore.ts';
import { Planner, reachTarget, type Planned } from '../overwrite/plan.ts';
import { keyOf } from '../sites/queries.ts';
import { orderOfCopy, undoState, type CopyRecord } from './queries.ts';

/** Puts back what the copy replaced, and no more. A database that it made stays, so nothing is lost. */
export async function planUndo(
  call: Call<'site'>,
  copy: CopyRecord,
  skipBackup: boolean,
): Promise<Planned> {
  const target = await reachTarget(call, copy.target_id);
  const obstacle = whyNotUndoable({ undo: undoState(copy) });
  if (obstacle) throw conflict(obstacle);
  const { before, databases, paths = [] } = orderOfCopy(copy);
  const settings = { settings: before?.settings, removeCronjobs: before?.addedCronjobs };
  const backup = await findBackup(call.db, copy.backup_id ?? 0);
  if (!backup)
    return (await Planner.of(call, target, false)).finish(
      { ...settings, origin: keyOf(target), files: false, skipBackup },
      ['those that the copy changed'],
    );
  const overwritten = (await databasesOfBolt(call.db, target.bolt_id)).filter(({ id }) =>
    databases.some(({ toId }) => toId === id),
  );
  const path = paths[0]?.replace(/^site\/?/, '') || undefined;
  return planRestore(
    call,
    backup,
    { only: 'everything', path, skipBackup },
    {
      ...settings,
      files: paths.length > 0,
      keepsHome: true,
      databases: databasesIn(backup).filter(({ dbName }) =>
        overwritten.some(({ db_name }) => db_name === dbName),
      ),
    },
  );
}
