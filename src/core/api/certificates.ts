import * as z from 'zod';
import { PERMISSIONS } from '../rules/permissions.ts';
import { flag, id, oneOf, searchText, sortedListInput } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page, plain } from './output.ts';

const ORDERED_TYPES = ['LETS_ENCRYPT', 'SECTIGO', 'NAMECHEAP', 'SELF_SIGNED'] as const;
export const certificateType = z.enum([...ORDERED_TYPES, 'IMPORTED']);

export const certificateStatus = z
  .enum([
    ...['PENDING_PAYMENT', 'DRAFT', 'PENDING_DNS', 'ISSUING', 'ISSUED', 'ACTIVE', 'EXPIRED'],
    ...['FAILED_ORDER', 'FAILED_VALIDATION', 'FAILED_ISSUANCE', 'FAILED_INSTALLATION'],
  ] as const)
  .describe(
    'ACTIVE: a TLS handshake with the edge returned it. ISSUED: it is valid, and not served',
  );

const certificate = z.object({
  id: z.int(),
  domain: z.string(),
  names: z.array(z.string()).describe('All that it is valid for'),
  type: certificateType,
  status: certificateStatus,
  isWildcard: z.boolean(),
  autoRenew: z.boolean(),
  issuer: z.string().nullable(),
  fingerprint: z.string().nullable().describe('SHA-256'),
  expiresAt: z.string().nullable(),
  renewsAt: z.string().nullable().describe('When renewal is next tried'),
  failure: z.string().nullable().describe('Why the last order or renewal failed'),
  dnsChallenges: z.record(z.string(), z.array(z.string())).describe('The records that are awaited'),
  dnsChallengeType: z.string(),
  linkedDomains: z.array(z.string()),
  activeJobId: z.int().nullable(),
  checkoutId: z.int().nullable().describe('The invoice that it waits for'),
  checkoutLapsed: z.boolean().describe('Paying that invoice issues a new one'),
  customerName: z.string(),
  boltId: z.int(),
  environmentId: z.int(),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

const offer = z.object({
  key: z.string(),
  type: z.enum(ORDERED_TYPES),
  isWildcard: z.boolean(),
  name: z.string(),
  description: z.string(),
  price: z.int().describe('Cents a year'),
  currency: z.string(),
  unavailable: z.string().nullable().describe('Why it cannot be ordered'),
});

export type Certificate = z.output<typeof certificate>;
export type CertificateType = Certificate['type'];
export type CertificateStatus = Certificate['status'];
export type CertificateOffer = z.output<typeof offer>;
export type OrderedType = CertificateOffer['type'];
export type ChallengeChoice = 'auto' | 'http' | 'dns';

export const certificateResource = { type: 'certificates', schema: certificate };

const certificateInput = z.object({ certificateId: id });
const pem = (missing: string): z.ZodString =>
  z.string(missing).trim().min(1, missing).max(100_000, 'This is too large to be a PEM file.');

const change = {
  access: { for: 'certificate', needs: 'domain.manage' },
  input: certificateInput,
  output: one(certificateResource),
  danger: 'change',
  topics: ['certificates', 'domains', 'jobs'],
} as const;

export const certificatesApi = {
  list: operation({
    id: 'certificates.list',
    summary: 'List certificates',
    method: 'GET',
    path: 'certificates',
    access: { for: 'caller' },
    input: sortedListInput.extend({
      siteId: id.optional().describe('Those that were made for this site, or that it uses'),
      name: searchText.optional().describe('An exact domain'),
      show: oneOf(['orders', 'pending', 'failed', 'expiring'])
        .optional()
        .describe('`expiring`: in use, with under 30 days left, and not about to be renewed'),
    }),
    output: page(certificateResource),
    danger: 'read',
    topics: ['certificates'],
  }),
  offers: operation({
    id: 'certificates.offers',
    summary: 'List the certificates that can be ordered',
    method: 'GET',
    path: 'certificates/offers',
    access: { for: 'caller' },
    input: z.object({}),
    output: plain(z.array(offer)),
    danger: 'read',
    topics: ['catalogue'],
  }),
  show: operation({
    id: 'certificates.show',
    summary: 'Show a certificate',
    method: 'GET',
    path: 'certificates/{certificateId}',
    access: { for: 'certificate', needs: 'site.read' },
    input: certificateInput,
    output: one(certificateResource),
    danger: 'read',
    topics: ['certificates'],
  }),
  order: operation({
    ...change,
    id: 'certificates.order',
    summary: 'Order a certificate for a domain and its www, and link it once it is issued',
    method: 'POST',
    path: 'certificates/order',
    access: { for: 'domain', needs: 'domain.manage' },
    input: z.object({
      domainId: id,
      type: oneOf(ORDERED_TYPES),
      isWildcard: flag.default(false),
      challenge: oneOf(['auto', 'http', 'dns'])
        .default('auto')
        .describe('`auto` is HTTP for each name that points here, and otherwise DNS'),
      checkout: flag.default(false).describe('Pay first, also without `use_checkout`'),
    }),
    query: ['checkout'],
    status: 201,
  }),
  import: operation({
    ...change,
    id: 'certificates.import',
    summary: 'Import a certificate for a domain, and link it',
    method: 'POST',
    path: 'certificates',
    access: { for: 'domain', needs: 'domain.manage' },
    input: z.object({
      domainId: id,
      certificate: pem('Please provide the certificate').describe('PEM. It may hold the chain too'),
      privateKey: pem('Please provide the private key').describe('PEM, not encrypted'),
      chain: pem('Please provide the chain').optional(),
    }),
    status: 201,
    topics: ['certificates', 'domains'],
    secrets: ['certificate', 'privateKey', 'chain'],
  }),
  completeDnsChallenge: operation({
    ...change,
    id: 'certificates.completeDnsChallenge',
    summary: 'Check the DNS challenge records, and go on with the order if they are there',
    method: 'PUT',
    path: 'certificates/{certificateId}/dns-challenge-completed',
    status: 202,
  }),
  setRenewal: operation({
    ...change,
    id: 'certificates.setRenewal',
    summary: 'Turn automatic renewal on or off',
    method: 'PUT',
    path: 'certificates/{certificateId}/renewal',
    input: certificateInput.extend({ autoRenew: flag.optional().describe('Toggled if absent') }),
  }),
  renew: operation({
    ...change,
    id: 'certificates.renew',
    summary: 'Renew a certificate now, or try a failed order again',
    method: 'POST',
    path: 'certificates/{certificateId}/renew',
    status: 202,
  }),
  reprocess: operation({
    ...change,
    id: 'certificates.reprocess',
    summary: 'Drop the order in hand and place a new one, whatever limits were reached',
    method: 'POST',
    path: 'certificates/{certificateId}/reprocess',
    access: { for: 'certificate', needs: 'staff' },
    status: 202,
  }),
  delete: operation({
    ...change,
    id: 'certificates.delete',
    summary: 'Delete a certificate that no domain uses, or a pending order',
    method: 'DELETE',
    path: 'certificates/{certificateId}',
    output: nothing,
    danger: 'destroy',
  }),
};
