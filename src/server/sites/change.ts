import type { Site } from '../../core/api/sites.ts';
import type { Db } from '../db/schema.ts';
import { changeLive } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { refuseIfDeleted } from './live.ts';
import { presentSite } from './present.ts';
import { getSite } from './queries.ts';

/** Makes a change to the called site live, and gives the site as it then is. */
export async function changeSite(
  call: Call<'site'>,
  change: (trx: Db) => Promise<unknown>,
): Promise<Site> {
  refuseIfDeleted(call.target);
  call.meta.pending = await changeLive(call, { kind: 'site', id: call.target.id }, change);
  return presentSite(call, await getSite(call.db, call.target.id));
}
