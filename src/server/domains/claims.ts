import { createHmac } from 'node:crypto';
import { invalid, type ApiError } from '../../core/api/errors.ts';
import { isWithin, type DnsRecord } from '../../core/rules/domains.ts';
import { SAME_HOST_PREFIX } from '../../core/rules/redirects.ts';
import type { Services } from '../services.ts';
import type { SiteRecord } from '../sites/queries.ts';
import { recordMismatch } from './dns.ts';
import { selectDomains, type DomainRecord } from './queries.ts';
import { lineageOf, registrableDomain } from './suffixes.ts';

function refusal(message: string): ApiError {
  return invalid({ name: message });
}

export function alreadyUsed(name: string): string {
  return `${name} has been added already.`;
}

function isPlatformName({ settings }: Services, name: string): boolean {
  const panel = settings.publicUrl ? [new URL(settings.publicUrl).hostname] : [];
  return ['localhost', settings.baseDomain, ...panel].some((zone) => isWithin(name, zone));
}

/** A name that a site has or may one day get as its internal address. No proof gives it away. */
function isReserved({ settings }: Services, name: string): boolean {
  const label = name.slice(0, -settings.baseDomain.length);
  return (
    isWithin(name, settings.baseDomain) &&
    (/^([a-z]+-\d+\.(s\d+\.)?|s\d+\.)$/.test(label) || label === SAME_HOST_PREFIX)
  );
}

/** The value holds for this customer and this name alone, so a record that is left behind gives nobody else anything. */
export function ownershipRecord(
  { settings }: Services,
  customerId: number,
  name: string,
): DnsRecord {
  const digest = createHmac('sha256', settings.secretKey).update(`domain ${customerId} ${name}`);
  return { name: `_bolt-panel.${name}`, type: 'TXT', value: digest.digest('hex').slice(0, 32) };
}

async function requireProof(
  services: Services,
  customerId: number,
  name: string,
  reason: string,
): Promise<void> {
  const { name: record, value } = ownershipRecord(services, customerId, name);
  if (!(await recordMismatch(services, 'TXT', record, value))) return;
  throw refusal(
    `${reason} If it is yours, add a TXT record named \`${record}\` with the value \`${value}\`, and try again.`,
  );
}

/**
 * Checks that the site may have `name` and its `www`, and gives the records of other customers
 * that must make way. A www that this customer has already is left where it is.
 */
export async function checkClaim(
  services: Services,
  site: SiteRecord,
  [name = '', ...www]: readonly string[],
): Promise<{ names: string[]; displaced: DomainRecord[] }> {
  if (registrableDomain(name) === null) {
    throw refusal(`${name} is a public suffix. Add a domain that is registered under it.`);
  }
  if (isReserved(services, name)) throw refusal(`${name} is reserved as an internal address.`);
  const held = await selectDomains(services.db)
    .where('domains.name', 'in', [...lineageOf(name), ...www])
    .execute();
  const ofCustomer = held.filter((domain) => domain.customer_id === site.customer_id);
  // A name on one's own deleted site is free to take.
  const own = ofCustomer.filter(({ deleted_at }) => deleted_at === null);
  const same = own.find((domain) => domain.name === name);
  if (same) {
    throw refusal(
      same.site_id === site.id
        ? alreadyUsed(name)
        : `${name} belongs to another of your sites. Delete it there first.`,
    );
  }
  // The nearest holder decides: below a name of their own, a customer asks nobody.
  const ownZone = lineageOf(name).find((zone) => own.some((domain) => domain.name === zone));
  const foreign = held.filter(
    (domain) => !ofCustomer.includes(domain) && (!ownZone || isWithin(domain.name, ownZone)),
  );
  if (foreign[0]) {
    await requireProof(
      services,
      site.customer_id,
      name,
      `${foreign[0].name} is held by another customer.`,
    );
  } else if (isPlatformName(services, name)) {
    await requireProof(
      services,
      site.customer_id,
      name,
      `${name} is one of the platform's own names.`,
    );
  }
  const names = [
    name,
    ...www.filter((candidate) => !own.some((domain) => domain.name === candidate)),
  ];
  return {
    names,
    displaced: [...foreign, ...ofCustomer].filter((domain) => names.includes(domain.name)),
  };
}
