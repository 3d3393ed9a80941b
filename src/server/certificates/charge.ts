import { typeLabel } from '../../core/rules/certificates.ts';
import type { Chargeable } from '../billing/recurring.ts';
import type { CertificateRecord } from './queries.ts';

/** Nothing for a type that is free. */
export function chargeFor(certificate: CertificateRecord): Chargeable | undefined {
  const { id, type, bolt_id, domain, is_wildcard } = certificate;
  if (type !== 'SECTIGO' && type !== 'NAMECHEAP') return undefined;
  return {
    kind: 'certificate',
    subjectId: id,
    boltId: bolt_id,
    description: `${typeLabel(type)} certificate for ${is_wildcard ? '*.' : ''}${domain}`,
    price: is_wildcard ? 'wildcardSslPrice' : 'sslPrice',
  };
}
