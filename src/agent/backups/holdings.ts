import { isAbsolute, join } from 'node:path';
import type { AgentInput, AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { readOrCreateSecret } from '../../system/files.ts';
import { sha256 } from '../../system/hash.ts';
import { Turns } from '../../system/waiting.ts';
import { hasSiteFolder } from '../sandbox/site-folders.ts';
import type { Stack } from '../stack.ts';
import { hasFiles } from './take.ts';

/** With the sites, so that it is lost exactly when they are. */
const DATA_ID = '.data-id';

async function holdsAnything(stack: Stack, spec: SiteSpec): Promise<boolean> {
  if (!hasSiteFolder(stack.sandboxes, spec)) return false;
  if (await hasFiles(stack, spec)) return true;
  const sizes = await stack.databases.sizes(spec.databases.map(({ name }) => name));
  return Object.values(sizes).some((size) => size > 0);
}

async function filledSites(stack: Stack): Promise<number[]> {
  const filled = [];
  for (const id of Object.keys(stack.sites.revisions()).map(Number)) {
    const spec = stack.sites.get(id);
    if (spec && (await holdsAnything(stack, spec))) filled.push(id);
  }
  return filled;
}

export function describeHoldings(
  stack: Stack,
): (input: AgentInput<'describeHoldings'>) => Promise<AgentOutput<'describeHoldings'>> {
  const { layout, settings } = stack.machine;
  const turns = new Turns();
  // A hash, since the address may hold a login.
  const backupPlace = isAbsolute(settings.backupRepository)
    ? null
    : sha256(settings.backupRepository);
  return async ({ knownId }) => {
    const dataId = await turns.take('', () => readOrCreateSecret(join(layout.sites, DATA_ID)));
    const isOther = knownId !== null && knownId !== dataId;
    return { dataId, backupPlace, filledSites: isOther ? await filledSites(stack) : null };
  };
}
