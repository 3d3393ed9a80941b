import * as z from 'zod';
import { shortText } from '../rules/names.ts';
import { PERMISSIONS } from '../rules/permissions.ts';
import {
  COMPONENT_TYPES,
  FEED_STATES,
  PROTECTION_STATES,
  RESOLUTIONS,
  UPDATE_OUTCOMES,
} from '../rules/vulnerabilities.ts';
import { flag, id, listInput } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page, plain } from './output.ts';
import { skipBackup } from './overwrite.ts';

const permissions = z.array(z.enum(PERMISSIONS));
const score = z.number().nullable().describe('CVSS, from 0 to 10');
const path = z
  .string()
  .describe('Of the component, in the web root. That of WordPress itself is `.`');

const credit = z.object({
  notice: z.string(),
  license: z.string(),
  licenseUrl: z.string().nullable(),
});

const feedSummary = z.object({
  state: z.enum(FEED_STATES),
  datedAt: z.string().nullable().describe("When it was fetched, or its file's date"),
  isFailing: z.boolean().describe('The last refresh failed'),
  credits: z.array(credit),
});

const feed = feedSummary.extend({
  id: z.int(),
  source: z.string().nullable().describe("Its file, or its URL's host"),
  records: z.int(),
  skipped: z.int().describe('Records that could not be understood'),
  newestAt: z.string().nullable().describe('When its newest record was published'),
  attemptedAt: z.string().nullable(),
  problem: z.string().nullable(),
  isRefreshing: z.boolean(),
});

const status = z.object({
  id: z.int().describe("The site's"),
  boltId: z.int(),
  siteTitle: z.string(),
  state: z.enum(PROTECTION_STATES),
  open: z.int().nullable().describe('How many vulnerabilities. Null if no check says'),
  topScore: score,
  components: z.int(),
  checkedAt: z
    .string()
    .nullable()
    .describe('When the inventory that was matched with the feed was taken'),
  problem: z.string().nullable().describe('Why the last inventory failed'),
  gaps: z.array(z.string()).describe('What could not be checked'),
  autoUpdate: z.boolean(),
  feed: feedSummary,
  permissions,
});

const vulnerability = z.object({
  id: z.int(),
  environmentId: z.int(),
  boltId: z.int(),
  siteTitle: z.string(),
  title: z.string(),
  cve: z.string().nullable(),
  cvssScore: score,
  type: z.enum(COMPONENT_TYPES),
  name: z.string(),
  version: z.string(),
  path,
  affectedIn: z.string(),
  fixedIn: z.string().nullable(),
  link: z.string().nullable().describe("To the feed's record"),
  credits: z.array(credit).describe('These and the link must go with every copy of the record'),
  obstacle: z.string().nullable().describe('Why the panel cannot update the component'),
  lastAttempt: z.string().nullable().describe('What became of the last update of this version'),
  publishedAt: z.string().nullable(),
  foundAt: z.string(),
  resolvedAt: z.string().nullable(),
  resolution: z.enum(RESOLUTIONS).nullable(),
  permissions,
});

const component = z.object({
  id: z.int().describe('Its place in the list'),
  type: z.enum(COMPONENT_TYPES),
  slug: z.string(),
  name: z.string(),
  version: z.string().describe('Empty if its header has none'),
  path,
  open: z.int().nullable().describe('How many vulnerabilities. Null if no check says'),
  obstacle: z.string().nullable(),
});

const update = z.object({
  id: z.int(),
  name: z.string(),
  path,
  fromVersion: z.string(),
  toVersion: z.string().nullable(),
  outcome: z.enum(UPDATE_OUTCOMES),
  reason: z.string().nullable(),
  isAutomatic: z.boolean(),
  jobId: z.int().nullable(),
  backupId: z.int().nullable(),
  createdAt: z.string(),
});

export type Credit = z.output<typeof credit>;
export type FeedSummary = z.output<typeof feedSummary>;
export type VulnerabilityFeed = z.output<typeof feed>;
export type ProtectionStatus = z.output<typeof status>;
export type Vulnerability = z.output<typeof vulnerability>;
export type InstalledComponent = z.output<typeof component>;
export type ComponentUpdate = z.output<typeof update>;

const statuses = { type: 'cms-statuses', schema: status };
const vulnerabilities = { type: 'vulnerabilities', schema: vulnerability };
const feeds = { type: 'vulnerability-feeds', schema: feed };
const autoUpdate = plain(z.object({ enabled: z.boolean() }));

const CMS = 'environments/{siteId}/security/cms';
const siteInput = z.object({ siteId: id });
const siteList = listInput.extend({ siteId: id });
const vulnerabilityInput = siteInput.extend({ vulnerabilityId: id });

const reading = {
  method: 'GET',
  access: { for: 'site', needs: 'site.logs' },
  danger: 'read',
  topics: ['security'],
} as const;
const changing = {
  method: 'POST',
  access: { for: 'site', needs: 'site.security' },
  danger: 'change',
  topics: ['security'],
} as const;
const updating = {
  ...changing,
  output: one(jobResource),
  status: 202,
  topics: ['security', 'jobs', 'sites', 'backups'],
} as const;

export const vulnerabilitiesApi = {
  status: operation({
    ...reading,
    id: 'vulnerabilities.status',
    summary: 'Say whether a site has known vulnerabilities, or why that is not known',
    path: `${CMS}/status`,
    input: siteInput,
    output: one(statuses),
  }),
  sites: operation({
    ...reading,
    id: 'vulnerabilities.sites',
    summary: 'List the sites that have vulnerability protection, worst first',
    path: 'security/cms/statuses',
    access: { for: 'caller' },
    input: listInput.extend({ boltId: id.optional() }),
    output: page(statuses),
  }),
  list: operation({
    ...reading,
    id: 'vulnerabilities.list',
    summary: 'List open vulnerabilities, worst first',
    path: 'security/cms/vulnerabilities',
    access: { for: 'caller' },
    input: listInput.extend({ boltId: id.optional(), siteId: id.optional() }),
    output: page(vulnerabilities),
  }),
  history: operation({
    ...reading,
    id: 'vulnerabilities.history',
    summary: 'List every vulnerability that a site has had, newest first',
    path: `${CMS}/historical`,
    input: siteList,
    output: page(vulnerabilities),
  }),
  show: operation({
    ...reading,
    id: 'vulnerabilities.show',
    summary: 'Show a vulnerability, with its link and credit',
    path: `${CMS}/vulnerabilities/{vulnerabilityId}`,
    input: vulnerabilityInput,
    output: one(vulnerabilities),
  }),
  components: operation({
    ...reading,
    id: 'vulnerabilities.components',
    summary: "List a site's WordPress, plugins and themes, as they were last read",
    path: `${CMS}/components`,
    input: siteList,
    output: page({ type: 'cms-components', schema: component }),
  }),
  updates: operation({
    ...reading,
    id: 'vulnerabilities.updates',
    summary: "List a site's updates and rollbacks, newest first",
    path: `${CMS}/updates`,
    input: siteList,
    output: page({ type: 'cms-updates', schema: update }),
  }),
  check: operation({
    ...changing,
    id: 'vulnerabilities.check',
    summary: "Read a site's components now, and match them with the feed",
    path: `${CMS}/check`,
    input: siteInput,
    output: one(statuses),
  }),
  update: operation({
    ...updating,
    id: 'vulnerabilities.update',
    summary: 'Back up a site and update its vulnerable components. What breaks it is rolled back',
    path: `${CMS}/updates`,
    input: siteInput.extend({
      component: shortText.optional().describe('One alone, by its slug or path'),
      skipBackup,
    }),
  }),
  fix: operation({
    ...updating,
    id: 'vulnerabilities.fix',
    summary: 'Update the component that has this vulnerability',
    path: `${CMS}/vulnerabilities/{vulnerabilityId}/update`,
    input: vulnerabilityInput,
  }),
  autoUpdate: operation({
    ...reading,
    id: 'vulnerabilities.autoUpdate',
    summary: 'Say whether vulnerable components are updated unasked',
    path: `${CMS}/patchstack/autoupdate`,
    input: siteInput,
    output: autoUpdate,
  }),
  setAutoUpdate: operation({
    ...changing,
    id: 'vulnerabilities.setAutoUpdate',
    summary: 'Turn automatic updates of vulnerable components on or off',
    path: `${CMS}/patchstack/autoupdate`,
    input: siteInput.extend({ enabled: flag }),
    output: autoUpdate,
  }),
  feedSummary: operation({
    ...reading,
    id: 'vulnerabilities.feedSummary',
    summary: "Give the vulnerability feed's age and credit",
    path: 'security/cms/feed',
    access: { for: 'caller' },
    input: z.object({}),
    output: plain(feedSummary),
  }),
  feed: operation({
    ...reading,
    id: 'vulnerabilities.feed',
    summary: 'Show the state of the vulnerability feed',
    path: 'vulnerability-feed',
    access: { for: 'staff' },
    input: z.object({}),
    output: one(feeds),
  }),
  refreshFeed: operation({
    ...changing,
    id: 'vulnerabilities.refreshFeed',
    summary: 'Read the vulnerability feed again',
    path: 'vulnerability-feed/refresh',
    access: { for: 'staff' },
    input: z.object({
      acceptSmaller: flag.default(false).describe('Even if it has lost half of its records'),
    }),
    output: one(feeds),
    status: 202,
    topics: ['security', 'alerts'],
  }),
};
