import * as z from 'zod';
import { line, shortText } from '../rules/names.ts';
import { flag, id, listInput, oneOf, searchText, sortedListInput } from './inputs.ts';
import { logPiece, logQuery } from './logs.ts';
import { operation } from './operation.ts';
import { nothing, one, page, plain } from './output.ts';

export const DAEMONS = ['haproxy', 'varnish', 'nginx', 'mariadb', 'sshd', 'firewall'] as const;

export type DaemonName = (typeof DAEMONS)[number];

export const machineFacts = z.object({
  system: z.string(),
  processor: z.string(),
  cores: z.int(),
  threads: z.int(),
  load: z.number().describe('The mean of the last five minutes'),
  memory: z.int().describe('MB'),
  memoryFree: z.int(),
  storage: z.int().describe("MB, of the sites' file system"),
  storageFree: z.int(),
  versions: z.record(z.string(), z.string()),
  stoppedDaemons: z.array(z.enum(DAEMONS)),
});

const server = z.object({
  id: z.int(),
  hostname: z.string(),
  location: z.string(),
  locationName: z.string(),
  dataCenter: z.string(),
  status: z.enum(['online', 'waiting', 'offline']),
  notice: z.string().nullable(),
  ip: z.string().nullable(),
  ipv6: z.string().nullable(),
  phpVersion: z.string().nullable(),
  isPublic: z.boolean().describe("Customers' new Bolts may be placed on it"),
  isLegacy: z.boolean(),
  scansMalware: z.boolean().describe('Its sites can get the malware scanner, unless it is legacy'),
  dedicated: z.boolean().describe("It holds one customer's Bolts alone"),
  hidden: z.boolean().describe('It gets no new Bolts'),
  boltCount: z.int(),
  lostSites: z
    .int()
    .describe('Those whose contents its machine has lost, until they are recovered'),
  backupCount: z.int().describe('Of the backups that it keeps, also of Bolts that have left it'),
  backupPlace: z.enum(['folder', 'remote']).describe('A folder of the machine, or SFTP or S3'),
  facts: machineFacts.nullable().describe('What its agent last reported'),
  factsAt: z.string().nullable(),
  createdAt: z.string(),
});

export type MachineFacts = z.output<typeof machineFacts>;
export type Server = z.output<typeof server>;

const resource = { type: 'servers', schema: server };
const serverInput = z.object({ serverId: id });
const daemonInput = serverInput.extend({ daemon: oneOf(DAEMONS) });

const settings = z.object({
  hostname: line('The host name cannot be empty.')
    .toLowerCase()
    .overwrite((name) => name.replace(/\.$/, ''))
    .pipe(z.hostname('Please enter a valid host name.')),
  location: shortText.optional(),
  dataCenter: z.union([z.literal(''), shortText]).optional(),
  isPublic: flag.optional(),
  isLegacy: flag.optional(),
  scansMalware: flag.optional(),
  dedicated: flag.optional(),
  hidden: flag.optional(),
});

const read = {
  method: 'GET',
  access: { for: 'staff' },
  danger: 'read',
  topics: ['servers'],
} as const;

const change = {
  access: { for: 'staff' },
  path: 'servers/{serverId}',
  output: one(resource),
  danger: 'change',
  topics: ['servers', 'catalogue', 'bolts', 'sites'],
} as const;

export const serversApi = {
  list: operation({
    ...read,
    id: 'servers.list',
    summary: 'List the hosting servers',
    path: 'servers',
    input: sortedListInput.extend({
      tab: oneOf(['shared', 'dedicated', 'empty', 'hidden']).optional(),
      name: searchText.optional().describe('An exact host name'),
    }),
    output: page(resource),
  }),
  dedicated: operation({
    ...read,
    id: 'servers.dedicated',
    summary: 'List your dedicated servers; for staff, all',
    path: 'dedicated-servers',
    access: { for: 'account' },
    input: listInput,
    output: page(resource),
  }),
  show: operation({
    ...read,
    id: 'servers.show',
    summary: 'Show a server, with fresh facts from its agent',
    path: 'servers/{serverId}',
    input: serverInput,
    output: one(resource),
  }),
  ofSite: operation({
    ...read,
    id: 'servers.ofSite',
    summary: "Show a site's dedicated server",
    path: 'environments/{siteId}/server',
    access: { for: 'site', needs: 'site.logs' },
    input: z.object({ siteId: id }),
    output: one(resource),
  }),
  checkNextgen: operation({
    ...read,
    id: 'servers.checkNextgen',
    summary: 'Say whether a new Bolt in a location would be a legacy one',
    method: 'POST',
    path: 'locations/check-nextgen',
    access: { for: 'account' },
    input: z.object({ location: shortText.optional() }),
    output: plain(z.object({ isLegacy: z.boolean() })),
  }),
  log: operation({
    ...read,
    id: 'servers.log',
    summary: "Read the end of a daemon's log, or what has come since",
    path: 'servers/{serverId}/logs',
    input: serverInput.extend({ ...logQuery.shape, daemon: oneOf(DAEMONS).default('haproxy') }),
    output: plain(logPiece),
  }),
  create: operation({
    ...change,
    id: 'servers.create',
    summary: 'Record a further server',
    method: 'POST',
    path: 'servers',
    input: settings,
    status: 201,
  }),
  update: operation({
    ...change,
    id: 'servers.update',
    summary: "Change a server's name, place or flags",
    method: 'PATCH',
    input: settings.partial().extend(serverInput.shape),
  }),
  restart: operation({
    ...change,
    id: 'servers.restart',
    summary: 'Stop a daemon and start it again',
    method: 'POST',
    path: 'servers/{serverId}/restart',
    input: daemonInput,
  }),
  recover: operation({
    ...change,
    id: 'servers.recover',
    summary: "Restore the newest backup of each site that a server's machine has lost",
    method: 'POST',
    path: 'servers/{serverId}/recover',
    input: serverInput,
    status: 202,
    topics: ['servers', 'sites', 'backups', 'jobs'],
  }),
  delete: operation({
    ...change,
    id: 'servers.delete',
    summary: 'Delete the record of a server that holds no Bolts',
    method: 'DELETE',
    input: serverInput.extend({
      forgetBackups: flag.optional().describe('Also if no other server can reach its backups'),
    }),
    output: nothing,
    danger: 'destroy',
  }),
};
