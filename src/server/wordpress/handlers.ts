import { conflict } from '../../core/api/errors.ts';
import type { sitesApi } from '../../core/api/sites.ts';
import { contentsLease } from '../bolts/queries.ts';
import { withLease } from '../db/leases.ts';
import { pendingReason } from '../desired/changes.ts';
import type { Handlers } from '../http/handler.ts';
import { startedJob } from '../jobs/enqueue.ts';
import { refuseIfStorageFull } from '../limits/storage.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import { getSite, internalUrl } from '../sites/queries.ts';
import { enqueueWordpressInstall, HAS_FILES, type StoredLogin } from './install-job.ts';

type SiteHandlers = Handlers<typeof sitesApi>;

export const installWordpress: SiteHandlers['installWordpress'] = async (input, call) => {
  const { siteId } = input;
  await refuseIfStorageFull(call, call.target.bolt_id);
  const jobId = await withLease(call, contentsLease(call.target.bolt_id), async () => {
    const site = await getSite(call.db, siteId);
    refuseIfDeleted(site);
    if (site.job_id !== null) throw conflict(`Job ${site.job_id} is at work on the site.`);
    // The job looks again. Looking now gives the answer at once, if the server is there to ask.
    const holds = await liveAgent(call, site)
      .then((agent) => agent.call('inspectWebRoot', { siteId }))
      .then((inspection) => inspection.holds, pendingReason);
    if (holds === 'files') throw conflict(HAS_FILES);
    return enqueueWordpressInstall(call, site, input);
  });
  return startedJob(call, jobId);
};

export const revealWordpressLogin: SiteHandlers['revealWordpressLogin'] = async (_input, call) => {
  const { target: site, db, secrets, settings } = call;
  const sealed = site.cms === null ? null : site.wordpress_login;
  // Forgetting is the check, so that of two requests at once only one gets the password.
  const forgotten =
    sealed &&
    (await db
      .updateTable('sites')
      .set({ wordpress_login: null })
      .where('id', '=', site.id)
      .where('wordpress_login', '=', sealed)
      .returning('id')
      .executeTakeFirst());
  if (!sealed || !forgotten) throw conflict('There is no unseen password: it is shown only once.');
  const login = JSON.parse(secrets.open(sealed)) as StoredLogin;
  return { ...login, url: `${internalUrl(settings, site, 'http')}/wp-admin/` };
};
