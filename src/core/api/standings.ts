import * as z from 'zod';
import { MALWARE_STATES } from '../rules/malware.ts';
import { MODULE_KEYS } from '../rules/modules.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { CONCERNS, FIREWALL_COVERS } from '../rules/standings.ts';
import { PROTECTION_STATES } from '../rules/vulnerabilities.ts';
import { id, listInput, oneOf } from './inputs.ts';
import { operation } from './operation.ts';
import { one, page } from './output.ts';

const summary = z.string();

const standing = z.object({
  id: z.int().describe("The site's"),
  title: z.string(),
  hostname: z.string(),
  boltId: z.int(),
  boltName: z.string(),
  concern: z
    .enum(CONCERNS)
    .nullable()
    .describe('The worst. Null says nothing of checks that are off'),
  firewall: z.object({
    state: z.enum(FIREWALL_COVERS),
    summary,
    flagged: z.int().describe('Requests in this hour and the one before'),
  }),
  malware: z.object({ state: z.enum(MALWARE_STATES), summary, open: z.int() }),
  vulnerabilities: z.object({
    state: z.enum(PROTECTION_STATES),
    summary,
    open: z.int().nullable(),
    topScore: z.number().nullable(),
  }),
  modules: z.array(z.enum(MODULE_KEYS)).describe('Those that are on'),
  isApplied: z
    .boolean()
    .describe("False while the site's server lacks its latest modules or lists"),
  ipBlocks: z.int(),
  countryLists: z.int(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

export type SiteStanding = z.output<typeof standing>;

const resource = { type: 'security_standings', schema: standing };
const reading = {
  method: 'GET',
  danger: 'read',
  topics: ['security', 'sites', 'domains'],
} as const;

export const standingsApi = {
  list: operation({
    ...reading,
    id: 'standings.list',
    summary: 'List sites by their security, worst first',
    path: 'security/sites',
    access: { for: 'caller' },
    input: listInput.extend({ show: oneOf(CONCERNS).optional() }),
    output: page(resource),
  }),
  show: operation({
    ...reading,
    id: 'standings.show',
    summary: 'Say what protects a site, and what has been found',
    path: 'environments/{siteId}/security',
    access: { for: 'site', needs: 'site.logs' },
    input: z.object({ siteId: id }),
    output: one(resource),
  }),
};
