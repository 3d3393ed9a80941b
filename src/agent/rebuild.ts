import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { SiteSpec } from '../host/specs.ts';
import { driftLines } from './generated.ts';
import { prepareLayout } from './layout.ts';
import { phpFiles } from './php/config.ts';
import { ENVIRONMENT_FILES } from './sandbox/environment-files.ts';
import { siteConfigFolder, writeSiteConfig } from './sandbox/site-config.ts';
import { hasSiteFolder } from './sandbox/site-folders.ts';
import { applySite } from './site-lifecycle.ts';
import type { Stack } from './stack.ts';

/** Puts the shared daemons' files and the edge's tables right. Gives what had drifted. */
export async function repairMachine(stack: Stack): Promise<string[]> {
  const { layout, ids } = stack.machine;
  await prepareLayout(layout, ids);
  const drift = await stack.ssh.repair();
  for (const daemon of stack.daemons) drift.push(...(await daemon.repair()));
  return [...drift, ...(await stack.edge.repair())];
}

/** PHP reads every `.ini` in this folder. */
async function removeStraySettings({ machine }: Stack, spec: SiteSpec): Promise<string[]> {
  const folder = siteConfigFolder(machine, spec);
  const own = phpFiles(machine, spec);
  const strays = (await readdir(folder)).filter(
    (name) => name.endsWith('.ini') && !(name in own) && !ENVIRONMENT_FILES.includes(name),
  );
  for (const name of strays) await rm(join(folder, name), { recursive: true });
  return strays.map((name) => `${name} did not belong to the config.`);
}

/** Makes one site match `spec`, whatever the machine believes that it has. Gives what had drifted. */
export async function repairSite(stack: Stack, spec: SiteSpec): Promise<string[]> {
  const isKept = await stack.sites.hasOnDisk(spec);
  const hadFolder = hasSiteFolder(stack.sandboxes, spec);
  const config = [
    ...driftLines('its config', await writeSiteConfig(stack.machine, spec)),
    ...(await removeStraySettings(stack, spec)),
  ];
  await stack.mailSockets.open(spec);
  if (!isKept || !hadFolder) await applySite(stack, spec);
  else await stack.machine.groups.apply(spec);
  // A master may have started from the damaged files, or have a deleted folder mounted.
  if (config.length > 0) await stack.php.restart(spec);
  return [
    ...(isKept ? [] : ["The machine's copy of its settings was missing or different."]),
    ...(hadFolder ? [] : ['Its folder was missing, and has been made again without its files.']),
    ...config,
  ];
}
