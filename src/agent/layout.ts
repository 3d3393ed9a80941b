import { dirname, join } from 'node:path';
import { SITES_ROOT } from '../core/rules/site-paths.ts';
import type { Identities } from '../host/identities.ts';
import { ensureFolder, type Ownership } from '../system/files.ts';
import type { AgentSettings } from './settings.ts';

const FOLDERS = {
  state: ['data', 'agent'],
  siteSpecs: ['data', 'agent/sites'],
  boltSpecs: ['data', 'agent/bolts'],
  machineSpecs: ['data', 'agent/machine'],
  forwardSpecs: ['data', 'agent/forwards'],
  pauses: ['data', 'agent/pauses'],
  processes: ['data', 'agent/processes'],
  spool: ['data', 'agent/spool'],
  mail: ['data', 'agent/mail'],
  uploads: ['data', 'agent/uploads'],
  journal: ['data', 'agent/journal'],
  replacements: ['data', 'agent/replacements'],
  commits: ['data', 'agent/commits'],
  /** Where a backup's dumps wait for restic. */
  dumps: ['data', 'agent/dumps'],
  restic: ['data', 'agent/restic'],
  quarantine: ['data', 'agent/quarantine'],
  checksums: ['data', 'agent/checksums'],
  /** The operator's own YARA rules. */
  malwareRules: ['data', 'malware-rules'],
  scanner: ['run', 'conf/scanner'],
  /** The operator's own programs for sites. */
  tools: ['data', 'tools'],
  logs: ['data', 'logs'],
  siteLogs: ['data', 'logs/sites'],
  sites: ['data', SITES_ROOT],
  database: ['data', 'mariadb'],
  wordpress: ['data', 'wordpress'],
  edgeConfig: ['run', 'conf/edge'],
  originConfig: ['run', 'conf/origin'],
  firewallConfig: ['run', 'conf/firewall'],
  databaseConfig: ['run', 'conf/db'],
  sshConfig: ['run', 'conf/ssh'],
  siteConfig: ['run', 'conf/sites'],

  /** A file named by a site's id closes that site to visitors. */
  maintenance: ['run', 'conf/origin/maintenance'],
  edgeSockets: ['run', 'edge'],
  originSocket: ['run', 'origin'],
  /** Where the edge hands requests to the firewall, and where it gets them back. */
  firewallSockets: ['run', 'waf'],
  inspectedSocket: ['run', 'back'],
  databaseSocket: ['run', 'db'],
  wakeSocket: ['run', 'wake'],
  accessLogSocket: ['run', 'log'],
  /** Where each PHP master binds, where we reach it, and where nginx does. */
  phpBinds: ['run', 'gen'],
  phpControl: ['run', 'ctl'],
  phpSockets: ['run', 'php'],
} as const;

export type Layout = Readonly<Record<keyof typeof FOLDERS, string>>;

export function layoutOf({ dataFolder, runFolder }: AgentSettings): Layout {
  const entries = Object.entries(FOLDERS).map(([name, [base, path]]) => [
    name,
    join(base === 'data' ? dataFolder : runFolder, path),
  ]);
  return Object.fromEntries(entries) as Layout;
}

export function hostKeyPath(layout: Layout): string {
  return join(layout.state, 'ssh_host_key');
}

/** Anyone may walk through to a name that they know, and nobody may list. */
export const PASSAGE: Ownership = { mode: 0o711 };
const OURS: Ownership = { mode: 0o700 };

export async function prepareLayout(layout: Layout, ids: Identities): Promise<void> {
  const ownership: Record<keyof Layout, Ownership> = {
    state: OURS,
    siteSpecs: OURS,
    boltSpecs: OURS,
    machineSpecs: OURS,
    forwardSpecs: OURS,
    pauses: OURS,
    processes: OURS,
    spool: OURS,
    mail: OURS,
    uploads: OURS,
    journal: OURS,
    replacements: OURS,
    commits: OURS,
    dumps: OURS,
    restic: OURS,
    quarantine: OURS,
    checksums: OURS,
    malwareRules: { mode: 0o755 },
    scanner: { mode: 0o755 },
    tools: { mode: 0o755 },
    logs: OURS,
    siteLogs: OURS,
    accessLogSocket: { mode: 0o710, gid: ids.edge },
    sites: PASSAGE,
    database: { mode: 0o700, uid: ids.database, gid: ids.database },
    wordpress: PASSAGE,
    edgeConfig: { mode: 0o750, gid: ids.edge },
    originConfig: { mode: 0o750, gid: ids.web },
    firewallConfig: { mode: 0o750, gid: ids.web },
    firewallSockets: { mode: 0o710, uid: ids.web, gid: ids.edge },
    inspectedSocket: { mode: 0o710, uid: ids.edge, gid: ids.web },
    databaseConfig: { mode: 0o750, gid: ids.database },
    sshConfig: PASSAGE,
    siteConfig: PASSAGE,
    maintenance: PASSAGE,
    edgeSockets: { mode: 0o700, uid: ids.edge, gid: ids.edge },
    originSocket: { mode: 0o710, uid: ids.web, gid: ids.edge },
    databaseSocket: { mode: 0o711, uid: ids.database, gid: ids.database },
    wakeSocket: { mode: 0o710, gid: ids.web },
    phpBinds: PASSAGE,
    phpControl: OURS,
    phpSockets: { mode: 0o710, gid: ids.web },
  };
  for (const parent of [layout.sites, layout.siteConfig].map(dirname)) {
    await ensureFolder(parent, PASSAGE);
  }
  for (const [name, owner] of Object.entries(ownership)) {
    await ensureFolder(layout[name as keyof Layout], owner);
  }
}
