import { catalogueApi } from '../api/catalogue.ts';
import type { InputOf } from '../api/operation.ts';
import {
  type DaemonName,
  type Invitation,
  JOIN_TOKEN_HOURS,
  type Server,
  serversApi,
} from '../api/servers.ts';
import type { Client } from '../client/client.ts';
import type { LogSource } from '../client/logs.ts';
import { listAll } from '../client/paging.ts';
import { NOTHING_LOST } from '../rules/overwrite.ts';
import { countOf, nameKey } from '../rules/text.ts';
import { UNLIMITED } from '../rules/units.ts';
import { action, type Choice, type Fact, type Field, type Subject } from './action.ts';
import { asId, findByIdOrName } from './find.ts';

const naming = {
  noun: 'server',
  key: 'serverId',
  idOf: ({ id }: Server) => id,
  nameOf: ({ hostname }: Server) => hostname,
  describe: ({ hostname, locationName }: Server) => `${hostname} (${locationName})`,
};

export const serverSubject: Subject<Server> = {
  ...naming,
  find: (client, name) =>
    findByIdOrName(
      name,
      (serverId) => client.call(serversApi.show, { serverId }),
      () => listAll(client, serversApi.list, { name }),
    ),
  search: async (client, q) => (await client.call(serversApi.list, { q })).rows,
};

export const dedicatedSubject: Subject<Server> = {
  ...naming,
  noun: 'dedicated server',
  find: async (client, name) =>
    (await listAll(client, serversApi.dedicated, {})).filter(
      ({ id, hostname }) => id === asId(name) || hostname === nameKey(name),
    ),
  search: async (client, q) => (await client.call(serversApi.dedicated, { q })).rows,
};

export const SERVER_FIELD: Field<'serverId'> = {
  name: 'serverId',
  label: 'Server',
  kind: 'pick',
  subject: serverSubject,
  optional: true,
};

export const DAEMON_CHOICES: readonly (Choice & { value: DaemonName })[] = [
  { value: 'haproxy', label: 'HAProxy', hint: 'TLS, routes and blocks.' },
  { value: 'varnish', label: 'Varnish', hint: 'The cache, which a restart empties.' },
  { value: 'nginx', label: 'nginx', hint: 'Files, and the way to PHP.' },
  { value: 'mariadb', label: 'MariaDB', hint: 'All databases.' },
  { value: 'sshd', label: 'OpenSSH', hint: 'SSH and SFTP.' },
  {
    value: 'firewall',
    label: 'Firewall nginx',
    hint: 'ModSecurity. It runs while a domain uses it.',
  },
];

export function daemonLogs(serverId: number): LogSource {
  return {
    operation: serversApi.log,
    within: { serverId },
    key: 'daemon',
    choices: DAEMON_CHOICES,
  };
}

const FIELDS: readonly Field<keyof InputOf<typeof serversApi.create>>[] = [
  { name: 'hostname', label: 'Host name', kind: 'text' },
  {
    name: 'location',
    label: 'Location',
    hint: "One of the operator's locations",
    kind: 'text',
    optional: true,
    known: async (client) =>
      (await client.call(catalogueApi.locations, {})).map(({ id, name }) => ({
        value: id,
        label: name,
      })),
  },
  { name: 'dataCenter', label: 'Data center', kind: 'text', initial: '' },
  {
    name: 'maxBolts',
    label: 'Most Bolts',
    hint: '-1 is no limit',
    kind: 'text',
    initial: `${UNLIMITED}`,
  },
  {
    name: 'isPublic',
    flag: 'public',
    label: "Take customers' Bolts",
    kind: 'switch',
    initial: true,
  },
  { name: 'dedicated', label: 'Dedicate to one customer', kind: 'switch' },
  { name: 'isLegacy', flag: 'legacy', label: 'Treat sites as legacy', kind: 'switch' },
  { name: 'scansMalware', label: 'Offer the malware scanner', kind: 'switch', initial: true },
  { name: 'hidden', label: 'Hide the server', kind: 'switch' },
];

/** An existing server, which `--if-not-exists` gives, comes with no token. */
function joinFacts(
  _client: Client,
  { joinToken, joinCommand, wildcard }: Server & Partial<Invitation>,
): Fact[] {
  if (!joinToken || !joinCommand) return [];
  return [
    { key: 'joinToken', label: 'Join token', value: joinToken, once: true },
    { key: 'joinCommand', label: 'Run on the machine', value: joinCommand },
    { key: 'wildcard', label: 'Point to it in DNS', value: wildcard },
  ];
}

const TOKEN_TERMS = `Its token works once, within ${JOIN_TOKEN_HOURS} hours.`;

export const createServer = action({
  id: 'servers.create',
  label: 'Create server',
  operation: serversApi.create,
  only: 'staff',
  fields: FIELDS,
  command: { name: 'staff servers create', arguments: ['hostname'] },
  example: { hostname: 'web2.example.com', dataCenter: 'Hall B' },
  success: ({ hostname }) => `${hostname} has been recorded. ${TOKEN_TERMS}`,
  facts: joinFacts,
});

const onServer = { subject: serverSubject, only: 'staff' } as const;

export const editServer = action({
  ...onServer,
  id: 'servers.edit',
  label: 'Edit server',
  operation: serversApi.update,
  edits: true,
  fields: FIELDS,
  command: { name: 'staff servers update', arguments: ['serverId'] },
  example: { dataCenter: 'Hall C' },
  success: ({ hostname }) => `${hostname} has been saved.`,
});

export const newJoinToken = action({
  ...onServer,
  id: 'servers.token',
  label: 'New join token',
  operation: serversApi.token,
  fields: [],
  command: { name: 'staff servers token', arguments: ['serverId'] },
  example: {},
  success: ({ hostname }) =>
    `The machine that joins next takes the place of ${hostname}. ${TOKEN_TERMS}`,
  facts: joinFacts,
});

export const NO_CERTIFICATE = 'The server has no certificate to revoke.';

export const revokeServer = action({
  ...onServer,
  id: 'servers.revoke',
  label: 'Revoke certificate',
  operation: serversApi.revoke,
  fields: [],
  command: { name: 'staff servers revoke', arguments: ['serverId'] },
  example: {},
  blocked: ({ connection }) => (connection === 'tls' ? undefined : NO_CERTIFICATE),
  confirm: ({ hostname }) => ({
    question: `${hostname} goes on serving what it has, but no change reaches it until it joins again. Revoke its certificate?`,
  }),
  success: ({ hostname }) => `The certificate of ${hostname} has been revoked.`,
});

export const restartDaemon = action({
  ...onServer,
  id: 'servers.restart',
  label: 'Restart a daemon',
  operation: serversApi.restart,
  fields: [{ name: 'daemon', label: 'Daemon', kind: 'choice', choices: DAEMON_CHOICES }],
  command: { name: 'staff servers restart', arguments: ['serverId', 'daemon'] },
  example: { daemon: 'nginx' },
  blocked: ({ status }) => (status === 'online' ? undefined : 'The server is not online.'),
  confirm: ({ hostname }) => ({
    question: `What the daemon is serving on ${hostname} is cut off, for every site. Restart it?`,
  }),
  success: ({ hostname }) => `The daemon on ${hostname} has been restarted.`,
});

export const recoverSites = action({
  ...onServer,
  id: 'servers.recover',
  label: 'Recover lost sites',
  operation: serversApi.recover,
  fields: [],
  command: { name: 'staff servers recover', arguments: ['serverId'] },
  example: {},
  blocked: ({ lostSites }) => (lostSites > 0 ? undefined : NOTHING_LOST),
  confirm: ({ hostname, lostSites }) => ({
    question: `Restore the newest backups of ${countOf(lostSites, 'site')} on ${hostname}? Whatever has been put there since the loss is overwritten.`,
  }),
  success: ({ hostname }) =>
    `Each lost site of ${hostname} is being recovered, in a job of its own.`,
});

export const deleteServer = action({
  ...onServer,
  id: 'servers.delete',
  label: 'Delete server',
  operation: serversApi.delete,
  fields: [
    { name: 'forgetBackups', label: 'Forget backups that only it can reach', kind: 'switch' },
  ],
  command: { name: 'staff servers delete', arguments: ['serverId'] },
  example: {},
  blocked: ({ boltCount }) => (boltCount > 0 ? SERVER_HOLDS_BOLTS : undefined),
  confirm: ({ hostname }) => ({
    question: `Delete ${hostname}, with its jobs and its own blocks?`,
  }),
  success: (_nothing, { hostname }) => `${hostname} has been deleted.`,
});

export const SERVER_HOLDS_BOLTS = 'The server holds Bolts.';

export const SERVER_ACTIONS = [
  createServer,
  editServer,
  newJoinToken,
  revokeServer,
  restartDaemon,
  recoverSites,
  deleteServer,
];
