import { domainsApi, type Domain } from '../api/domains.ts';
import { sitesApi } from '../api/sites.ts';
import type { Client } from '../client/client.ts';
import { checkRouting, routingRecords } from '../client/dns.ts';
import { domainIn, type DnsRecord } from '../rules/domains.ts';
import { action, type Fact, type Field, type Subject } from './action.ts';
import { asId } from './find.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

export const INTERNAL_DOMAIN = "This is the site's internal address, which cannot be changed.";

export const PRIMARY_DOMAIN =
  "This is the site's primary domain. Make another domain primary first.";

export const domainSubject: Subject<Domain> = {
  noun: 'domain',
  key: 'domainId',
  idOf: (domain) => domain.id,
  nameOf: (domain) => domain.name,
  parent: (domain) => ({ siteId: domain.environmentId }),
  describe: (domain) => `${domain.name} (${domain.environmentTitle})`,
  async find(client, reference, within) {
    const domainId = asId(reference);
    const filter = domainId ? { domainId } : { name: domainIn(reference) ?? reference };
    return (await client.call(domainsApi.list, { ...within, ...filter })).rows;
  },
  search: async (client, q) => (await client.call(domainsApi.list, { q })).rows,
};

export const DOMAIN_FIELDS: readonly Field<'name' | 'www'>[] = [
  { name: 'name', label: 'Domain name', hint: 'Such as example.com', kind: 'text' },
  { name: 'www', label: 'Automatically add www when eligible', kind: 'switch', initial: true },
];

export function whyReadOnly(domain: Domain): string | undefined {
  return domain.readonly ? INTERNAL_DOMAIN : undefined;
}

/** Records to set, as lines to copy from. */
export function recordFacts(records: readonly DnsRecord[]): Fact[] {
  return records.map(({ name, type, value }) => ({ label: `${type} ${name}`, value }));
}

export const addDomain = action({
  id: 'domains.add',
  label: 'Add domain',
  operation: domainsApi.create,
  subject: siteSubject,
  fields: DOMAIN_FIELDS,
  command: { name: 'domains add', arguments: ['name'] },
  example: { name: 'example.com' },
  blocked: whyDeleted,
  success: (domain, site) => `${domain.name} has been added to ${site.title}.`,
  facts: (_client, domain, site) => recordFacts(routingRecords(domain.name, site)),
});

export const deleteDomain = action({
  id: 'domains.delete',
  label: 'Delete domain',
  operation: domainsApi.delete,
  subject: domainSubject,
  fields: [],
  command: { name: 'domains delete', arguments: ['domainId'] },
  example: {},
  blocked: (domain) => whyReadOnly(domain) ?? (domain.isPrimary ? PRIMARY_DOMAIN : undefined),
  confirm: ({ name, environmentTitle }) => ({
    question: `${environmentTitle} stops answering at ${name}. Its other domains and its certificates stay.`,
    typed: name,
  }),
  success: (domain) => `${domain.name} has been deleted.`,
});

/** Where the domain points now, and the records that it should have. */
export async function domainRouting(
  client: Client,
  { name, environmentId }: Domain,
): Promise<{ isActive: boolean; message: string; records: DnsRecord[] }> {
  const site = await client.call(sitesApi.show, { siteId: environmentId });
  const row = await checkRouting(client, name, site);
  const message = row.error ?? `${name} points to ${site.title}.`;
  return { isActive: row.isActive, message, records: routingRecords(name, site) };
}
