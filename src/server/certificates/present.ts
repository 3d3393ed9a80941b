import type { Certificate, CertificateStatus } from '../../core/api/certificates.ts';
import { permissionsAt, placeOfSitePart } from '../access/scope.ts';
import { checkoutOf } from '../billing/prepayment.ts';
import type { Call } from '../http/handler.ts';
import { timestamp, type Services } from '../services.ts';
import { awaitedRecords, orderOf } from './acme-order.ts';
import { getCertificate, linkedNamesOf, namesOf, type CertificateRecord } from './queries.ts';

/** Read from the facts, and not stored, so that no crash can leave it wrong. */
export function certificateStatus(services: Services, row: CertificateRecord): CertificateStatus {
  if (row.awaited_invoice !== null) return 'PENDING_PAYMENT';
  const working = row.active_job_id !== null;
  if (row.expires_at === null) {
    const order = orderOf(services, row);
    if (working) return order?.key ? 'ISSUING' : 'DRAFT';
    return order && row.failed_at_step === null
      ? 'PENDING_DNS'
      : `FAILED_${row.failed_at_step ?? 'ORDER'}`;
  }
  if (row.expires_at <= timestamp(services)) return 'EXPIRED';
  if (row.served_for !== null) return 'ACTIVE';
  if (working) return 'ISSUING';
  return row.failed_at_step === 'INSTALLATION' ? 'FAILED_INSTALLATION' : 'ISSUED';
}

/** Why a linked certificate is not being renewed, if it is not. */
export function renewalTrouble(services: Services, row: CertificateRecord): string | null {
  const waits = row.active_job_id === null && awaitedRecords(orderOf(services, row)).length > 0;
  return row.failure ?? (waits ? 'It waits for its DNS challenge records.' : null);
}

export function presentCertificate(call: Call<'caller'>, row: CertificateRecord): Certificate {
  const dnsChallenges: Record<string, string[]> = {};
  const order = row.active_job_id === null ? orderOf(call, row) : undefined;
  for (const { name, value } of awaitedRecords(order)) (dnsChallenges[name] ??= []).push(value);
  const linkedDomains = linkedNamesOf(row);
  return {
    id: row.id,
    domain: row.domain,
    names: namesOf(row),
    type: row.type,
    status: certificateStatus(call, row),
    isWildcard: row.is_wildcard === 1,
    autoRenew: row.auto_renew === 1,
    issuer: row.issuer,
    fingerprint: row.fingerprint,
    expiresAt: row.expires_at,
    renewsAt: row.auto_renew && linkedDomains.length > 0 ? row.due_at : null,
    failure: row.failure,
    dnsChallenges,
    dnsChallengeType: 'TXT',
    linkedDomains,
    activeJobId: row.active_job_id,
    ...checkoutOf(row),
    customerName: row.customer_name,
    boltId: row.bolt_id,
    environmentId: row.site_id,
    createdAt: row.created_at,
    permissions: permissionsAt(call.caller, placeOfSitePart(row)),
  };
}

export async function showCertificate(call: Call<'caller'>, id: number): Promise<Certificate> {
  return presentCertificate(call, await getCertificate(call.db, id));
}
