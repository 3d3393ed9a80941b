import { formatDate } from '../../core/rules/dates.ts';
import type { DnsRecord } from '../../core/rules/domains.ts';
import { webPaths } from '../../core/rules/web-paths.ts';
import { mailAlert } from '../mail/outbox.ts';
import type { Services } from '../services.ts';
import type { CertificateRecord } from './queries.ts';

function write(
  services: Services,
  certificate: CertificateRecord,
  subject: string,
  ...paragraphs: string[]
): Promise<void> {
  const { bolt_id, site_id, expires_at } = certificate;
  const validity = expires_at
    ? [`The present certificate is valid until ${formatDate(expires_at)}.`]
    : [];
  const path = webPaths.certificates(bolt_id, site_id);
  return mailAlert(services, certificate, {
    subject,
    paragraphs: [...paragraphs, ...validity],
    path,
  });
}

export function tellOfFailure(
  services: Services,
  certificate: CertificateRecord,
  reason: string,
): Promise<void> {
  const { domain, linked_names, auto_renew, acme_order } = certificate;
  const next =
    acme_order || (linked_names && auto_renew)
      ? 'We keep trying.'
      : 'Put that right, and then try again in the panel.';
  return write(
    services,
    certificate,
    `The certificate for ${domain} could not be ${linked_names ? 'renewed' : 'issued'}`,
    reason,
    next,
  );
}

export function askForRecords(
  services: Services,
  certificate: CertificateRecord,
  records: readonly DnsRecord[],
): Promise<void> {
  const names = records.map(({ name }) => name.replace('_acme-challenge.', '')).join(' and ');
  const cause =
    certificate.challenge === 'auto' && !certificate.is_wildcard
      ? [
          `This is needed because ${names} does not point here, or not with all its A and AAAA records. Mending those works as well.`,
        ]
      : [];
  return write(
    services,
    certificate,
    `Add a DNS record to renew the certificate for ${certificate.domain}`,
    'The certificate authority wants proof that the domain is still yours. Add these where its DNS is managed. We notice them by ourselves.',
    ...records.map(({ name, type, value }) => `Name: ${name}\nType: ${type}\nValue: ${value}`),
    ...cause,
  );
}

export function warnOfExpiry(services: Services, certificate: CertificateRecord): Promise<void> {
  const remedy =
    certificate.type === 'IMPORTED'
      ? 'Import a new one, or order one that renews by itself.'
      : 'Renew it, or turn auto-renewal on.';
  return write(
    services,
    certificate,
    `The certificate for ${certificate.domain} will expire`,
    `It does not renew by itself. ${remedy}`,
  );
}
