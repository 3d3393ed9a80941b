import * as z from 'zod';
import { domainName, recordName } from '../rules/domains.ts';
import { line } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { certificateResource, certificateStatus, certificateType } from './certificates.ts';
import { flag, id, listInput, oneOf, searchText, sortedListInput } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page, plain } from './output.ts';
import { SITE_STATES } from './sites.ts';

const linkedCertificate = z.object({
  id: z.int(),
  type: certificateType,
  status: certificateStatus,
  expires: z.string().nullable(),
  failure: z.string().nullable(),
});

const domain = z.object({
  id: z.int(),
  name: z.string(),
  url: z.string().describe('Its address over plain HTTP'),
  readonly: z.boolean().describe("It is the site's internal address"),
  isPrimary: z.boolean().describe("It is WordPress's address"),
  deletable: z.boolean(),
  apex: z.boolean(),
  cdn: z.object({
    enabled: z.boolean(),
    orderStatus: z.string().nullable(),
    orderId: z.int().nullable(),
  }),
  customerId: z.int(),
  boltId: z.int(),
  environmentId: z.int(),
  environmentTitle: z.string(),
  environmentState: z.enum(SITE_STATES),
  certificates: z.array(linkedCertificate).describe('The one that is linked, if any'),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

const preview = z.object({
  names: z.array(z.string()).describe('The domain, and then its www if that applies'),
  ip: z.string().nullable(),
  ipv6: z.string().nullable(),
  hostname: z.string(),
});

export type Domain = z.output<typeof domain>;
export type DomainPreview = z.output<typeof preview>;

const domainResource = {
  type: 'domains',
  schema: domain,
  relations: {
    environment: {
      type: 'environments',
      members: { id: 'environmentId', title: 'environmentTitle', state: 'environmentState' },
    },
  },
  embeds: { certificates: { type: 'certificates', schema: linkedCertificate } },
};

const domainInput = z.object({ siteId: id, domainId: id });
const domainListInput = sortedListInput.extend({
  name: searchText.optional().describe('An exact domain'),
});
const newDomain = z.object({
  siteId: id,
  name: domainName,
  www: flag.default(true).describe('Add www too, if it is an apex domain'),
});

const DOMAIN = 'environments/{siteId}/domains/{domainId}';
const read = { method: 'GET', danger: 'read', topics: ['domains'] } as const;
const linking = {
  method: 'POST',
  access: { for: 'domain', needs: 'domain.manage' },
  input: domainInput.extend({ certificateId: id }),
  output: one(domainResource),
  danger: 'change',
  topics: ['domains', 'certificates'],
} as const;

export const domainsApi = {
  list: operation({
    ...read,
    id: 'domains.list',
    summary: 'List domains',
    path: 'domains',
    access: { for: 'caller' },
    input: domainListInput.extend({
      siteId: id.optional(),
      boltId: id.optional(),
      domainId: id.optional(),
      customerId: id.optional(),
      readonly: flag.optional().describe('Only the internal addresses, or none of them'),
    }),
    output: page(domainResource),
  }),
  listInSite: operation({
    ...read,
    id: 'domains.listInSite',
    summary: "List a site's domains",
    path: 'environments/{siteId}/domains',
    access: { for: 'site', needs: 'site.read' },
    input: domainListInput.extend({ siteId: id }),
    output: page(domainResource),
  }),
  show: operation({
    ...read,
    id: 'domains.show',
    summary: 'Show a domain',
    path: DOMAIN,
    access: { for: 'domain', needs: 'site.read' },
    input: domainInput,
    output: one(domainResource),
  }),
  preview: operation({
    ...read,
    id: 'domains.preview',
    summary: 'Show the names that adding a domain would add, and where they must point',
    path: 'environments/{siteId}/domain-preview',
    access: { for: 'site', needs: 'site.read' },
    input: newDomain,
    output: plain(preview),
  }),
  create: operation({
    id: 'domains.create',
    summary: 'Add a domain to a site',
    method: 'POST',
    path: 'environments/{siteId}/domains',
    access: { for: 'site', needs: 'domain.manage' },
    input: newDomain.extend({
      requestKey: z
        .string()
        .max(100)
        .optional()
        .describe('A repeat with the same key adds nothing'),
    }),
    output: one(domainResource),
    status: 201,
    danger: 'change',
    topics: ['domains', 'sites', 'certificates'],
    query: ['www'],
  }),
  delete: operation({
    id: 'domains.delete',
    summary: 'Remove a domain from its site',
    method: 'DELETE',
    path: DOMAIN,
    access: { for: 'domain', needs: 'domain.manage' },
    input: domainInput,
    output: one(domainResource),
    danger: 'destroy',
    topics: ['domains', 'sites', 'certificates'],
  }),
  makePrimary: operation({
    id: 'domains.makePrimary',
    summary: "Rewrite WordPress's address to this domain. If that fails, nothing changes",
    method: 'POST',
    path: `${DOMAIN}/make-primary`,
    access: { for: 'domain', needs: 'domain.manage', alsoNeeds: () => ['database.manage'] },
    input: domainInput,
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: ['domains', 'sites', 'jobs'],
  }),
  certificates: operation({
    ...read,
    id: 'domains.certificates',
    summary: 'List the certificates and orders that cover a domain, newest first',
    path: `${DOMAIN}/certificates`,
    access: { for: 'domain', needs: 'site.read' },
    input: listInput.extend(domainInput.shape),
    output: page(certificateResource),
    topics: ['certificates'],
  }),
  link: operation({
    ...linking,
    id: 'domains.link',
    summary: 'Serve a domain with a certificate; with a pending one, once it is issued',
    path: `${DOMAIN}/link/certificate/{certificateId}`,
  }),
  unlink: operation({
    ...linking,
    id: 'domains.unlink',
    summary: 'Stop serving a domain with a certificate',
    path: `${DOMAIN}/unlink/certificate/{certificateId}`,
  }),
  validateDns: operation({
    id: 'domains.validateDns',
    summary: 'Check a DNS record. If it differs, the 422 says what was found instead',
    method: 'POST',
    path: 'dns/validate',
    access: { for: 'caller' },
    input: z.object({
      recordName,
      recordType: oneOf(['A', 'AAAA', 'CNAME', 'TXT']),
      recordValue: line('The field cannot be empty.').max(1000),
    }),
    output: plain(z.object({ isActive: z.boolean() })),
    danger: 'read',
    topics: [],
  }),
};
