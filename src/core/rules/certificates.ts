import type { Certificate, CertificateType } from '../api/certificates.ts';
import type { Progress } from '../api/jobs.ts';
import type { DnsRecord } from './domains.ts';

const TYPE_LABELS: Record<CertificateType, string> = {
  LETS_ENCRYPT: "Let's Encrypt",
  SECTIGO: 'Sectigo',
  NAMECHEAP: 'Namecheap',
  SELF_SIGNED: 'Self-signed',
  IMPORTED: 'Imported',
};

export const ORDER_STEPS = {
  place: 'Placing the certificate order',
  validate: 'Validating the certificate',
  issue: 'Issuing the certificate',
  install: 'The certificate is active',
};

export function typeLabel(type: CertificateType): string {
  return TYPE_LABELS[type] ?? type;
}

export function hasFailed({ status }: Pick<Certificate, 'status'>): boolean {
  return status.startsWith('FAILED_');
}

/** The four steps of an order, as its certificate's status tells them. */
export function orderProgress(
  certificate: Pick<Certificate, 'status'> | undefined,
): { label: string; status: Progress }[] {
  const reached: Record<string, number> = {
    PENDING_PAYMENT: 0,
    FAILED_ORDER: 0,
    DRAFT: 1,
    FAILED_VALIDATION: 1,
    FAILED_INSTALLATION: 3,
    ACTIVE: 4,
  };
  const at = certificate ? (reached[certificate.status] ?? 2) : 0;
  const present = certificate && hasFailed(certificate) ? 'failed' : 'in_progress';
  return Object.values(ORDER_STEPS).map((label, index) => ({
    label,
    status: index < at ? 'completed' : index === at ? present : 'pending',
  }));
}

/** The records that the authority waits for. Some v1 servers do not say their type. */
export function challengeRecords(
  certificate: Pick<Certificate, 'type' | 'dnsChallenges'> & { dnsChallengeType?: string },
): DnsRecord[] {
  const type = certificate.dnsChallengeType ?? (certificate.type === 'SECTIGO' ? 'CNAME' : 'TXT');
  return Object.entries(certificate.dnsChallenges).flatMap(([name, values]) =>
    values.map((value) => ({ name, type, value })),
  );
}

export const ADD_THE_RECORDS =
  'Add the DNS challenge records where the domain is managed, then mark the challenge completed.';
export const RECORD_NOT_FOUND = 'record not found';
