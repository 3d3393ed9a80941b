import type {
  CertificateOffer,
  CertificateType,
  OrderedType,
} from '../../core/api/certificates.ts';
import { typeLabel } from '../../core/rules/certificates.ts';
import type { Price } from '../billing/prices.ts';
import type { AddonPrices, IssuerSettings, ServerSettings } from '../settings.ts';

/** The authority is busy or down. Nothing is wrong with the order, so it is kept. */
export class AuthorityAwayError extends Error {
  constructor(
    reason: string,
    /** How long it has asked us to wait, in milliseconds. */
    readonly pause = 0,
  ) {
    super(`The certificate authority ${reason}`);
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

export function certificateOffers(
  settings: ServerSettings,
  priceOf: (addon: keyof AddonPrices) => Price,
): CertificateOffer[] {
  const { issuers } = settings;
  const [sslPrice, wildcardSslPrice] = [priceOf('sslPrice'), priceOf('wildcardSslPrice')];
  const offer = (
    type: OrderedType,
    name: string,
    description: string,
    { cents: price, currency }: Price = { ...sslPrice, cents: 0 },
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
