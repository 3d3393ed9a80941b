import { isWithin } from '../../core/rules/domains.ts';
import type { Db } from '../db/schema.ts';
import { lineageOf } from '../domains/suffixes.ts';
import type { Services } from '../services.ts';
import type { ServerSettings } from '../settings.ts';
import type { SiteRecord } from '../sites/queries.ts';

function domainOf(address: string): string {
  return address.slice(address.lastIndexOf('@') + 1);
}

function mailDomain({ siteMailDomain, mailFrom, baseDomain }: ServerSettings): string {
  return siteMailDomain ?? (mailFrom ? domainOf(mailFrom) : baseDomain);
}

/** What a site sends as when it names no sender that is its own. */
export function siteAddress(settings: ServerSettings, site: SiteRecord): string {
  return `${site.internal_name}@${mailDomain(settings)}`;
}

async function isProviders(db: Db, { customer_id }: SiteRecord): Promise<boolean> {
  const customer = db.selectFrom('customers').select('is_provider').where('id', '=', customer_id);
  return (await customer.executeTakeFirst())?.is_provider === 1;
}

/** The relay vouches for every customer's domains, so it is we who must keep each site to its own. */
export async function maySendAs(
  { db, settings }: Services,
  site: SiteRecord,
  address: string,
): Promise<boolean> {
  if (address === siteAddress(settings, site)) return true;
  const domain = domainOf(address);
  // Adding a domain takes no proof, so holding one of these says nothing.
  const platform = [
    settings.baseDomain,
    mailDomain(settings),
    domainOf(settings.mailFrom ?? settings.adminEmail),
  ];
  if (platform.some((zone) => isWithin(domain, zone)) && !(await isProviders(db, site)))
    return false;

  // The nearest holder decides. WordPress leaves out the www of its own name.
  const names = [domain, `www.${domain}`, ...lineageOf(domain)];
  const held = await db
    .selectFrom('domains')
    .select(['name', 'site_id'])
    .where('name', 'in', names)
    .where('is_internal', '=', 0)
    .execute();
  return names.flatMap((name) => held.filter((row) => row.name === name))[0]?.site_id === site.id;
}
