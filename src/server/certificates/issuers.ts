import type {
  CertificateOffer,
  CertificateType,
  OrderedType,
} from '../../core/api/certificates.ts';
import { typeLabel } from '../../core/rules/certificates.ts';
import { HOUR, SECOND } from '../../core/rules/dates.ts';
import type { IssuerSettings, ServerSettings } from '../settings.ts';

/** The authority has asked us to come back later. */
export class AuthorityBusyError extends Error {
  /** In milliseconds. */
  readonly pause: number;

  constructor(reason: string, retryAfter: string) {
    super(`The certificate authority asks us to wait. ${reason}`);
    const asked = /^\d+$/.test(retryAfter)
      ? Number(retryAfter) * SECOND
      : Date.parse(retryAfter) - Date.now();
    this.pause = asked > 0 ? asked : HOUR;
  }
}

export function whyUnavailable({ issuers }: ServerSettings, type: CertificateType): string | null {
  return type === 'SELF_SIGNED' || issuers[type]
    ? null
    : `The provider has not set up ${typeLabel(type)}.`;
}

export function issuerOf(settings: ServerSettings, type: CertificateType): IssuerSettings {
  const issuer = settings.issuers[type];
  if (!issuer) throw new Error(whyUnavailable(settings, type) ?? '');
  return issuer;
}

export function certificateOffers(settings: ServerSettings): CertificateOffer[] {
  const { sslPrice, wildcardSslPrice, currency, issuers } = settings;
  const offer = (
    type: OrderedType,
    name: string,
    description: string,
    price = 0,
    isWildcard = false,
  ): CertificateOffer => ({
    key: type.toLowerCase() + (isWildcard ? '_wildcard' : ''),
    ...{ type, name, description, price, isWildcard, currency },
    unavailable: whyUnavailable(settings, type),
  });
  return [
    offer(
      'LETS_ENCRYPT',
      'Free certificate authority certificate',
      "From Let's Encrypt, and trusted by browsers.",
    ),
    offer('SECTIGO', '1-year positive SSL', 'From Sectigo, for the domain and its www.', sslPrice),
    offer(
      'SECTIGO',
      '1-year positive wildcard SSL',
      'From Sectigo, for the domain and all its subdomains.',
      wildcardSslPrice,
      true,
    ),
    ...(issuers.NAMECHEAP
      ? [offer('NAMECHEAP', '1-year SSL from Namecheap', 'For the domain and its www.', sslPrice)]
      : []),
    offer('SELF_SIGNED', 'Self-signed', 'It encrypts, but browsers warn about it.'),
  ];
}
