import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { UNLIMITED } from '../../core/rules/units.ts';
import type { AgentInput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { applyBolt, removeBolt } from '../bolt-lifecycle.ts';
import { removeQuarantine } from '../malware/quarantine.ts';
import { applySite, removeSite } from '../site-lifecycle.ts';
import type { Stack } from '../stack.ts';

export function sitesOfBolt({ sites }: Stack, boltId: number): SiteSpec[] {
  return sites.all().filter(({ identity }) => identity?.boltId === boltId);
}

const IN_USE = 'The Bolt is in use on this machine, so a move may not touch it.';

/** A copy is written only where nothing has ever served it. */
export function requireArriving<Spec extends { arriving?: boolean }>(spec: Spec | undefined): Spec {
  if (!spec) throw new Error('This machine does not expect the Bolt.');
  if (!spec.arriving) throw new Error(IN_USE);
  return spec;
}

/** The first revision, which every real spec replaces. */
export async function expectBolt(
  stack: Stack,
  { bolt, sites }: AgentInput<'expectBolt'>,
): Promise<void> {
  const held = stack.bolts.get(bolt.id);
  if (held) requireArriving(held);
  const arriving = { revision: 1, arriving: true };
  await applyBolt(stack, { ...bolt, ...arriving, storage: UNLIMITED });
  for (const site of sites) {
    const ssh = { access: 'none' as const, keys: [] };
    const idle = { ...site, ...arriving, suspended: true, cronjobs: [], ssh };
    await stack.turns.take(`site ${site.id}`, () => applySite(stack, idle));
  }
}

/** What an agent that died in making or removing a site has left without a spec. */
async function removeStrays({ machine, sandboxes, logs }: Stack, folder: string): Promise<void> {
  const path = join(machine.layout.sites, folder);
  for (const name of existsSync(path) ? await readdir(path) : []) {
    const siteId = Number(name.split('_').at(-1));
    await logs.remove(siteId);
    await removeQuarantine(machine, siteId);
    await rm(join(machine.layout.siteConfig, `${siteId}`), { recursive: true, force: true });
    await sandboxes.removeFolder(siteId, join(path, name));
  }
}

export async function clearBolt(
  stack: Stack,
  { boltId, folder, databases }: AgentInput<'clearBolt'>,
): Promise<void> {
  const [bolt, sites] = [stack.bolts.get(boltId), sitesOfBolt(stack, boltId)];
  if (stack.pauses.stageOf(boltId) !== 'sealed') [bolt ?? [], sites].flat().map(requireArriving);
  for (const site of sites)
    await stack.turns.take(`site ${site.id}`, () => removeSite(stack, site));
  await removeStrays(stack, folder);
  for (const name of new Set([...databases, ...(bolt?.databases.map(({ name }) => name) ?? [])]))
    await stack.journal.drop(name);
  await removeBolt(stack, { boltId, folder });
  await stack.pauses.forget(boltId);
}
