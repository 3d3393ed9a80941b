import type { Permission } from '../../core/rules/permissions.ts';
import { permissionsAt } from '../access/scope.ts';
import type { Db } from '../db/schema.ts';
import { changeForGood } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { sitePlace } from '../sites/queries.ts';

/** A block is never undone, and is kept for a machine that is away. */
export async function changeProtection<Result>(
  call: Call<'site'>,
  write: (db: Db) => Promise<Result>,
): Promise<Result> {
  refuseIfDeleted(call.target);
  let result: Result | undefined;
  call.meta.pending = await changeForGood(call, async (db) => {
    result = await write(db);
    return [call.target.id];
  });
  return result as Result;
}

/** What each of a site's rows says about its site. */
export function partOfSite({ caller, target }: Call<'site'>): {
  environmentId: number;
  permissions: Permission[];
} {
  return { environmentId: target.id, permissions: permissionsAt(caller, sitePlace(target)) };
}
