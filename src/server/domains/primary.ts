import { domainsApi } from '../../core/api/domains.ts';
import { conflict } from '../../core/api/errors.ts';
import { HOUR } from '../../core/rules/dates.ts';
import { originUrl, type Origin } from '../../core/rules/redirects.ts';
import type { Db } from '../db/schema.ts';
import type { Handlers } from '../http/handler.ts';
import type { JobContext, JobDefinition } from '../jobs/definition.ts';
import { enqueueOnce, startedJob } from '../jobs/enqueue.ts';
import type { ServerSettings } from '../settings.ts';
import { liveAgent, refuseIfDeleted } from '../sites/live.ts';
import {
  getSite,
  internalDomain,
  internalUrl,
  sitePlace,
  type SiteRecord,
} from '../sites/queries.ts';
import { domainsOfSite, getDomain } from './queries.ts';
import { routerOf } from './redirects.ts';

interface Input {
  readonly siteId: number;
  readonly domainId: number;
}

function urlOf(site: SiteRecord, origin: Origin): string {
  const port = origin.https ? site.https_port : site.http_port;
  return new URL(`${originUrl(origin)}:${port}`).origin;
}

function underBothSchemes(site: SiteRecord, domain: string): string[] {
  return [false, true].map((https) => urlOf(site, { https, domain }));
}

/** The internal address, until another is chosen, and again if that one leaves the site. */
export function primaryUrl(settings: ServerSettings, site: SiteRecord): string {
  const url = site.primary_url;
  const isOwn = url !== null && site.domain_names?.split(' ').includes(new URL(url).hostname);
  return isOwn ? url : internalUrl(settings, site, 'http');
}

export function primaryDomain(settings: ServerSettings, site: SiteRecord): string {
  return new URL(primaryUrl(settings, site)).hostname;
}

/** WordPress sends visitors to its own address, so that must be one that the edge does not send them from. */
async function addressAt(db: Db, site: SiteRecord, domainId: number): Promise<string> {
  const { name, certificate_id } = await getDomain(db, domainId);
  const wanted = { https: certificate_id !== null, domain: name };
  const reached = routerOf(site, await domainsOfSite(db, site.id))(wanted) ?? wanted;
  if (reached.domain === name) return urlOf(site, reached);
  throw conflict(
    `The site redirects ${name} to ${originUrl(reached)}, and WordPress would send visitors back. Change or delete that redirect first.`,
  );
}

async function rewrite(job: JobContext<Input>): Promise<void> {
  const { db, settings, input } = job;
  const site = await getSite(db, input.siteId);
  const url = await addressAt(db, site, input.domainId);
  const names = [
    internalDomain(settings, site),
    primaryDomain(settings, site),
    new URL(url).hostname,
  ];
  const aliases = names.flatMap((name) => underBothSchemes(site, name));
  const agent = await liveAgent(job, site);
  await agent.call('readdressWordpress', { siteId: site.id, url, aliases }, job.signal, job.report);
  await db.updateTable('sites').set({ primary_url: url }).where('id', '=', site.id).execute();
}

export const makePrimaryJob: JobDefinition<Input> = {
  kind: 'make-primary',
  timeout: 6 * HOUR,
  steps: [{ label: "Take a snapshot and rewrite WordPress's address", run: rewrite }],
};

export const makePrimary: Handlers<typeof domainsApi>['makePrimary'] = async (
  { siteId, domainId },
  call,
) => {
  const site = await getSite(call.db, siteId);
  refuseIfDeleted(site);
  // The job looks again. Looking now gives the answer at once.
  await addressAt(call.db, site, domainId);
  const jobId = await enqueueOnce(call, makePrimaryJob, {
    title: `Make ${call.target.name} the primary domain of ${site.title}`,
    input: { siteId, domainId },
    place: sitePlace(site),
    serverId: site.server_id,
    locks: [siteId],
  });
  return startedJob(call, jobId);
};
