import { asFlag, type Db } from '../db/schema.ts';

async function setHold(trx: Db, siteId: number, isHeld: boolean): Promise<void> {
  await trx
    .updateTable('sites')
    .set({ on_hold: asFlag(isHeld) })
    .where('id', '=', siteId)
    .execute();
}

/**
 * Until the site goes live, its scheduled cronjobs and WordPress's cron do not run, and its mail is
 * held. Call it inside a live change of the site, which also undoes it.
 */
export function holdSite(trx: Db, siteId: number): Promise<void> {
  return setHold(trx, siteId, true);
}

export function liftHold(trx: Db, siteId: number): Promise<void> {
  return setHold(trx, siteId, false);
}
