import { rm } from 'node:fs/promises';
import type { ForwardSpec } from '../../host/relocation.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { sha256 } from '../../system/hash.ts';
import { certificatePath } from '../edge/certificate-path.ts';
import { edgePaths, type EdgePaths } from '../edge/config.ts';
import { RuntimeApi } from '../edge/runtime-api.ts';
import type { Machine } from '../machine.ts';
import { edgeBundle, edgeCertificate } from './edge-certificate.ts';
import { EDGE_NAME } from './rules.ts';

/** What the edge must know of Bolts that are leaving, or have left. */
export interface Leaving {
  readonly forwards: readonly ForwardSpec[];
  /** The keys of the sites whose visitors wait. */
  readonly paused: readonly string[];
}

export type LeavingTables = Record<'forwards' | 'paused', Map<string, string>>;

export function leavingTables({ forwards, paused }: Leaving): LeavingTables {
  const entries = forwards.flatMap(({ to, names }) =>
    to ? names.map(({ name }) => [name, `${to.address}|${to.port}|${to.key}`] as const) : [],
  );
  return { forwards: new Map(entries), paused: new Map(paused.map((key) => [key, '1'])) };
}

/** A digest, so that the time that a comparison takes gives nothing away. */
export function forwardKeyEntry({ forwardKey }: SiteSpec): string {
  return forwardKey ? sha256(forwardKey) : '-';
}

/** By path. They are files apart from the sites' own, so that each comes and goes by itself. */
function certificatesOf(
  paths: EdgePaths,
  spec?: ForwardSpec,
): Map<string, { name: string; certificate: string }> {
  return new Map(
    spec?.names.flatMap(({ name, certificate }) =>
      certificate ? [[certificatePath(paths, `${spec.id} ${name}`), { name, certificate }]] : [],
    ),
  );
}

/** With our own, since HAProxy takes no empty list. */
async function targetsOf(machine: Machine, { forwards }: Leaving): Promise<string> {
  const targets = forwards.flatMap(({ to }) => to?.certificate ?? []);
  return [...new Set([await edgeCertificate(machine), ...targets])].join('');
}

/** What HAProxy reads at its start besides the maps. */
export async function forwardingFiles(
  machine: Machine,
  leaving: Leaving,
): Promise<{ targets: string; served: { name: string; certificate: string; path: string }[] }> {
  const paths = edgePaths(machine);
  const own = { name: EDGE_NAME, certificate: await edgeBundle(machine) };
  const served = leaving.forwards
    .flatMap((spec) => [...certificatesOf(paths, spec)])
    .map(([path, entry]) => ({ ...entry, path }));
  return {
    targets: await targetsOf(machine, leaving),
    served: [{ ...own, path: paths.edgeCertificate }, ...served],
  };
}

/** Takes the running edge from one spec to the other. `leaving` holds the new one. */
export async function changeForward(
  machine: Machine,
  api: RuntimeApi,
  leaving: Leaving,
  { from, to }: { from?: ForwardSpec; to?: ForwardSpec },
): Promise<void> {
  const paths = edgePaths(machine);
  const [had, has] = [certificatesOf(paths, from), certificatesOf(paths, to)];
  await api.setAuthorities(paths.forwardTargets, await targetsOf(machine, leaving));
  for (const [path, { name, certificate }] of has)
    if (had.get(path)?.certificate !== certificate)
      await api.setCertificate(path, name, certificate);
  await api.replaceMap(paths.forwards, leavingTables(leaving).forwards);
  for (const path of had.keys()) {
    if (has.has(path)) continue;
    await api.deleteCertificate(path);
    await rm(path, { force: true });
  }
}
