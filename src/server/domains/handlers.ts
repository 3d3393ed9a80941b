import { INTERNAL_DOMAIN, PRIMARY_DOMAIN } from '../../core/actions/domains.ts';
import type { Domain, domainsApi } from '../../core/api/domains.ts';
import { conflict, invalid } from '../../core/api/errors.ts';
import type { ParsedInputOf } from '../../core/api/operation.ts';
import type { Page } from '../../core/api/output.ts';
import { domainIn } from '../../core/rules/domains.ts';
import { certificatesFor, linkCertificate, unlinkCertificate } from '../certificates/links.ts';
import { pageByIds, sorted } from '../db/lists.ts';
import { asFlag } from '../db/schema.ts';
import { searched, searchIn } from '../db/search.ts';
import { changeLive } from '../desired/changes.ts';
import type { Call, Handlers } from '../http/handler.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { getSite, internalDomain, isReadableSite, siteIds } from '../sites/queries.ts';
import { createDomain } from './create.ts';
import { recordMismatch, strayIpv6 } from './dns.ts';
import { presentDomains, showDomain } from './present.ts';
import { makePrimary } from './primary.ts';
import { selectDomains } from './queries.ts';
import { refuseIfRedirectNeeds } from './redirects.ts';
import { namesFor } from './suffixes.ts';

async function list(
  input: ParsedInputOf<typeof domainsApi.list>,
  call: Call<'caller'>,
): Promise<Page<Domain>> {
  const { siteId, boltId, domainId, customerId, readonly, name, q } = input;
  const { db } = call;
  const sites = siteIds(db);
  let query = db
    .selectFrom('domains')
    .select('domains.id')
    .where(isReadableSite(db, call.caller, 'domains.site_id'))
    .where('site_id', 'not in', sites.where('sites.deleted_at', 'is not', null));
  if (siteId) query = query.where('domains.site_id', '=', siteId);
  if (boltId) query = query.where('site_id', 'in', sites.where('bolts.id', '=', boltId));
  if (customerId) query = query.where('site_id', 'in', sites.where('customer_id', '=', customerId));
  if (readonly !== undefined) query = query.where('is_internal', '=', asFlag(readonly));
  if (domainId) query = query.where('domains.id', '=', domainId);
  if (name !== undefined) query = query.where('domains.name', '=', name);
  const ordered = sorted(query, input, { title: 'domains.name', id: 'domains.id' });
  const search = searchIn('domains', q && (domainIn(q) ?? q), 'name');
  // The index leaves out the internal names, which all hold the base domain and are never suggested.
  const found =
    search && readonly !== false
      ? ordered.where(search.test)
      : await searched(db, ordered, input, search);
  return pageByIds(found, input, async (ids) =>
    presentDomains(call, await selectDomains(db).where('domains.id', 'in', ids).execute()),
  );
}

export const domainHandlers: Handlers<typeof domainsApi> = {
  list,
  listInSite: list,
  show: ({ domainId }, call) => showDomain(call, domainId),
  create: async (input, call) => showDomain(call, await createDomain(call, input)),
  certificates: certificatesFor,
  makePrimary,
  link: linkCertificate,
  unlink: unlinkCertificate,

  preview: ({ name, www }, { target, settings }) => ({
    names: namesFor(name, www),
    ip: target.ip,
    ipv6: target.ipv6,
    hostname: internalDomain(settings, target),
  }),

  async delete({ siteId, domainId }, call) {
    if (call.target.is_internal) throw conflict(INTERNAL_DOMAIN);
    refuseIfDeleted(call.target);
    const domain = await showDomain(call, domainId);
    if (domain.isPrimary) throw conflict(PRIMARY_DOMAIN);
    call.meta.pending = await changeLive(call, { kind: 'site', id: siteId }, async (db) => {
      refuseIfRedirectNeeds(await getSite(db, siteId), domain.name, 'domain');
      await db.deleteFrom('domains').where('id', '=', domainId).execute();
    });
    return domain;
  },

  async validateDns({ recordType, recordName, recordValue }, call) {
    const mismatch =
      (await recordMismatch(call, recordType, recordName, recordValue)) ??
      (recordType === 'A' && (await strayIpv6(call, recordName)));
    if (mismatch) throw invalid({ recordValue: mismatch });
    return { isActive: true };
  },
};
