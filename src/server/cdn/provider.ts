import type { CdnStep } from '../../core/api/cdn.ts';
import type { CdnStepName } from '../../core/rules/cdn.ts';
import type { DnsRecord } from '../../core/rules/domains.ts';
import type { RowOf } from '../db/schema.ts';
import { addressesOf, caaPolicyOf, canonical, recordMismatch } from '../domains/dns.ts';
import type { Services } from '../services.ts';
import type { EntryRecord } from './queries.ts';

export type Finding = Omit<CdnStep, 'description'> & {
  /** The time before which asking again is of no use. */
  readonly notBefore?: number;
};

/** The four checks of one domain, for one round. They are asked in order, until one is not complete. */
export type Checks = Record<CdnStepName, () => Promise<Finding>>;

export interface Provider {
  /** `retry`: a person has asked, so what has failed is tried again. */
  checks(services: Services, entry: EntryRecord, retry: boolean): Checks;
  /** Takes back what the checks have made. */
  release(services: Services, entry: RowOf<'cdn_entries'>): Promise<void>;
}

export function complete(message: string): Finding {
  return { status: 'complete', message, validation: null };
}

export function underWay(message: string): Finding {
  return { status: 'in_progress', message, validation: null };
}

export function needsAction(
  message: string,
  record?: DnsRecord & { addresses?: string[] },
): Finding {
  const validation = record && {
    record_key: record.name,
    record_type: record.type,
    record_value: record.value,
    addresses: record.addresses,
  };
  return { status: 'action_required', message, validation: validation ?? null };
}

/** Complete by a CNAME to `target`, by its addresses (which an ALIAS gives), or by the static ones. */
export async function checkCdnRouting(
  services: Services,
  name: string,
  target: string,
  addresses: string[],
): Promise<Finding> {
  const found = await addressesOf(services, name);
  const ours = [
    ...addresses.map((ip) => canonical('AAAA', ip)),
    ...(await addressesOf(services, target)),
  ];
  const stray = found.filter((ip) => !ours.includes(ip));
  const isAlias = !(await recordMismatch(services, 'CNAME', name, target));
  if (isAlias || (found.length > 0 && stray.length === 0))
    return complete(`${name} points to the CDN.`);
  const now = found.length > 0 ? `points to ${stray.join(', ')}` : 'points nowhere';
  return needsAction(`${name} ${now}. Point it to the CDN.`, {
    name,
    type: 'CNAME',
    value: target,
    addresses,
  });
}

/** Asks for action only where the records would keep all of these authorities from renewing. */
export async function checkCaa(
  services: Services,
  name: string,
  authorities: readonly string[],
): Promise<Finding> {
  const { zone, issuers, failure } = await caaPolicyOf(services, name);
  if (failure) return needsAction(`${failure} A certificate authority would refuse to renew.`);
  const allows = (value: string): boolean => {
    const [issuer = '', ...terms] = value
      .toLowerCase()
      .split(';')
      .map((part) => part.trim());
    // Renewals prove the domain over HTTP.
    const barsHttp = terms.some(
      (term) => term.startsWith('validationmethods') && !term.includes('http-01'),
    );
    return authorities.includes(issuer) && !barsHttp;
  };
  if (issuers.length === 0 || issuers.some(allows))
    return complete('The certificate can be renewed.');
  return needsAction(
    `The CAA records of ${zone} would block the certificate's renewal. Add this one beside them.`,
    {
      name: zone,
      type: 'CAA',
      value: `0 issue "${authorities[0]}"`,
    },
  );
}
