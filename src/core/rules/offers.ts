import type { CdnOffer } from '../api/cdn.ts';
import type { CertificateOffer } from '../api/certificates.ts';
import { formatPrice } from './units.ts';

export function offerPrice({ price, currency, ...offer }: CertificateOffer | CdnOffer): string {
  const term = 'provider' in offer ? 'month' : 'year';
  return price === 0 ? 'Free' : `${formatPrice(price, currency).replace(/\.00$/, '')}/${term}`;
}
