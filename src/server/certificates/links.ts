import { INTERNAL_DOMAIN } from '../../core/actions/domains.ts';
import type { Certificate } from '../../core/api/certificates.ts';
import type { Domain } from '../../core/api/domains.ts';
import { conflict, invalid } from '../../core/api/errors.ts';
import type { ListInput } from '../../core/api/inputs.ts';
import type { Page } from '../../core/api/output.ts';
import { covers } from '../../core/rules/domains.ts';
import { checkPermissions, reach } from '../access/authorize.ts';
import { visibleTo } from '../access/scope.ts';
import { contains, pageOf } from '../db/lists.ts';
import type { Db } from '../db/schema.ts';
import { changeLive, type Pending } from '../desired/changes.ts';
import { showDomain } from '../domains/present.ts';
import { selectDomains, type DomainRecord } from '../domains/queries.ts';
import { refuseIfRedirectNeeds, refuseLoops } from '../domains/redirects.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { refuseIfDeleted } from '../sites/live.ts';
import { getSite, SITE_PLACE } from '../sites/queries.ts';
import { presentCertificate } from './present.ts';
import { awaitOnly } from './store.ts';
import { namesOf, selectCertificates, type CertificateRecord } from './queries.ts';

interface Link {
  readonly certificateId: number;
}

export function refuseIfFixed(domain: DomainRecord): void {
  refuseIfDeleted(domain);
  if (domain.is_internal) throw conflict(INTERNAL_DOMAIN);
}

async function setCertificate(
  db: Db,
  domainIds: readonly number[],
  certificate_id: number | null,
): Promise<void> {
  await db
    .updateTable('domains')
    .set({ certificate_id, served_fingerprint: null })
    .where('id', 'in', domainIds)
    .execute();
}

/** For domains of one site, inside its `changeLive`. */
export async function writeLinks(
  db: Db,
  siteId: number,
  domainIds: readonly number[],
  certificateId: number,
): Promise<void> {
  await setCertificate(db, domainIds, certificateId);
  await refuseLoops(db, siteId, 'certificateId');
}

/** Has the edge serve the certificate for these domains. If it refuses, the old one serves on. */
export async function linkDomains(
  services: Services,
  certificateId: number,
  domainIds: readonly number[],
): Promise<Pending> {
  const domains = await selectDomains(services.db)
    .where('domains.id', 'in', [0, ...domainIds])
    .execute();
  let pending: Pending;
  for (const siteId of new Set(domains.map(({ site_id }) => site_id))) {
    const ids = domains.filter(({ site_id }) => site_id === siteId).map(({ id }) => id);
    const outcome = await changeLive(services, { kind: 'site', id: siteId }, (db) =>
      writeLinks(db, siteId, ids, certificateId),
    );
    pending ??= outcome;
  }
  return pending;
}

export function notCovered(names: readonly string[], name: string): string {
  return `The certificate is for ${names.join(', ') || 'no domain'}, and not for ${name}.`;
}

function whyNotLinkable(
  services: Services,
  certificate: CertificateRecord,
  domain: DomainRecord,
): string | undefined {
  if (certificate.customer_id !== domain.customer_id)
    return 'The certificate belongs to another customer.';
  if (certificate.bundle === null && certificate.failure !== null)
    return `Its order has failed. ${certificate.failure}`;
  if (!covers(namesOf(certificate), domain.name))
    return notCovered(namesOf(certificate), domain.name);
  return certificate.expires_at !== null && certificate.expires_at <= timestamp(services)
    ? 'The certificate has expired.'
    : undefined;
}

export async function linkCertificate(
  { certificateId }: Link,
  call: Call<'domain'>,
): Promise<Domain> {
  const { db, caller, target: domain } = call;
  refuseIfFixed(domain);
  const { target: certificate, permissions } = await reach.certificate(db, caller, certificateId);
  checkPermissions(permissions, ['domain.manage']);
  const reason = whyNotLinkable(call, certificate, domain);
  if (reason) throw invalid({ certificateId: reason });
  const isIssued = certificate.bundle !== null;
  if (isIssued) call.meta.pending = await linkDomains(call, certificateId, [domain.id]);
  await awaitOnly(db, domain.customer_id, [domain.id], isIssued ? undefined : certificateId);
  return showDomain(call, domain.id);
}

export async function unlinkCertificate(
  { certificateId }: Link,
  call: Call<'domain'>,
): Promise<Domain> {
  const { id, name, site_id, certificate_id } = call.target;
  refuseIfFixed(call.target);
  if (certificate_id !== certificateId)
    throw conflict(`That certificate is not linked to ${name}.`);
  call.meta.pending = await changeLive(call, { kind: 'site', id: site_id }, async (db) => {
    refuseIfRedirectNeeds(await getSite(db, site_id), name, 'certificate');
    await setCertificate(db, [id], null);
  });
  return showDomain(call, id);
}

export function certificatesFor(
  input: ListInput,
  call: Call<'domain'>,
): Promise<Page<Certificate>> {
  const { name, customer_id, certificate_id } = call.target;
  const listed = (each: string): ReturnType<typeof contains> =>
    contains(`"${each}"`, 'certificates.names');
  const query = selectCertificates(call.db)
    .where('bolts.customer_id', '=', customer_id)
    .where(({ or }) => or([listed(name), listed(name.replace(/^[^.]+/, '*'))]))
    .where(({ or, eb }) =>
      or([
        visibleTo(call.caller, 'site.read', SITE_PLACE),
        eb('certificates.id', '=', certificate_id ?? 0),
      ]),
    )
    .orderBy('certificates.id', 'desc');
  return pageOf(query, input, (rows) => rows.map((row) => presentCertificate(call, row)));
}
