import * as z from 'zod';
import { proxyOrigin } from '../rules/addresses.ts';
import { emailAddress, remark, siteTitle, wordpressUser } from '../rules/names.ts';
import { PERMISSIONS, type Permission } from '../rules/permissions.ts';
import { LARGEST_UPLOAD, phpVersion } from '../rules/php.ts';
import { forceDomainInput, forceHttpsInput } from '../rules/redirects.ts';
import { MAIL_ROUTES } from '../rules/site-mail.ts';
import { timeZoneName } from '../rules/time-zones.ts';
import { repository } from './git.ts';
import { flag, id, oneOf, searchText, sortedListInput, wholeNumber } from './inputs.ts';
import { jobResource } from './jobs.ts';
import { operation } from './operation.ts';
import { one, page, plain, stream } from './output.ts';
import { skipBackup } from './overwrite.ts';

export const SITE_STATES = ['production', 'staging', 'development'] as const;
export const CACHE_MODES = ['none', 'static', 'all'] as const;
const SSH_ACCESS = ['password_and_keys', 'keys', 'none'] as const;
export type SiteState = (typeof SITE_STATES)[number];
export type CacheMode = (typeof CACHE_MODES)[number];

const site = z.object({
  id: z.int(),
  title: z.string(),
  state: z.enum(SITE_STATES),
  status: z.enum([
    'online',
    'waiting',
    'pending',
    'installing',
    'suspended',
    'deleting',
    'offline',
    'error',
  ]),
  notice: z.string().nullable().describe('What is wrong and what to do about it, if anything'),
  enabled: z.boolean(),
  isDeleted: z.boolean(),
  disabledReason: z.string().nullable().describe('Null unless staff have disabled it'),
  reverseProxy: z.string().nullable().describe('The machine that its requests are passed to'),
  isLegacy: z.boolean(),
  dedicated: z.boolean(),
  boltId: z.int(),
  boltName: z.string(),
  boltInternalName: z.string(),
  internalName: z.string(),
  hostname: z.string(),
  internalUrl: z.string(),
  internalHttpsUrl: z.string(),
  domains: z.array(z.string()),
  primaryDomain: z.string(),
  primaryUrl: z.string().describe('The address that WordPress is given'),
  ip: z.string().nullable(),
  ipv6: z.string().nullable(),
  location: z.string(),
  locationName: z.string(),
  webRoot: z.string(),
  cacheMode: z.enum(CACHE_MODES),
  forceHTTPS: z.string().describe('Empty when it is off. For a legacy site, the domain to send to'),
  forceDomain: z.object({ https: z.boolean(), domain: z.string() }).nullable(),
  timeZone: z.string().describe('What its cronjobs and PHP follow'),
  ssh: z.boolean(),
  sftp: z.boolean(),
  sshAccess: z.enum(SSH_ACCESS),
  sshHost: z.string(),
  sshPort: z.int(),
  sshHostKey: z.string().nullable(),
  sshHostFingerprint: z.string().nullable(),
  git: repository.nullable(),
  phpVersion: z.string().nullable(),
  phpVersions: z
    .record(z.string(), z.string())
    .describe("Those of the site's machine, each with its label"),
  phpMemoryLimit: z.int(),
  phpMemoryOfPlan: z.int(),
  phpUploadLimit: z.int(),
  phpExtensions: z.array(z.string()).describe('Those that are enabled'),
  phpWorkers: z.object({
    max: z.int(),
    maxSystem: z.int(),
    maxIdle: z.int(),
    maxCron: z.int(),
    nice: z.int(),
    maxRequests: z.int(),
  }),
  separatePhpErrorLog: z.boolean(),
  devMode: z.boolean(),
  devModeUntil: z.string().nullable(),
  cloudflareLock: z.boolean().describe("Its own domains answer the operator's proxies alone"),
  onHold: z.boolean().describe('Until it goes live, its cron does not run and its mail is held'),
  mailRoute: z.enum(MAIL_ROUTES).describe('Where its mail goes'),
  lockUser: z.string().nullable().describe('Null unless visitors must give a password'),
  lockPassword: z.string().optional().describe('Only for callers who may run code in the site'),
  cms: z.string().nullable().describe('What the panel installed here'),
  backedUpAt: z.string().nullable().describe('When its newest backup was taken'),
  backupProblem: z.string().nullable().describe('Why the one after that failed'),
  hasUnseenPassword: z.boolean().describe("WordPress's admin password has not been shown yet"),
  activeJobId: z.int().nullable(),
  activeJobKind: z.string().nullable(),
  apikey: z.string().optional().describe('Only for callers who may run code in the site'),
  createdAt: z.string(),
  permissions: z.array(z.enum(PERMISSIONS)),
});

const wordpressLogin = z.object({ url: z.string(), username: z.string(), password: z.string() });

export type Site = z.output<typeof site>;
export type WordpressLogin = z.output<typeof wordpressLogin>;

export const siteResource = {
  type: 'environments',
  schema: site,
  relations: {
    bolt: { type: 'bolts', members: { id: 'boltId', internalName: 'boltInternalName' } },
  },
};

export const wordpressInput = z.object({
  adminUser: wordpressUser.default('admin'),
  adminEmail: emailAddress.optional().describe("The Bolt owner's address if absent"),
});

const siteInput = z.object({ siteId: id });
const siteListInput = sortedListInput.extend({
  name: searchText.optional().describe('An exact title, internal name or domain'),
});
const commandWord = z.string().regex(/^[^\0]*$/, 'A command cannot hold a NUL character.');

const extensions = z
  .union([z.string(), z.array(z.union([z.string(), z.number()]))], 'Give a list of extensions.')
  .transform((value) =>
    [value]
      .flat()
      .flatMap((word) => `${word}`.toLowerCase().split(/[\s,]+/))
      .filter(Boolean),
  );
const someExtensions = extensions
  .refine((names) => names.length > 0, 'The field cannot be empty.')
  .optional();

/** Any other setting needs `site.update`, so that a new one is closed to a site key. */
const SETTING_PERMISSIONS: Record<string, Permission> = {
  siteId: 'site.cache',
  cacheMode: 'site.cache',
  sshAccess: 'ssh.manage',
  ssh: 'ssh.manage',
  sftp: 'ssh.manage',
  forceHTTPS: 'domain.manage',
  forceDomain: 'domain.manage',
  cloudflareLock: 'domain.manage',
  separatePhpErrorLog: 'staff',
  enabled: 'staff',
  disabledReason: 'staff',
  reverseProxy: 'staff',
};

export const sitesApi = {
  list: operation({
    id: 'sites.list',
    summary: 'List sites',
    method: 'GET',
    path: 'environments',
    access: { for: 'caller' },
    input: siteListInput.extend({
      boltId: id.optional(),
      show: oneOf(['all', 'disabled']).optional(),
    }),
    output: page(siteResource),
    danger: 'read',
    topics: ['sites'],
  }),
  listInBolt: operation({
    id: 'sites.listInBolt',
    summary: "List a Bolt's sites",
    method: 'GET',
    path: 'bolts/{boltId}/environments',
    access: { for: 'bolt', needs: 'site.read' },
    input: siteListInput.extend({ boltId: id }),
    output: page(siteResource),
    danger: 'read',
    topics: ['sites'],
  }),
  show: operation({
    id: 'sites.show',
    summary: 'Show a site',
    method: 'GET',
    path: 'environments/{siteId}',
    access: { for: 'site', needs: 'site.read' },
    input: siteInput,
    output: one(siteResource),
    danger: 'read',
    topics: ['sites'],
  }),
  create: operation({
    id: 'sites.create',
    summary: 'Create a site in a Bolt',
    method: 'POST',
    path: 'environments',
    access: { for: 'bolt', needs: 'site.create' },
    input: wordpressInput.extend({
      boltId: id,
      title: siteTitle,
      state: oneOf(SITE_STATES).default('production'),
      wordpress: flag.default(false),
    }),
    output: one(siteResource),
    status: 201,
    danger: 'change',
    topics: ['sites', 'bolts', 'jobs', 'databases'],
  }),
  update: operation({
    id: 'sites.update',
    summary: "Change a site's settings",
    method: 'PATCH',
    path: 'environments/{siteId}',
    access: {
      for: 'site',
      needs: 'site.cache',
      alsoNeeds: (input) => [
        ...Object.entries(input).map(
          ([name, value]) => value !== undefined && (SETTING_PERMISSIONS[name] ?? 'site.update'),
        ),
      ],
    },
    input: siteInput.extend({
      title: siteTitle.optional(),
      state: oneOf(SITE_STATES).optional(),
      cacheMode: oneOf(CACHE_MODES)
        .optional()
        .describe('`none` is for staff, except on a legacy site'),
      sshAccess: oneOf(SSH_ACCESS).optional(),
      ssh: flag.optional().describe('Turns SSH and SFTP on or off, unless `sshAccess` is given'),
      sftp: flag.optional().describe('The same as `ssh`'),
      timeZone: timeZoneName.optional(),
      phpVersion: phpVersion.optional(),
      phpMemoryLimit: wholeNumber(32, 65536)
        .optional()
        .describe('In MB. More than the plan has is for staff'),
      phpUploadLimit: wholeNumber(1, LARGEST_UPLOAD).optional().describe('In MB'),
      phpExtensions: extensions
        .optional()
        .describe('The ids or names of all that are to be enabled'),
      enableExtensions: someExtensions.describe('Names, or `all`'),
      disableExtensions: someExtensions.describe('Names, or `all`'),
      separatePhpErrorLog: flag.optional().describe('For staff'),
      enabled: flag.optional().describe('For staff. A disabled site is suspended, but for its SSH'),
      disabledReason: remark.optional().describe('With `enabled: false`. The customer sees it'),
      reverseProxy: proxyOrigin
        .optional()
        .describe('For staff. An IP address or its URL; empty for none'),
      cloudflareLock: flag.optional(),
      refreshApikey: flag.optional().describe('Replace the site key'),
      forceHTTPS: forceHttpsInput
        .optional()
        .describe('True or any domain turns it on, and false or empty off'),
      forceDomain: forceDomainInput
        .optional()
        .describe('`{https, domain}`, a URL, or null for none'),
    }),
    output: one(siteResource),
    danger: 'change',
    topics: ['sites', 'bolts', 'domains', 'cronjobs'],
  }),
  delete: operation({
    id: 'sites.delete',
    summary: 'Delete a site and its files',
    method: 'DELETE',
    path: 'environments/{siteId}',
    access: { for: 'site', needs: 'site.delete' },
    input: siteInput.extend({ skipBackup }),
    output: one(jobResource),
    status: 202,
    danger: 'destroy',
    topics: ['sites', 'bolts', 'jobs', 'databases'],
  }),
  installWordpress: operation({
    id: 'sites.installWordpress',
    summary: 'Install WordPress in a site that has no files',
    method: 'POST',
    path: 'environments/{siteId}/install-wordpress',
    access: { for: 'site', needs: 'site.update' },
    input: wordpressInput.extend(siteInput.shape),
    output: one(jobResource),
    status: 202,
    danger: 'change',
    topics: ['sites', 'bolts', 'jobs', 'databases'],
  }),
  revealWordpressLogin: operation({
    id: 'sites.revealWordpressLogin',
    summary: "Give WordPress's admin password, once, and forget it",
    method: 'POST',
    path: 'environments/{siteId}/wordpress-login',
    access: { for: 'site', needs: 'site.update' },
    input: siteInput,
    output: plain(wordpressLogin),
    danger: 'change',
    topics: ['sites'],
  }),
  optimizeWordpress: operation({
    id: 'sites.optimizeWordpress',
    summary: 'Give a WordPress the cache plug-in, full-page caching and a real cronjob',
    method: 'POST',
    path: 'environments/{siteId}/optimize-wordpress',
    access: { for: 'site', needs: 'site.update' },
    input: siteInput,
    output: plain(
      z.object({
        steps: z.array(
          z.object({ label: z.string(), outcome: z.enum(['done', 'already so', 'not possible']) }),
        ),
      }),
    ),
    danger: 'change',
    topics: ['sites', 'cronjobs'],
  }),
  exec: operation({
    id: 'sites.exec',
    summary: "Run a command in a site's sandbox; the request's body is its standard input",
    method: 'POST',
    path: 'environments/{siteId}/exec',
    access: { for: 'site', needs: 'site.run' },
    input: siteInput.extend({
      command: z
        .union([commandWord.transform((word) => [word]), z.array(commandWord)], 'Name a command')
        .refine(([program]) => Boolean(program), 'Name a command')
        .describe('Repeated: the program, then each argument'),
    }),
    output: stream,
    danger: 'change',
    topics: [],
    secrets: ['command'],
  }),
};
