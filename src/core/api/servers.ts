import * as z from 'zod';
import { line, shortText } from '../rules/names.ts';
import { UNLIMITED } from '../rules/units.ts';
import { flag, id, listInput, oneOf, searchText, sortedListInput, wholeNumber } from './inputs.ts';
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
  maxBolts: z.int().describe('With that many it gets no more. -1 is no limit'),
  wildcard: z
    .string()
    .describe("The DNS name that must lead to it, for its new sites' internal addresses"),
  connection: z
    .enum(['socket', 'tls', 'revoked', 'none'])
    .describe('How the panel reaches its agent'),
  certificateExpiresAt: z.string().nullable(),
  agentVersion: z.string().nullable(),
  quietSince: z.string().nullable().describe('When it stopped answering'),
  facts: machineFacts.nullable().describe('What its agent last reported'),
  factsAt: z.string().nullable(),
  createdAt: z.string(),
});

export const JOIN_TOKEN_HOURS = 24;

const invitation = z.object({
  joinToken: z.string().describe('Shown once, and works once'),
  joinExpiresAt: z.string(),
  joinCommand: z.string().describe('What to run on the machine'),
});

const enrolment = z.object({
  serverId: z.int(),
  hostname: z.string(),
  certificate: z.string(),
  authority: z.string().describe("The root that signs this certificate and the panel's own"),
});

export type Invitation = z.output<typeof invitation>;
export type Enrolment = z.output<typeof enrolment>;
export type MachineFacts = z.output<typeof machineFacts>;
export type Server = z.output<typeof server>;

const resource = { type: 'servers', schema: server };
const invited = one({ ...resource, schema: server.extend(invitation.shape) });
const serverInput = z.object({ serverId: id });
const daemonInput = serverInput.extend({ daemon: oneOf(DAEMONS) });

const settings = z.object({
  hostname: line('The host name cannot be empty.')
    .toLowerCase()
    .overwrite((name) => name.replace(/\.$/, ''))
    .pipe(z.hostname('Please enter a valid host name.')),
  location: shortText.optional(),
  dataCenter: z.union([z.literal(''), shortText]).optional(),
  maxBolts: z
    .union(
      [z.literal('').transform(() => UNLIMITED), wholeNumber(UNLIMITED, 1_000_000)],
      'The most Bolts must be a whole number up to 1000000, or -1 for no limit.',
    )
    .optional(),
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
    summary: 'Record a further server, and get the token that its agent joins with',
    method: 'POST',
    path: 'servers',
    input: settings,
    output: invited,
    status: 201,
  }),
  token: operation({
    ...change,
    id: 'servers.token',
    summary: 'Make a new join token for a server, in place of any earlier one',
    method: 'POST',
    path: 'servers/{serverId}/join-token',
    input: serverInput,
    output: invited,
  }),
  join: operation({
    ...change,
    id: 'servers.join',
    summary: "Trade a join token for a machine's certificate, as `panel agent --join` does",
    method: 'POST',
    path: 'servers/join',
    access: { for: 'anyone' },
    input: z.object({
      token: z.string().trim().max(200),
      publicKey: z.string().max(2000).describe('P-256, as PEM'),
      address: z.union(
        [z.ipv4(), z.ipv6(), z.hostname()],
        'The address must be an IP address or a host name.',
      ),
      port: wholeNumber(1, 65535),
      formerServerId: id.optional().describe('The server that its data folder has been before'),
      formerAuthority: z.string().max(4000).optional(),
    }),
    secrets: ['token'],
    output: plain(enrolment),
  }),
  revoke: operation({
    ...change,
    id: 'servers.revoke',
    summary: "Revoke a machine's certificate, so that the panel refuses its agent",
    method: 'POST',
    path: 'servers/{serverId}/revoke',
    input: serverInput,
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
  delete: operation({
    ...change,
    id: 'servers.delete',
    summary: 'Delete the record of a server that holds no Bolts',
    method: 'DELETE',
    input: serverInput,
    output: nothing,
    danger: 'destroy',
  }),
};
