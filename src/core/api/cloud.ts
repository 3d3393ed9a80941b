import * as z from 'zod';
import { ALERT_KINDS } from './alerts.ts';
import { id, listInput, sortedListInput, wholeNumber } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page, plain } from './output.ts';
import { ACCOUNT_TYPES } from './signup.ts';

export const TOP_MINUTES = 15;

const overview = z.object({
  id: z.int(),
  customers: z.int(),
  bolts: z.int(),
  sites: z.int(),
  servers: z.int(),
  expiringCertificates: z.int(),
  alerts: z.record(z.enum(ALERT_KINDS), z.int()).describe('The open ones of each kind'),
});

const shield = z.object({
  id: z.int(),
  lockdowns: z.int(),
  disabledSites: z.int(),
  ipBlocks: z.int(),
  userAgentBlocks: z.int(),
  supportGrants: z.int().describe('Those that have not expired'),
  staffKeys: z.int(),
  staffWithoutMfa: z.int(),
  failedSignIns: z.int().describe('In the last 24 hours'),
});

const account = z.object({
  id: z.int(),
  name: z.string(),
  email: z.string().describe("Its owner's"),
  accountType: z.enum([...ACCOUNT_TYPES, 'provider']),
  currency: z.string(),
  boltCount: z.int(),
  siteCount: z.int(),
  createdAt: z.string(),
});

const boltRequests = z.object({
  id: z.int().describe("The Bolt's"),
  name: z.string(),
  customerId: z.int(),
  customerName: z.string(),
  planName: z.string(),
  month: z.string(),
  dynamicRequests: z.number(),
  allowance: z.number().describe('For a month; -1 for no limit'),
});

const match = z.object({
  id: z.int().describe("The Bolt's"),
  boltName: z.string(),
  archived: z.boolean(),
  customerId: z.int(),
  customerName: z.string(),
  email: z.string(),
  serverName: z.string(),
  databases: z.array(z.string()).describe('Those that match, or that a matching site uses'),
  sites: z.array(z.string()).describe('Those that match, or that use a matching database'),
});

const trafficCounts = z.object({
  requests: z.number(),
  dynamic: z.number().describe('Those that PHP answered'),
  refused: z.number().describe('Those that got a 403'),
  bytes: z.number(),
});

export const busy = trafficCounts.extend({ name: z.string() });

const top = z.object({
  minutes: z.int(),
  sites: z.array(busy.extend({ siteId: z.int(), boltId: z.int() })),
  addresses: z.array(busy),
  userAgents: z.array(busy),
  silentServers: z.array(z.string()).describe('Those that gave no figures'),
});

export type CloudOverview = z.output<typeof overview>;
export type Shield = z.output<typeof shield>;
export type CloudAccount = z.output<typeof account>;
export type BoltRequests = z.output<typeof boltRequests>;
export type LookupMatch = z.output<typeof match>;
export type TrafficCounts = z.output<typeof trafficCounts>;
export type Busy = z.output<typeof busy>;
export type Top = z.output<typeof top>;

const read = { method: 'GET', access: { for: 'staff' }, danger: 'read' } as const;

export const cloudApi = {
  overview: operation({
    ...read,
    id: 'cloud.overview',
    summary: 'Count what the cloud holds, and what needs attention',
    path: 'overview',
    input: z.object({}),
    output: one({ type: 'overviews', schema: overview }),
    topics: ['alerts', 'certificates'],
  }),
  shield: operation({
    ...read,
    id: 'cloud.shield',
    summary: 'Show the security overview',
    path: 'shield',
    input: z.object({}),
    output: one({ type: 'shields', schema: shield }),
    topics: ['lockdowns', 'blocks', 'ssh', 'sites', 'users'],
  }),
  accounts: operation({
    ...read,
    id: 'cloud.accounts',
    summary: "List the accounts that own Bolts, the provider's among them",
    path: 'accounts',
    input: sortedListInput,
    output: page({ type: 'accounts', schema: account }),
    topics: ['users', 'bolts'],
  }),
  dynamicRequests: operation({
    ...read,
    id: 'cloud.dynamicRequests',
    summary: "List the Bolts by a month's dynamic requests, the busiest first",
    path: 'bolts/dynamic-requests',
    input: listInput.extend({
      month: z
        .string()
        .trim()
        .regex(/^\d{4}-(0[1-9]|1[0-2])$/, 'Give a month as YYYY-MM.')
        .optional()
        .describe('The present one if absent'),
    }),
    output: page({ type: 'bolt_requests', schema: boltRequests }),
    topics: ['bolts'],
  }),
  lookup: operation({
    ...read,
    id: 'cloud.lookup',
    summary: 'Find the Bolt and customer of a database, its user, a domain or an internal name',
    path: 'lookup',
    input: listInput,
    output: page({ type: 'lookups', schema: match }),
    topics: ['bolts', 'databases', 'domains'],
  }),
  top: operation({
    ...read,
    id: 'cloud.top',
    summary: 'Show the busiest sites, addresses and user agents of the last minutes',
    path: 'top',
    input: z.object({
      minutes: wholeNumber(1, TOP_MINUTES).default(5),
      serverId: id.optional(),
      limit: wholeNumber(1, 100).default(20),
    }),
    output: plain(top),
    topics: ['blocks'],
  }),
  rebuild: operation({
    id: 'cloud.rebuild',
    summary: 'Write the config of a site, a server or all again, and report what had drifted',
    method: 'POST',
    path: 'rebuild-sites-config',
    access: { for: 'staff' },
    input: z.object({ siteId: id.optional(), serverId: id.optional() }),
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: ['jobs', 'sites'],
  }),
};

/** How each line of a rebuild's log starts that reports a drift. */
export const DRIFTED = 'Drift: ';
