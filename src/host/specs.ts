import * as z from 'zod';
import { ipRange } from '../core/rules/addresses.ts';
import { exemptPath } from '../core/rules/block-lists.ts';
import { cronCommand, cronSchedule } from '../core/rules/cron.ts';
import { MODULE_KEYS } from '../core/rules/modules.ts';
import { phpSettings, phpVersion } from '../core/rules/php.ts';
import { timeZoneName } from '../core/rules/time-zones.ts';
import { UNLIMITED } from '../core/rules/units.ts';
import { agentPattern } from '../core/rules/user-agents.ts';
import { variableName, variableValue } from '../core/rules/variables.ts';
import { firewallSpec } from './firewall.ts';

// The agent trusts none of this: each value that reaches a path, a config file or SQL is narrow.
const folder = '[a-z]+_\\d+';

export const recordId = z.int().min(1);
export const boltFolder = z.string().regex(new RegExp(`^${folder}$`));
export const databaseName = z.string().regex(/^[a-z]+_db\d+$/);

export const hostname = z
  .string()
  .max(253)
  .regex(/^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)+$/);
export const forwardKey = z.string().regex(/^[0-9a-f]{64}$/);
export const pemBlocks = z
  .string()
  .regex(/^(-----BEGIN [A-Z ]+-----\n([A-Za-z0-9+/=]+\n)+-----END [A-Z ]+-----\n)+$/);

const token = z.string().regex(/^[\w.-]{1,300}$/);

/** `hosted`: the name is served by this machine, so the edge adds its own port. */
const redirect = z.object({ https: z.boolean(), domain: hostname, hosted: z.boolean() });

const domain = z.object({
  name: hostname,
  /** The chain, then the private key. */
  certificate: pemBlocks.optional(),
  /** Where visitors are sent who come over each scheme. */
  redirects: z.object({ http: redirect.optional(), https: redirect.optional() }).default({}),
  cdn: z.enum(['own', 'cloudflare']).optional(),
  /** Only the operator's proxies may ask for it. */
  locked: z.boolean().optional(),
  firewall: firewallSpec.optional(),
  countries: z
    .object({ mode: z.enum(['allow', 'block']), codes: z.array(z.string().regex(/^[A-Z]{2}$/)) })
    .optional(),
  /** What a certificate authority is about to ask for. */
  challenges: z.array(z.object({ token, answer: token })).default([]),
});

const cronjob = z.object({
  id: recordId,
  schedule: cronSchedule,
  command: cronCommand,
  active: z.boolean(),
});
const ssh = z.object({
  access: z.enum(['password_and_keys', 'keys', 'none']),
  passwordHash: z
    .string()
    .regex(/^\$2b\$\d\d\$[./A-Za-z0-9]{53}$/)
    .optional(),
  keys: z.array(
    z.object({
      line: z.string().regex(/^(ssh|ecdsa|sk)-[\w@.-]+ [A-Za-z0-9+/=]+$/),
      expiresAt: z.iso.datetime().optional(),
    }),
  ),
});
const limit = z.int().min(1).or(z.literal(UNLIMITED)).default(UNLIMITED);
const oneLine = z.string().regex(/^\P{Cc}*$/u);

/** A database's user is named like the database. */
export const databaseSpec = z.object({ name: databaseName, password: oneLine.min(1) });

/** All that a machine needs in order to serve one site. */
export const siteSpec = z.object({
  id: recordId,
  revision: z.int().min(1),
  /** `bolt/site`, as `siteKey` makes it. */
  key: z.string().regex(new RegExp(`^${folder}/${folder}$`)),
  /** The site's user name inside its sandbox. */
  user: z.string().regex(/^[a-z]+-\d+$/),
  internalDomain: hostname,
  domains: z.array(domain),
  cacheMode: z.enum(['none', 'static', 'all']),
  /** Visitors get a page of ours, and nothing of the site runs. Its files stay. */
  suspended: z.boolean().optional(),
  /** It is being copied here, and still serves on another machine. */
  arriving: z.boolean().optional(),
  /** What the machines that it has left show when they pass on a visitor. */
  forwardKey: forwardKey.optional(),
  /** It has yet to go live, so WordPress's cron does not run and its mail is held. */
  onHold: z.boolean().optional(),
  /** A staging or development site: search engines are told to stay away, and its mail is held. */
  staging: z.boolean().optional(),
  /** What visitors must give, as `user:password`. */
  login: oneLine.optional(),
  ipBlocks: z.array(ipRange).optional(),
  /** What stays open in spite of `ipBlocks` and the domains' `countries`. */
  exemptPaths: z.array(exemptPath).optional(),
  modules: z.array(z.enum(MODULE_KEYS)).optional(),
  /** Its sandbox has the old name for its folder too. */
  legacy: z.boolean().optional(),
  /** Another machine answers its visitors. */
  proxy: z
    .object({
      https: z.boolean(),
      address: z.union([z.ipv4(), z.ipv6()]),
      port: z.int().min(1).max(65535),
    })
    .optional(),
  devModeUntil: z.iso.datetime().optional(),
  php: phpSettings.extend({ version: phpVersion.optional(), memoryLimit: z.int().min(1) }),
  /** MB, percent of one core, and a count. */
  limits: z.object({ memory: limit, cpu: limit, processes: limit }).prefault({}),
  timeZone: timeZoneName.default('UTC'),
  ssh: ssh.default({ access: 'none', keys: [] }),
  cronjobs: z.array(cronjob).default([]),
  variables: z.array(z.object({ name: variableName, value: variableValue })).default([]),
  /** The logins that the site is given. */
  databases: z.array(databaseSpec).default([]),
  /** For the environment file. */
  identity: z
    .object({
      boltId: recordId,
      title: oneLine,
      apiKey: token,
      apiUrl: z.url(),
      internalUrl: z.url(),
    })
    .optional(),
});

export const boltSpec = z.object({
  id: recordId,
  revision: z.int().min(1),
  databases: z.array(databaseSpec),
  /** For each database's user. */
  connections: limit,
  /** In MB. */
  storage: z.int().min(UNLIMITED).default(UNLIMITED),
  /** As for a site. */
  arriving: z.boolean().optional(),
});

const expiresAt = z.iso.datetime().optional();

const panel = z.object({
  domain: hostname,
  certificate: pemBlocks,
  challenges: domain.shape.challenges,
});

/** What holds for all sites of a machine. */
export const machineSpec = z.object({
  id: recordId,
  revision: z.int().min(1),
  ipBlocks: z.array(z.object({ range: ipRange, expiresAt })),
  agentBlocks: z.array(z.object({ pattern: agentPattern, expiresAt })),
  /** The panel's own route, on the machine that it runs on. */
  panel: panel.optional(),
});

/** A host with a path, as a browser encodes them. */
const place = z.string().regex(/^[a-z0-9.-]+\/[!-~]*$/);

export const purge = z.object({
  all: z.boolean(),
  tags: z.array(z.string().regex(/^[^\s,\p{Cc}]+$/u)),
  hosts: z.array(hostname),
  urls: z.array(place),
  prefixes: z.array(place),
});

/** In Cloudflare's cache this tag stands for a page's own, where they are too long for one header. */
export const MANY_TAGS = 'many';

export const EVERYTHING: Purge = { all: true, tags: [], hosts: [], urls: [], prefixes: [] };

export type Purge = z.output<typeof purge>;
export type SiteSpec = z.output<typeof siteSpec>;
export type DomainSpec = z.output<typeof domain>;
export type CronSpec = z.output<typeof cronjob>;
export type MachineSpec = z.output<typeof machineSpec>;
export type PanelSpec = z.output<typeof panel>;
export type BoltSpec = z.output<typeof boltSpec>;
export type DatabaseSpec = z.output<typeof databaseSpec>;
