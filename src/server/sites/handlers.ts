import { beingDeleted, conflict, invalid } from '../../core/api/errors.ts';
import type { sitesApi } from '../../core/api/sites.ts';
import { countOf, nameKey } from '../../core/rules/text.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { checkPermissions } from '../access/authorize.ts';
import { permissionsAt } from '../access/scope.ts';
import { withCalledBolt } from '../bolts/archive.ts';
import { contentsLease, hasRoomForSite, siteLimit, type BoltRecord } from '../bolts/queries.ts';
import { withLease } from '../db/leases.ts';
import { asFlag } from '../db/schema.ts';
import { unlessTaken } from '../db/unique.ts';
import { changeForGood, changeLive } from '../desired/changes.ts';
import { checkRedirects, redirectColumns } from '../domains/redirects.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { cancelJobs, enqueueOnce, startedJob } from '../jobs/enqueue.ts';
import { refuseIfStorageFull } from '../limits/storage.ts';
import { mailAlert } from '../mail/outbox.ts';
import { changesPhp, updatePhp } from '../php/settings.ts';
import { timestamp } from '../services.ts';
import { setSshAccess } from '../ssh/handlers.ts';
import { installWordpress, revealWordpressLogin } from '../wordpress/handlers.ts';
import { optimizeWordpress } from '../wordpress/optimize.ts';
import { insertSite, launchSite, TITLE_TAKEN } from './create.ts';
import { deleteSiteJob } from './delete-job.ts';
import { newKeyColumns } from './identity.ts';
import { listSites } from './list.ts';
import { liveAgent, refuseIfDeleted } from './live.ts';
import { presentSite } from './present.ts';
import { getSite, sitePlace } from './queries.ts';

function checkRoom(bolt: BoltRecord): void {
  if (bolt.deleted_at !== null) throw conflict(beingDeleted('Bolt'));
  if (hasRoomForSite(bolt)) return;
  const limit = countOf(siteLimit(bolt), 'site');
  throw conflict(`This Bolt's plan allows ${limit}. Delete a site, or create another Bolt.`);
}

async function setEnabled(
  call: Call<'site'>,
  { enabled, disabledReason }: { enabled?: boolean; disabledReason?: string },
): Promise<void> {
  if (disabledReason !== undefined && enabled !== false)
    throw invalid({ disabledReason: 'A reason goes with `enabled: false`.' });
  if (enabled === undefined) return;
  const { id, title, customer_id, bolt_id, disabled_reason: before } = call.target;
  const disabled_reason = enabled ? null : (disabledReason ?? before ?? '');
  call.meta.pending = await changeForGood(call, async (db) => {
    await db.updateTable('sites').set({ disabled_reason }).where('id', '=', id).execute();
    if (enabled !== (before === null))
      await mailAlert(
        { ...call, db },
        { customer_id, bolt_id, site_id: id },
        {
          subject: `${title} has been ${enabled ? 'enabled' : 'disabled'}`,
          paragraphs: [
            enabled
              ? 'It answers visitors again.'
              : `It answers no visitors. ${disabled_reason}`.trim(),
          ],
          path: webPaths.site(bolt_id, id),
        },
      );
    return [id];
  });
}

export const siteHandlers: Handlers<typeof sitesApi> = {
  list: listSites,
  listInBolt: listSites,
  show: (_input, call) => presentSite(call, call.target),
  installWordpress,
  revealWordpressLogin,
  optimizeWordpress,

  async create(input, call) {
    await refuseIfStorageFull(call, call.target.id);
    const inserted = await withCalledBolt(call, (bolt) => {
      checkRoom(bolt);
      const insertion = call.db
        .transaction()
        .execute((db) => insertSite({ ...call, db }, call.target, input));
      return unlessTaken(insertion, TITLE_TAKEN);
    });
    await launchSite(call, inserted);
    return presentSite(call, await getSite(call.db, inserted.siteId));
  },

  async update(input, call) {
    const { siteId, title, state, cacheMode, timeZone, refreshApikey, cloudflareLock, ...more } =
      input;
    checkPermissions(permissionsAt(call.caller, sitePlace(call.target)), [
      cacheMode === 'none' && !call.target.is_legacy && 'staff',
    ]);
    refuseIfDeleted(call.target);
    if (cloudflareLock && call.settings.proxies.length === 0)
      throw conflict('The operator has named no proxy, so nobody could reach the site.');
    await setEnabled(call, more);
    await setSshAccess(call, more);
    const values = {
      title,
      title_key: title && nameKey(title),
      state,
      cache_mode: cacheMode,
      time_zone: timeZone,
      reverse_proxy: more.reverseProxy,
      cloudflare_lock: cloudflareLock === undefined ? undefined : asFlag(cloudflareLock),
      ...(refreshApikey && newKeyColumns(call)),
      ...redirectColumns(call, more),
    };
    if (changesPhp(input) || Object.values(values).some((value) => value !== undefined)) {
      call.meta.pending = await changeLive(call, { kind: 'site', id: siteId }, async (trx) => {
        await unlessTaken(
          trx
            .updateTable('sites')
            .set({ id: siteId, ...values })
            .where('id', '=', siteId)
            .execute(),
          TITLE_TAKEN,
        );
        await checkRedirects(trx, siteId, more);
        if (changesPhp(input)) await updatePhp(call, trx, input);
      });
    }
    return presentSite(call, await getSite(call.db, siteId));
  },

  async delete({ siteId, skipBackup }, call) {
    const site = call.target;
    const jobId = await withLease(call, contentsLease(site.bolt_id), () =>
      call.db.transaction().execute(async (db) => {
        const deleted_at = site.deleted_at ?? timestamp(call);
        await db.updateTable('sites').set({ deleted_at }).where('id', '=', siteId).execute();
        await cancelJobs({ ...call, db }, 'site_id', siteId);
        return enqueueOnce({ ...call, db }, deleteSiteJob, {
          title: `Delete site ${site.title}`,
          input: { siteId, skipBackup },
          place: sitePlace(site),
          serverId: site.server_id,
          locks: [siteId],
        });
      }),
    );
    return startedJob(call, jobId);
  },

  async exec({ siteId, command }, call) {
    const agent = await liveAgent(call, call.target);
    return agent.stream('exec', { siteId, command }, call.http.body, call.http.signal);
  },
};
