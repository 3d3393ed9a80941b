import type { MachineSpec, SiteSpec } from '../../host/specs.ts';
import type { Ownership } from '../../system/files.ts';
import { run } from '../../system/launch.ts';
import { waitScript } from '../forwarding/rules.ts';
import {
  forwardingFiles,
  forwardKeyEntry,
  type Leaving,
  leavingTables,
  type LeavingTables,
} from '../forwarding/tables.ts';
import type { Generated } from '../generated.ts';
import { guardEntry } from '../guards/edge.ts';
import type { Machine } from '../machine.ts';
import { PAGES } from '../pages.ts';
import { countryTable } from '../protections/countries.ts';
import { protectionTables, type ProtectionTables } from '../protections/tables.ts';
import { addressEntries, agentEntries } from './blocks.ts';
import { certificatePath } from './certificate-path.ts';
import { edgePaths, haproxyConfig, type EdgePaths } from './config.ts';
import { panelCertificates, panelEntries } from './panel.ts';
import { panelWaitScript } from './panel-rules.ts';
import { mapEntries, ROUTE_MAPS, routesOf, settingsEntry } from './routes.ts';
import { listEntry } from './runtime-api.ts';

export const READABLE: Ownership = { mode: 0o644 };

export type Tables = Record<
  | (typeof ROUTE_MAPS)[number]
  | keyof ProtectionTables
  | 'countries'
  | 'panel'
  | 'modes'
  | 'guards'
  | 'forwardKeys'
  | keyof LeavingTables
  | (typeof BLOCK_MAPS)[number],
  Map<string, string>
>;

export interface EdgeCertificate {
  readonly name: string;
  readonly certificate: string;
  readonly path: string;
}

export const BLOCK_MAPS = ['blockedAddresses', 'blockedAgents'] as const;

export function blockTables(spec?: MachineSpec): Pick<Tables, (typeof BLOCK_MAPS)[number]> {
  return {
    blockedAddresses: addressEntries(spec?.ipBlocks),
    blockedAgents: agentEntries(spec?.agentBlocks),
  };
}

/** What each of HAProxy's maps should hold. */
export async function tablesOf(
  { settings }: Machine,
  sites: readonly SiteSpec[],
  leaving: Leaving,
  blocks?: MachineSpec,
): Promise<Tables> {
  return {
    ...protectionTables(sites),
    countries: await countryTable(sites),
    modes: new Map(sites.map((spec) => [spec.key, settingsEntry(spec)])),
    guards: new Map(sites.map((spec) => [spec.key, guardEntry(spec)])),
    ...mapEntries(settings, routesOf(sites).values()),
    ...blockTables(blocks),
    forwardKeys: new Map(sites.map((spec) => [spec.key, forwardKeyEntry(spec)])),
    ...leavingTables(leaving),
    panel: panelEntries(settings, blocks?.panel),
  };
}

/** The panel's comes first, and so is the one that is served if a site has its name too. */
export function certificatesOf(
  paths: EdgePaths,
  sites: Iterable<SiteSpec>,
  blocks?: MachineSpec,
): EdgeCertificate[] {
  const ofSites = [...routesOf(sites).values()].flatMap(({ name, certificate }) =>
    certificate ? { name, certificate, path: certificatePath(paths, name) } : [],
  );
  return [...panelCertificates(paths, blocks?.panel), ...ofSites];
}

/** For clients that name no host of ours. HAProxy cannot start without one. */
function fallbackCertificate({ programs }: Machine): Promise<string> {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', '-'];
  const args = ['req', '-x509', ...key, '-days', '3650', '-subj', '/CN=unknown-host.invalid'];
  return run({ program: programs.openssl, args });
}

// The folder of all these files is closed to all but root and the edge.
function readable(texts: readonly (readonly [string, string])[]): Generated[] {
  return texts.map(([path, text]) => ({ ...READABLE, path, text }));
}

/** Those that depend on no site. */
export function fixedFiles(machine: Machine): Generated[] {
  const paths = edgePaths(machine);
  return readable([
    [paths.config, haproxyConfig(machine)],
    [paths.waitScript, `${waitScript(paths)}\n${panelWaitScript(machine)}`],
    [paths.unknownHost, PAGES.unknownHost],
    [paths.firewallPage, PAGES.firewall],
    [paths.unavailable, PAGES.unavailable],
    [paths.suspended, PAGES.suspended],
    [paths.blocked, PAGES.blocked],
  ]);
}

/** What HAProxy reads at its start, and from then on holds in memory. */
export async function startFiles(
  machine: Machine,
  sites: readonly SiteSpec[],
  leaving: Leaving,
  blocks?: MachineSpec,
): Promise<{ lists: Generated[]; certificates: Generated[] }> {
  const paths = edgePaths(machine);
  const lines = (entries: string[]): string => entries.map((entry) => `${entry}\n`).join('');
  const { served, targets } = await forwardingFiles(machine, leaving);
  const secured = [...certificatesOf(paths, sites, blocks), ...served];
  const maps = Object.entries(await tablesOf(machine, sites, leaving, blocks)).map(
    ([name, table]) =>
      [paths[name as keyof Tables], lines([...table].map((entry) => entry.join(' ')))] as const,
  );
  const listed = secured.map(({ path, name }) => listEntry(path, name));
  return {
    certificates: readable(secured.map(({ path, certificate }) => [path, certificate])),
    lists: readable([
      ...maps,
      [paths.forwardTargets, targets],
      [paths.certificateList, lines([paths.fallbackCertificate, ...listed])],
      [paths.fallbackCertificate, await fallbackCertificate(machine)],
    ]),
  };
}
