import type { SiteState } from '../../core/api/sites.ts';
import { internalStem } from '../../core/rules/names.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { BoltRecord } from '../bolts/queries.ts';
import { planOf } from '../catalogue/plans.ts';
import { handOverCertificates } from '../certificates/queries.ts';
import type { Db } from '../db/schema.ts';
import { launch } from '../desired/changes.ts';
import { track, untrack } from '../desired/records.ts';
import { syncInternalDomains } from '../domains/queries.ts';
import { resendForwards } from '../forwards/queries.ts';
import type { Call } from '../http/handler.ts';
import { releaseJob } from '../jobs/enqueue.ts';
import { renewBoltLimits } from '../limits/resources.ts';
import { pinPhpVersions } from '../php/settings.ts';
import { subdomainOf } from '../servers/queries.ts';
import { timestamp, type Services } from '../services.ts';
import { enqueueWordpressInstall, type WordpressOptions } from '../wordpress/install-job.ts';
import { newKeyColumns } from './identity.ts';
import { getSite } from './queries.ts';

export const TITLE_TAKEN = { title: 'This Bolt already has a site of that name.' };

interface NewSite extends WordpressOptions {
  readonly title: string;
  readonly state: SiteState;
  readonly wordpress: boolean;
}

export interface InsertedSite {
  readonly siteId: number;
  readonly jobId?: number;
}

/** Writes a site's records. `services.db` is a transaction; `launchSite` follows its commit. */
export async function insertSite(
  services: Services,
  bolt: BoltRecord,
  { title, state, wordpress, ...options }: NewSite,
): Promise<InsertedSite> {
  const { db } = services;
  const { id } = await db
    .insertInto('sites')
    .values({
      bolt_id: bolt.id,
      title,
      title_key: nameKey(title),
      internal_name: '',
      subdomain: subdomainOf(bolt.server_id),
      state,
      cache_mode: 'static',
      php_memory_limit: planOf(bolt).phpMemoryLimit,
      ...newKeyColumns(services),
      created_at: timestamp(services),
    })
    .returning('id')
    .executeTakeFirstOrThrow();
  const internal_name = `${internalStem(title)}-${id}`;
  await db.updateTable('sites').set({ internal_name }).where('id', '=', id).execute();
  await pinPhpVersions(db);
  await syncInternalDomains(services, id);
  await track(db, { kind: 'site', id }, bolt.server_id);
  if (!wordpress) return { siteId: id };
  return {
    siteId: id,
    jobId: await enqueueWordpressInstall(services, await getSite(db, id), options),
  };
}

export async function eraseSiteRecords(db: Db, siteId: number): Promise<void> {
  await untrack(db, { kind: 'site', id: siteId });
  await resendForwards(db, siteId);
  await handOverCertificates(db, siteId);
  await renewBoltLimits(db, siteId);
  await db.deleteFrom('sites').where('id', '=', siteId).execute();
}

/** Makes a new site live. If the agent refuses, its records go, with whatever `undo` adds. */
export async function launchSite(
  call: Services & Pick<Call, 'meta'>,
  { siteId, jobId }: InsertedSite,
  undo?: (trx: Db) => Promise<void>,
): Promise<void> {
  call.meta.pending = await launch(call, { kind: 'site', id: siteId }, async (trx) => {
    await trx.deleteFrom('jobs').where('site_id', '=', siteId).execute();
    await eraseSiteRecords(trx, siteId);
    await undo?.(trx);
  });
  if (jobId) await releaseJob(call, jobId);
}
