import * as z from 'zod';
import { ipAddress, ipRange } from '../rules/addresses.ts';
import { COUNTRY_MODES, countryCode, exemptPath, requestPath } from '../rules/block-lists.ts';
import { MODULE_KEYS } from '../rules/modules.ts';
import { optionalRemark } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { flag, id, listInput, oneOf, wordList } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page, plain } from './output.ts';

const ofSite = { id: z.int(), environmentId: z.int(), permissions: z.array(z.enum(PERMISSIONS)) };

const ipBlock = z.object({
  ...ofSite,
  ipAddress: z.string().describe('An address or a range'),
  reason: z.string(),
  by: z.string(),
  createdAt: z.string(),
});

const exemption = z.object({ ...ofSite, path: z.string(), createdAt: z.string() });

const countryList = z.object({
  ...ofSite,
  id: z.int().describe("The domain's"),
  domain: z.string(),
  mode: z.enum(COUNTRY_MODES),
  countries: z.array(z.string()),
});

const module = z.object({
  ...ofSite,
  module: z.enum(MODULE_KEYS),
  name: z.string(),
  description: z.string(),
  enabled: z.boolean().describe('False while the site lacks the add-on'),
});

const lookup = z.object({
  address: z.string(),
  country: z.string().nullable(),
  domains: z.array(
    z.object({
      domain: z.string(),
      blocked: z.boolean(),
      rule: z.enum(['staff', 'ip', 'country']).nullable().describe('The first that matches'),
      detail: z.string(),
    }),
  ),
});

export type SiteIpBlock = z.output<typeof ipBlock>;
export type ExemptPath = z.output<typeof exemption>;
export type CountryList = z.output<typeof countryList>;
export type ProtectionModule = z.output<typeof module>;
export type AddressLookup = z.output<typeof lookup>;

const blockResource = { type: 'site_ip_blocks', schema: ipBlock };
const pathResource = { type: 'exempt_paths', schema: exemption };
const countryResource = { type: 'country_lists', schema: countryList };
const moduleResource = { type: 'protection_modules', schema: module };

const SECURITY = 'environments/{siteId}/security';
const site = z.object({ siteId: id });

const reading = {
  method: 'GET',
  access: { for: 'site', needs: 'site.logs' },
  input: listInput.extend({ siteId: id }),
  danger: 'read',
  topics: ['security'],
} as const;

const changing = {
  access: { for: 'site', needs: 'site.security' },
  danger: 'change',
  topics: ['security'],
} as const;
const creating = { ...changing, method: 'POST', status: 201 } as const;
const deleting = { ...changing, method: 'DELETE', output: nothing, danger: 'destroy' } as const;

export const protectionsApi = {
  listIps: operation({
    ...reading,
    id: 'protections.listIps',
    summary: "List a site's IP blocks. Searching for an address finds the ranges that hold it",
    path: `${SECURITY}/ip-blocks`,
    output: page(blockResource),
  }),
  blockIp: operation({
    ...creating,
    id: 'protections.blockIp',
    summary: 'Turn an address or a range away from a site',
    path: `${SECURITY}/ip-blocks`,
    input: site.extend({
      ipAddress: ipRange,
      reason: optionalRemark.default(''),
      confirmed: flag.default(false).describe('Needed for one that turns away ordinary visitors'),
    }),
    output: one(blockResource),
  }),
  unblockIp: operation({
    ...deleting,
    id: 'protections.unblockIp',
    summary: "Delete one of a site's IP blocks",
    path: `${SECURITY}/ip-blocks/{blockId}`,
    input: site.extend({ blockId: id }),
  }),
  listCountries: operation({
    ...reading,
    id: 'protections.listCountries',
    summary: "List a site's domains with their country lists",
    path: `${SECURITY}/countries`,
    output: page(countryResource),
    topics: ['security', 'domains'],
  }),
  setCountries: operation({
    ...changing,
    id: 'protections.setCountries',
    summary: 'Block some countries from a domain, or allow only some',
    method: 'PUT',
    path: `${SECURITY}/countries/{domainId}`,
    input: site.extend({
      domainId: id,
      mode: oneOf(COUNTRY_MODES),
      countries: wordList(countryCode).default([]).describe('Two-letter codes'),
    }),
    output: one(countryResource),
  }),
  listPaths: operation({
    ...reading,
    id: 'protections.listPaths',
    summary: "List the paths that a site's block lists leave open",
    path: `${SECURITY}/exempt-paths`,
    output: page(pathResource),
  }),
  exemptPath: operation({
    ...creating,
    id: 'protections.exemptPath',
    summary: "Leave a path open in spite of a site's IP blocks and country lists",
    path: `${SECURITY}/exempt-paths`,
    input: site.extend({ path: exemptPath }),
    output: one(pathResource),
  }),
  deletePath: operation({
    ...deleting,
    id: 'protections.deletePath',
    summary: "End a path's exemption",
    path: `${SECURITY}/exempt-paths/{exemptionId}`,
    input: site.extend({ exemptionId: id }),
  }),
  lookUp: operation({
    ...reading,
    id: 'protections.lookUp',
    summary: "Say which rule blocks an address, for each of a site's domains",
    path: `${SECURITY}/lookup`,
    input: site.extend({ address: ipAddress, path: requestPath.default('/') }),
    output: plain(lookup),
  }),
  listModules: operation({
    ...reading,
    id: 'protections.listModules',
    summary: "List a site's protection modules",
    path: `${SECURITY}/cms/patchstack/modules`,
    output: page(moduleResource),
  }),
  setModule: operation({
    ...changing,
    id: 'protections.setModule',
    summary: 'Turn a protection module on or off',
    method: 'POST',
    path: `${SECURITY}/cms/patchstack/modules/{module}`,
    input: site.extend({ module: oneOf(MODULE_KEYS), enabled: flag.default(true) }),
    output: one(moduleResource),
  }),
};
