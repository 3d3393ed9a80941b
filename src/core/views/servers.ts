import { labelOf } from '../actions/action.ts';
import {
  DAEMON_CHOICES,
  deleteServer,
  editServer,
  newJoinToken,
  recoverSites,
  restartDaemon,
  revokeServer,
} from '../actions/servers.ts';
import type { MachineFacts, Server } from '../api/servers.ts';
import { formatDate, formatDateTime } from '../rules/dates.ts';
import { lostSitesText } from '../rules/overwrite.ts';
import { countOf } from '../rules/text.ts';
import { formatStorage, UNLIMITED } from '../rules/units.ts';
import { locationColumn } from './columns.ts';
import { tabsOn } from './filters.ts';
import { statusColumn, statusOf } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

function fact(label: string, text: (facts: MachineFacts) => string): Column<Server> {
  return { label, text: ({ facts }) => (facts ? text(facts) : NONE) };
}

function freeOf(whole: number, free: number): string {
  return `${formatStorage(free)} free of ${formatStorage(whole)}`;
}

function stoppedText({ facts, status }: Server): string | undefined {
  const stopped = (status === 'online' && facts?.stoppedDaemons) || [];
  return stopped.map((name) => `${labelOf(DAEMON_CHOICES, name)} is down`).join(', ') || undefined;
}

const hostname: Column<Server> = {
  label: 'Host name',
  text: (server) => server.hostname,
  sort: 'title',
};

const health: Column<Server> = {
  label: 'Status',
  text: (server) =>
    stoppedText(server) ?? (server.status === 'waiting' ? 'not ready' : statusColumn.text(server)),
  tone: (server) =>
    stoppedText(server) || server.status === 'offline' ? 'bad' : statusOf(server.status).tone,
};

const flags: Column<Server> = {
  label: 'Flags',
  text: ({ dedicated, isPublic, isLegacy, hidden, scansMalware }) =>
    [
      dedicated ? 'dedicated' : isPublic ? 'public' : 'private',
      isLegacy && 'legacy',
      hidden && 'hidden',
      !scansMalware && 'no scanner',
    ]
      .filter(Boolean)
      .join(', '),
};

const bolts: Column<Server> = {
  label: 'Bolts',
  text: ({ boltCount, maxBolts }) =>
    maxBolts === UNLIMITED ? `${boltCount}` : `${boltCount} of ${maxBolts}`,
};

const CONNECTIONS: Record<Server['connection'], string> = {
  socket: 'local socket',
  tls: 'mutual TLS',
  revoked: 'certificate revoked',
  none: 'not joined',
};

const agent: readonly Column<Server>[] = [
  { label: 'Wildcard', text: ({ wildcard }) => wildcard, copy: true },
  {
    label: 'Connection',
    text: ({ connection, certificateExpiresAt: until }) =>
      `${CONNECTIONS[connection]}${until ? `, valid until ${formatDate(until)}` : ''}`,
  },
  { label: 'Agent', text: ({ agentVersion }) => agentVersion ?? NONE },
];

function noticeOf({ notice, quietSince, lostSites }: Server): string | null {
  if (lostSites > 0 && !quietSince) return lostSitesText(lostSites);
  return notice && quietSince ? `Quiet since ${formatDateTime(quietSince)} UTC. ${notice}` : notice;
}

const backups: Column<Server> = {
  label: 'Backups',
  text: ({ backupCount, backupPlace }) =>
    `${backupCount}, ${backupPlace === 'folder' ? 'in its own folder' : 'on SFTP or S3'}`,
};
const machine: readonly Column<Server>[] = [
  { label: 'Data center', text: ({ dataCenter }) => dataCenter || NONE },
  { label: 'IPv4', text: ({ ip }) => ip ?? NONE, copy: true },
  { label: 'IPv6', text: ({ ipv6 }) => ipv6 ?? NONE, copy: true },
  fact('System', ({ system }) => system),
  fact(
    'Processor',
    ({ processor, cores, threads }) =>
      `${countOf(cores, 'core')}, ${countOf(threads, 'thread')} (${processor})`,
  ),
  fact('Load', ({ load }) => load.toFixed(2)),
  fact('Memory', ({ memory, memoryFree }) => freeOf(memory, memoryFree)),
  fact('Storage', ({ storage, storageFree }) => freeOf(storage, storageFree)),
  fact('PHP', ({ versions }) => versions.php ?? NONE),
  ...DAEMON_CHOICES.map(({ value, label }) =>
    fact(label, ({ versions }) => versions[value] ?? NONE),
  ),
  {
    label: 'As of (UTC)',
    text: ({ factsAt }) => (factsAt ? formatDateTime(factsAt) : NONE),
    dim: true,
  },
];

export const serversView: View<Server> = {
  title: 'Servers',
  purpose: 'The machines that host the Bolts.',
  empty: 'No servers.',
  columns: [
    hostname,
    locationColumn,
    health,
    flags,
    bolts,
    { ...fact('Load', ({ load }) => load.toFixed(1)), dim: true },
    { ...fact('RAM free', ({ memoryFree }) => formatStorage(memoryFree)), dim: true, minor: true },
    { ...fact('Disk free', ({ storageFree }) => formatStorage(storageFree)), dim: true },
  ],
  details: [hostname, health, flags, bolts, backups, locationColumn, ...agent, ...machine],
  filters: [
    tabsOn('tab', {
      '': 'All',
      shared: 'Shared',
      dedicated: 'Dedicated',
      empty: 'Empty',
      hidden: 'Hidden',
    }),
  ],
  actions: [editServer, newJoinToken, revokeServer, restartDaemon, recoverSites, deleteServer],
  notice: noticeOf,
  sharedNotice: ({ hostname, notice }) => notice && `${hostname}: ${notice}`,
};

export const dedicatedView: View<Server> = {
  title: 'Dedicated server',
  purpose: "The machine that holds this account's Bolts, and nobody else's.",
  empty: 'No dedicated servers.',
  columns: [hostname, locationColumn, health, bolts],
  details: [hostname, health, locationColumn, ...machine],
  notice: ({ facts }) => (facts ? null : 'The machine has not reported its figures yet.'),
};
