import { conflict } from '../../core/api/errors.ts';
import type { goingLiveApi } from '../../core/api/going-live.ts';
import type { Site } from '../../core/api/sites.ts';
import type { RowOf } from '../db/schema.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { importSiteJob } from '../moving/import-job.ts';
import { randomPassword } from '../secrets.ts';
import { changeSite } from '../sites/change.ts';
import { checklistOf } from './checklist.ts';
import { holdSite, liftHold } from './hold.ts';
import { signInToWordpress } from './sign-in.ts';

function setLock(
  call: Call<'site'>,
  columns: Pick<RowOf<'sites'>, 'lock_user' | 'lock_password'>,
): Promise<Site> {
  return changeSite(call, (trx) =>
    trx.updateTable('sites').set(columns).where('id', '=', call.target.id).execute(),
  );
}

export const goingLiveHandlers: Handlers<typeof goingLiveApi> = {
  signInToWordpress,
  checklist: (_input, call) => checklistOf(call),
  goLive({ siteId }, call) {
    // Or the imported files would arrive with their cron and mail running.
    if (call.target.job_kind === importSiteJob.kind)
      throw conflict('An import into this site is under way. Go live once it has ended.');
    return changeSite(call, (trx) => liftHold(trx, siteId));
  },
  hold: ({ siteId }, call) => changeSite(call, (trx) => holdSite(trx, siteId)),
  // Browsers are asked for UTF-8, which the standard wants composed.
  lock: ({ user, password = randomPassword() }, call) =>
    setLock(call, {
      lock_user: user.normalize('NFC'),
      lock_password: call.secrets.seal(password.normalize('NFC')),
    }),
  unlock: (_input, call) => setLock(call, { lock_user: null, lock_password: null }),
};
