import * as z from 'zod';
import { COUNTRY_MODES, countryCode } from '../rules/block-lists.ts';
import { FIREWALL_LIMITS, FIREWALL_MODES, FIREWALL_RANGES } from '../rules/firewall.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import { flag, id, listInput, oneOf, wordList } from './inputs.ts';
import { operation } from './operation.ts';
import { nothing, one, page, plain } from './output.ts';

const counts = z.object({
  blocked: z.int().describe('Requests that got 403'),
  logged: z.int().describe('Requests that were flagged and let through'),
});

const ofSite = { environmentId: z.int(), permissions: z.array(z.enum(PERMISSIONS)) };

const domainSecurity = z.object({
  id: z.int().describe("The domain's"),
  domain: z.string(),
  hasFirewall: z.boolean().describe('It has the add-on'),
  firewallMode: z.enum(FIREWALL_MODES).describe('Always `off` without the add-on'),
  firewallProblem: z
    .string()
    .nullable()
    .describe('Why a firewall that is on may not be inspecting requests now'),
  countryMode: z.enum(COUNTRY_MODES),
  countries: z.array(z.string()),
  lastDay: counts.describe('In the last 24 hours'),
  ...ofSite,
});

const rule = z.object({ id: z.int(), message: z.string() });

const event = z.object({
  id: z.int(),
  domain: z.string(),
  outcome: z.enum(['blocked', 'logged']),
  rules: z.array(rule),
  address: z.string(),
  method: z.string(),
  path: z.string().describe('As it was sent, without the query'),
  isExactPath: z.boolean().describe('If false, it was shortened or escaped'),
  count: z.int().describe('How many such requests came within a short time'),
  isAllowed: z.boolean().describe('Exceptions now cover all of its rules'),
  createdAt: z.string(),
  ...ofSite,
});

const exception = z.object({
  id: z.int(),
  domain: z.string(),
  rule: z.int(),
  message: z.string(),
  path: z.string(),
  by: z.string(),
  createdAt: z.string(),
  ...ofSite,
});

const range = oneOf(FIREWALL_RANGES);

const history = z.object({
  range,
  totals: counts,
  points: z.array(counts.extend({ time: z.string() })),
});

export type DomainSecurity = z.output<typeof domainSecurity>;
export type FirewallCounts = z.output<typeof counts>;
export type FirewallEvent = z.output<typeof event>;
export type FirewallException = z.output<typeof exception>;
export type FirewallHistory = z.output<typeof history>;

const resource = { type: 'domain_security', schema: domainSecurity };
const eventResource = { type: 'firewall_events', schema: event };

const domain = z.string().trim().min(1).max(2000).describe("The domain's name or id");
const domainInput = z.object({ siteId: id, domain });
const eventInput = z.object({ siteId: id, eventId: id });
const siteList = listInput.extend({ siteId: id, domain: domain.optional() });

const DOMAINS = 'environments/{siteId}/security/domains';
const FIREWALL = 'environments/{siteId}/security/firewall';

const reading = { method: 'GET', danger: 'read', topics: ['security', 'domains'] } as const;
const changing = { danger: 'change', topics: ['security'] } as const;
const readSite = { ...reading, access: { for: 'site', needs: 'site.logs' } } as const;
const readDomain = { ...reading, access: { for: 'domain', needs: 'site.logs' } } as const;
const changeSite = { ...changing, access: { for: 'site', needs: 'site.security' } } as const;
const changeDomain = { ...changing, access: { for: 'domain', needs: 'site.security' } } as const;

export const firewallApi = {
  domains: operation({
    ...readSite,
    id: 'firewall.domains',
    summary: "List a site's domains, with the firewall's mode on each",
    path: DOMAINS,
    input: listInput.extend({ siteId: id }),
    output: page(resource),
  }),
  show: operation({
    ...readDomain,
    id: 'firewall.show',
    summary: "Show a domain's security settings",
    path: `${DOMAINS}/{domain}`,
    input: domainInput,
    output: one(resource),
  }),
  update: operation({
    ...changeDomain,
    id: 'firewall.update',
    summary: "Change a domain's security settings",
    method: 'POST',
    path: `${DOMAINS}/{domain}`,
    input: domainInput.extend({
      firewallMode: z.string().trim().toLowerCase().pipe(oneOf(FIREWALL_MODES)).optional(),
      countryMode: oneOf(COUNTRY_MODES).optional(),
      countries: wordList(countryCode).optional().describe('Two-letter codes'),
    }),
    output: one(resource),
  }),
  reset: operation({
    ...changeDomain,
    id: 'firewall.reset',
    summary: "Put a domain's security settings back to their defaults",
    method: 'DELETE',
    path: 'provisioning/security/domains/{domain}',
    input: z.object({ domain, keepCountries: flag.default(false) }),
    output: one(resource),
  }),
  history: operation({
    ...readDomain,
    id: 'firewall.history',
    summary: 'Count the requests that the firewall has flagged on a domain, over time',
    path: `${DOMAINS}/{domain}/historical`,
    input: domainInput.extend({ range: range.default('24h') }),
    output: plain(history),
  }),
  events: operation({
    ...readSite,
    id: 'firewall.events',
    summary: `List the requests that the firewall has flagged in ${FIREWALL_LIMITS.eventDays} days, newest first`,
    path: `${FIREWALL}/events`,
    input: siteList.extend({ outcome: oneOf(['blocked', 'logged']).optional() }),
    output: page(eventResource),
  }),
  event: operation({
    ...readSite,
    id: 'firewall.event',
    summary: 'Show a flagged request, with all of its rules',
    path: `${FIREWALL}/events/{eventId}`,
    input: eventInput,
    output: one(eventResource),
  }),
  allow: operation({
    ...changeSite,
    id: 'firewall.allow',
    summary: "Turn an event's rules off for its domain and path alone",
    method: 'POST',
    path: `${FIREWALL}/events/{eventId}/allow`,
    input: eventInput,
    output: one(eventResource),
  }),
  exceptions: operation({
    ...readSite,
    id: 'firewall.exceptions',
    summary: "List a site's exceptions to the firewall's rules",
    path: `${FIREWALL}/exceptions`,
    input: siteList,
    output: page({ type: 'firewall_exceptions', schema: exception }),
  }),
  removeException: operation({
    ...changeSite,
    id: 'firewall.removeException',
    summary: 'Remove an exception, so that its rule applies again',
    method: 'DELETE',
    path: `${FIREWALL}/exceptions/{exceptionId}`,
    input: z.object({ siteId: id, exceptionId: id }),
    output: nothing,
  }),
};
