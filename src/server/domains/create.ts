import type { domainsApi } from '../../core/api/domains.ts';
import { invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { withLease } from '../db/leases.ts';
import { unlessTaken } from '../db/unique.ts';
import { changeLive } from '../desired/changes.ts';
import type { Call } from '../http/handler.ts';
import { mailAlert } from '../mail/outbox.ts';
import { timestamp } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { alreadyUsed, checkClaim } from './claims.ts';
import { domainsOfSite, type DomainRecord } from './queries.ts';
import { dropRedirectsTo, refuseLoops } from './redirects.ts';
import { namesFor, registrableDomain } from './suffixes.ts';

type NewDomain = ParsedInputOf<typeof domainsApi.create>;

/** Keeps a site's spec, which is sent and stored whole, small. */
const DOMAINS_PER_SITE = 200;

async function takeAway(call: Call<'site'>, domain: DomainRecord): Promise<void> {
  const { id, name, site_id, site_title, bolt_id, customer_id } = domain;
  await changeLive(call, { kind: 'site', id: site_id }, async (db) => {
    await db.deleteFrom('domains').where('id', '=', id).execute();
    await dropRedirectsTo(db, site_id, name);
  });
  if (customer_id === call.target.customer_id) return;
  await mailAlert(call, domain, {
    subject: `${name} has been removed from ${site_title}`,
    paragraphs: [
      `Another customer has proved control of ${name} with a DNS record, so it no longer leads to ${site_title}, and the site no longer redirects to it. If the domain is yours, check who can change its DNS, and add it again.`,
    ],
    path: webPaths.domains(bolt_id, site_id),
  });
}

async function add(
  call: Call<'site'>,
  { siteId, name, www, requestKey }: NewDomain,
): Promise<void> {
  const present = await domainsOfSite(call.db, siteId);
  if (
    requestKey &&
    present.some((domain) => domain.name === name && domain.request_key === requestKey)
  )
    return;
  const { names, displaced } = await checkClaim(call, call.target, namesFor(name, www));
  const refuseIfFull = ({ length }: readonly unknown[]): void => {
    if (length + names.length > DOMAINS_PER_SITE)
      throw invalid({ name: `A site can have at most ${DOMAINS_PER_SITE} domains.` });
  };
  refuseIfFull(present);
  for (const domain of displaced) await takeAway(call, domain);
  const shared = {
    site_id: siteId,
    is_internal: 0 as const,
    request_key: requestKey,
    created_at: timestamp(call),
  };
  call.meta.pending = await changeLive(call, { kind: 'site', id: siteId }, async (db) => {
    // Again, since another name may have come while we waited for the site.
    refuseIfFull(await domainsOfSite(db, siteId));
    const rows = names.map((each) => ({ ...shared, name: each }));
    await unlessTaken(db.insertInto('domains').values(rows).execute(), { name: alreadyUsed(name) });
    await refuseLoops(db, siteId, 'name');
  });
}

/** Gives the new domain's id. */
export function createDomain(call: Call<'site'>, input: NewDomain): Promise<number> {
  refuseIfDeleted(call.target);
  return withLease(call, `domains under ${registrableDomain(input.name)}`, async () => {
    await add(call, input);
    return (
      (await domainsOfSite(call.db, input.siteId)).find(({ name }) => name === input.name)?.id ?? 0
    );
  });
}
