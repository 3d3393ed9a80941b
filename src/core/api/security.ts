import * as z from 'zod';
import { PERMISSIONS } from '../rules/permissions.ts';
import { SECURITY_ADDON_KEYS } from '../rules/security.ts';
import { flag, id, oneOf, wordList } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, plain } from './output.ts';

const offer = z.object({
  id: z.enum(SECURITY_ADDON_KEYS),
  name: z.string(),
  description: z.string(),
  covers: z.enum(['domain', 'site']),
  enabled: z.boolean(),
  isFree: z.boolean().describe('Staff have turned it on, so it is not billed'),
  price: z
    .int()
    .describe(
      'In cents a month, before tax. For one that has been ordered, the price of that order',
    ),
  currency: z.string(),
  unavailable: z.string().nullable().describe('Why it cannot be had'),
  checkoutId: z.int().nullable().describe('The invoice that must be paid first'),
  checkoutLapsed: z.boolean(),
});

const domainAddons = z.object({
  id: z.int().describe("The domain's"),
  domain: z.string(),
  environmentId: z.int(),
  environmentTitle: z.string(),
  boltId: z.int(),
  addons: z.array(offer),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type AddonOffer = z.output<typeof offer>;
export type DomainAddons = z.output<typeof domainAddons>;

const resource = { type: 'domain_addons', schema: domainAddons };
const addon = z.string().trim().toLowerCase().pipe(oneOf(SECURITY_ADDON_KEYS));

const ordering = {
  access: { for: 'domain', needs: 'site.security' },
  output: one(resource),
  danger: 'change',
  topics: ['security', 'billing', 'sites'],
} as const;

const scanner = {
  path: 'environments/{siteId}/security/monarx',
  input: z.object({ siteId: id }),
  topics: ['security'],
} as const;
const switching = {
  ...scanner,
  access: { for: 'site', needs: 'staff' },
  output: nothing,
  danger: 'change',
} as const;

export const securityApi = {
  addons: operation({
    id: 'security.addons',
    summary: 'Show the security add-ons of a domain and its site, with their prices',
    method: 'GET',
    path: 'domains/{domainId}/security',
    access: { for: 'domain', needs: 'site.logs' },
    input: z.object({ domainId: id }),
    output: one(resource),
    danger: 'read',
    topics: ['security', 'billing'],
  }),
  checkout: operation({
    ...ordering,
    id: 'security.checkout',
    summary: 'Order security add-ons. They come on at once, or when their `checkoutId` is paid',
    method: 'POST',
    path: 'domains/{domainId}/security/checkout',
    input: z.object({
      domainId: id,
      addons: wordList(addon, 'Choose at least one add-on.'),
      useCheckout: flag
        .default(false)
        .describe('Pay first, even if the account is invoiced afterwards'),
    }),
  }),
  cancel: operation({
    ...ordering,
    id: 'security.cancel',
    summary: 'Turn a security add-on off, or withdraw its unpaid order',
    method: 'DELETE',
    path: 'domains/{domainId}/security/{addon}',
    input: z.object({ domainId: id, addon }),
  }),
  scanner: operation({
    ...scanner,
    id: 'security.scanner',
    summary: "Say whether a site's malware scanner is on",
    method: 'GET',
    access: { for: 'site', needs: 'site.logs' },
    output: plain(z.object({ enabled: z.boolean(), eligible: z.boolean() })),
    danger: 'read',
  }),
  enableScanner: operation({
    ...switching,
    id: 'security.enableScanner',
    summary: "Turn a site's malware scanner on, free of charge",
    method: 'POST',
  }),
  disableScanner: operation({
    ...switching,
    id: 'security.disableScanner',
    summary: "Turn a site's malware scanner off",
    method: 'DELETE',
  }),
};
