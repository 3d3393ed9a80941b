import { covers, isWithin } from '../../core/rules/domains.ts';
import type { Db, RowOf } from '../db/schema.ts';
import { lineageOf } from '../domains/suffixes.ts';
import { timestamp, type Services } from '../services.ts';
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

type Holder = Pick<RowOf<'domains'>, 'id' | 'name' | 'site_id' | 'certificate_id'>;

/** An authority or the CDN has checked who controls it. DNS is not asked, since one slow name would hold up all mail. */
async function isProven(services: Services, domain: Holder): Promise<boolean> {
  const { db } = services;
  const certificates = await db
    .selectFrom('certificates')
    .select('names')
    .where('type', 'not in', ['SELF_SIGNED', 'IMPORTED'])
    .where('expires_at', '>', timestamp(services))
    .where(({ eb, or }) =>
      or([eb('site_id', '=', domain.site_id), eb('id', '=', domain.certificate_id ?? 0)]),
    )
    .execute();
  if (certificates.some(({ names }) => covers(JSON.parse(names) as string[], domain.name)))
    return true;
  const entries = db.selectFrom('cdn_entries').select('id').where('domain_id', '=', domain.id);
  return (await entries.where('enabled', '=', 1).executeTakeFirst()) !== undefined;
}

/** The relay vouches for every customer's domains, so it is we who must keep each site to its own. */
export async function maySendAs(
  services: Services,
  site: SiteRecord,
  address: string,
): Promise<boolean> {
  const { db, settings } = services;
  if (address === siteAddress(settings, site)) return true;
  const domain = domainOf(address);
  const isTrusted = await isProviders(db, site);
  const platform = [
    settings.baseDomain,
    mailDomain(settings),
    domainOf(settings.mailFrom ?? settings.adminEmail),
  ];
  if (platform.some((zone) => isWithin(domain, zone)) && !isTrusted) return false;

  // The nearest holder decides. WordPress leaves out the www of its own name.
  const names = [domain, `www.${domain}`, ...lineageOf(domain)];
  const held = await db
    .selectFrom('domains')
    .select(['id', 'name', 'site_id', 'certificate_id'])
    .where('name', 'in', names)
    .where('is_internal', '=', 0)
    .execute();
  const holders = names.flatMap((name) => held.filter((row) => row.name === name));
  if (holders[0]?.site_id !== site.id) return false;
  // Adding a domain takes no proof, so holding one says nothing.
  for (const holder of holders.filter(({ site_id }) => site_id === site.id))
    if (isTrusted || (await isProven(services, holder))) return true;
  return false;
}
