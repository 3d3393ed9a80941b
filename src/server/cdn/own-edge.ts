import type { CertificateType } from '../../core/api/certificates.ts';
import { awaitedRecords, orderOf } from '../certificates/acme-order.ts';
import { countOrder } from '../certificates/handlers.ts';
import { advanceOrder, orderObstacles } from '../certificates/order-jobs.ts';
import { certificateStatus } from '../certificates/present.ts';
import {
  findCertificate,
  getCertificate,
  updateCertificate,
  type CertificateRecord,
} from '../certificates/queries.ts';
import { awaitOnly, insertCertificate } from '../certificates/store.ts';
import type { RowOf } from '../db/schema.ts';
import { ownershipRecord } from '../domains/claims.ts';
import { recordMismatch } from '../domains/dns.ts';
import { getDomain } from '../domains/queries.ts';
import { cancelJobs, startNow } from '../jobs/enqueue.ts';
import { timestamp, type Services } from '../services.ts';
import { getSite, internalDomain } from '../sites/queries.ts';
import {
  checkCaa,
  checkCdnRouting,
  complete,
  needsAction,
  underWay,
  type Finding,
  type Provider,
} from './provider.ts';
import { updateEntry, type EntryRecord } from './queries.ts';

const CAA_NAMES: Partial<Record<CertificateType, string>> = {
  SECTIGO: 'sectigo.com',
  NAMECHEAP: 'sectigo.com',
};
const ISSUING = underWay('The certificate is being issued.');

async function checkOwnership(
  services: Services,
  { customer_id, name }: EntryRecord,
): Promise<Finding> {
  const record = ownershipRecord(services, customer_id, name);
  const mismatch = await recordMismatch(services, 'TXT', record.name, record.value);
  return mismatch ? needsAction(mismatch, record) : complete(`${name} is yours.`);
}

async function servingCertificate(
  services: Services,
  entry: EntryRecord,
): Promise<CertificateRecord | undefined> {
  const { certificate_id } = await getDomain(services.db, entry.domain_id);
  const linked = await findCertificate(services.db, certificate_id ?? 0);
  return linked?.type !== 'SELF_SIGNED' &&
    linked &&
    certificateStatus(services, linked) === 'ACTIVE'
    ? linked
    : undefined;
}

async function goOn(services: Services, certificateId: number): Promise<Finding> {
  await startNow(
    services,
    await advanceOrder(services, await getCertificate(services.db, certificateId)),
  );
  return ISSUING;
}

/** By DNS, since the domain is to have its certificate before it points here. */
async function orderByDns(services: Services, entry: EntryRecord): Promise<Finding> {
  const domain = await getDomain(services.db, entry.domain_id);
  const order = { type: 'LETS_ENCRYPT', challenge: 'dns' } as const;
  await countOrder(services, { ...domain, ...order, domain: domain.name });
  await dropUnissued(services, entry);
  const certificate_id = await insertCertificate(services, domain, [domain.name], order);
  await updateEntry(services.db, entry.id, { certificate_id });
  await awaitOnly(services.db, domain.customer_id, [domain.id], certificate_id);
  return goOn(services, certificate_id);
}

async function checkSsl(services: Services, entry: EntryRecord, retry: boolean): Promise<Finding> {
  const ordered = await findCertificate(services.db, entry.certificate_id ?? 0);
  if (ordered?.active_job_id) return ISSUING;
  if (await servingCertificate(services, entry)) {
    // Renewals need no new record: they go by HTTP once the domain points here.
    if (ordered) await updateCertificate(services.db, ordered.id, { challenge: 'auto' });
    return complete('The certificate is active.');
  }
  if (!ordered) return orderByDns(services, entry);
  if (certificateStatus(services, ordered) !== 'PENDING_DNS') {
    const isHeld = (ordered.held_until ?? '') > timestamp(services);
    if (retry && !isHeld) return orderByDns(services, entry);
    return needsAction(
      ordered.failure ?? `${entry.name} has no active certificate. Retry to order one.`,
    );
  }
  const [obstacle] = await orderObstacles(services, ordered);
  return obstacle
    ? needsAction(obstacle, awaitedRecords(orderOf(services, ordered))[0])
    : goOn(services, ordered.id);
}

async function checkRouting(services: Services, entry: EntryRecord): Promise<Finding> {
  const { settings, db } = services;
  const site = await getSite(db, entry.site_id);
  const addresses = settings.cdnAddresses ?? [site.ip, site.ipv6].filter((each) => each !== null);
  return checkCdnRouting(services, entry.name, internalDomain(settings, site), addresses);
}

async function checkRenewal(services: Services, entry: EntryRecord): Promise<Finding> {
  const type = (await servingCertificate(services, entry))?.type ?? 'LETS_ENCRYPT';
  if (type === 'IMPORTED') return complete('An imported certificate is renewed by you.');
  return checkCaa(services, entry.name, [CAA_NAMES[type] ?? services.settings.acmeCaaName]);
}

/** An issued certificate stays with its domain. */
async function dropUnissued(
  services: Services,
  { certificate_id }: RowOf<'cdn_entries'>,
): Promise<void> {
  const ordered = await findCertificate(services.db, certificate_id ?? 0);
  if (!ordered || ordered.bundle !== null) return;
  await cancelJobs(services, 'id', ordered.active_job_id ?? 0);
  await services.db.deleteFrom('certificates').where('id', '=', ordered.id).execute();
}

export const ownEdge: Provider = {
  checks: (services, entry, retry) => ({
    ownership: () => checkOwnership(services, entry),
    ssl: () => checkSsl(services, entry, retry),
    routing: () => checkRouting(services, entry),
    extra: () => checkRenewal(services, entry),
  }),
  release: dropUnissued,
};
