import { join } from 'node:path';
import type { PanelSpec } from '../../host/specs.ts';
import type { Machine } from '../machine.ts';
import { fingerprintOf } from '../processes/plan.ts';
import type { AgentSettings } from '../settings.ts';
import { CHALLENGE_PATH, edgePaths, type EdgePaths } from './config.ts';
import type { EdgeCertificate } from './files.ts';
import { RuntimeApi } from './runtime-api.ts';

/** The panel's name leads to its HTTPS address, and each challenge to its answer. */
export function panelEntries({ httpsPort }: AgentSettings, panel?: PanelSpec): Map<string, string> {
  if (!panel) return new Map();
  const { domain, challenges } = panel;
  return new Map([
    [domain, new URL(`https://${domain}:${httpsPort}`).origin],
    ...challenges.map(
      ({ token, answer }) => [`${CHALLENGE_PATH}${token}@${domain}`, answer] as const,
    ),
  ]);
}

/** Apart from the sites', so that no change of theirs can replace or delete it. */
export function panelCertificates(paths: EdgePaths, panel?: PanelSpec): EdgeCertificate[] {
  if (!panel) return [];
  const { domain: name, certificate } = panel;
  return [
    {
      name,
      certificate,
      path: join(paths.certificates, `panel-${fingerprintOf(name).slice(0, 32)}.pem`),
    },
  ];
}

export async function applyPanel(
  api: RuntimeApi,
  machine: Machine,
  from?: PanelSpec,
  to?: PanelSpec,
): Promise<void> {
  const paths = edgePaths(machine);
  const [[had], [has]] = [panelCertificates(paths, from), panelCertificates(paths, to)];
  if (has && has.certificate !== had?.certificate)
    await api.setCertificate(has.path, has.name, has.certificate);
  await api.replaceMap(paths.panel, panelEntries(machine.settings, to));
  if (had && had.path !== has?.path) await api.deleteCertificate(had.path);
}
