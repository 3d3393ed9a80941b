import { capitalize } from '../../core/rules/text.ts';
import { componentOperations, type Component } from '../../host/components.ts';
import { AgentAwayError, type AgentOutput } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { Turns } from '../../system/waiting.ts';
import { CustomerFault } from '../faults.ts';
import type { StackHandlers } from '../handlers.ts';
import { runtimeOf } from '../php/runtimes.ts';
import { requireSite } from '../require-site.ts';
import type { Stack } from '../stack.ts';
import { answersOf, upgradeDatabase, whatBroke, whyUnjudgeable, type Answer } from './answers.ts';
import { readInventory } from './scripts.ts';
import { NotUpdated, stageRelease, type Update } from './stage-release.ts';

type Outcome = AgentOutput<'updateComponent'>;

const UPDATED: Outcome = { outcome: 'updated', reason: null };

/** WordPress may have updated it meanwhile, and our release would then be a step back. */
async function requireUnchanged(
  stack: Stack,
  spec: SiteSpec,
  { path, version }: Component,
): Promise<void> {
  const present = (await readInventory(stack, spec)).components.find((each) => each.path === path);
  if (present?.version !== version || present.keptBy !== null)
    throw new NotUpdated('skipped', 'It has been changed or removed meanwhile.');
}

/** The site is open while it is judged, and only its files go back, so nothing that visitors wrote is lost. */
async function swapIn(
  stack: Stack,
  spec: SiteSpec,
  update: Update,
  signal: AbortSignal,
): Promise<Outcome> {
  const { key, component } = update;
  const paths = await stageRelease(stack, spec, update, signal);
  const ask = (): Promise<Answer[]> => answersOf(stack.machine, spec, component.core, signal);
  const before = await ask();
  const obstacle = whyUnjudgeable(before);
  if (obstacle) throw new NotUpdated('skipped', obstacle);
  await requireUnchanged(stack, spec, component);

  let broken: string | undefined;
  const trial = async (): Promise<void> => {
    // Twice, since a plugin may spend its first request on its own upgrade.
    broken = whatBroke(before, await ask()) && whatBroke(before, await ask());
    if (broken) throw new CustomerFault(broken);
  };
  try {
    await stack.replacements.apply(
      spec,
      { key, paths, siteIds: [spec.id], databases: [], trial },
      signal,
    );
    return UPDATED;
  } catch (error) {
    // Any other error says that the old files are not back yet.
    if (!broken || !(error instanceof CustomerFault)) throw error;
    const left = whatBroke(before, await ask());
    const state = left
      ? `The old files are back, and still ${left} The update may have changed the database: restore the backup that was taken first.`
      : 'With the old files back, the site answers as before.';
    return { outcome: 'rolled_back', reason: `${capitalize(broken)} ${state}` };
  }
}

async function updateComponent(
  stack: Stack,
  spec: SiteSpec,
  update: Update,
  signal: AbortSignal,
): Promise<Outcome> {
  const { key, component } = update;
  try {
    const result = stack.commits.has(key) ? UPDATED : await swapIn(stack, spec, update, signal);
    if (result !== UPDATED || component.type !== 'core') return result;
    // It comes last, since putting files back cannot undo it.
    return {
      ...UPDATED,
      reason: await upgradeDatabase(stack.machine, spec, component.core, signal),
    };
  } catch (error) {
    if (error instanceof NotUpdated) return { outcome: error.outcome, reason: error.message };
    throw error;
  } finally {
    await stack.replacements.end(spec.id, key);
  }
}

export function componentHandlers(
  stack: Stack,
): Pick<StackHandlers, keyof typeof componentOperations> {
  // An inventory must not see a release that is still on trial.
  const turns = new Turns<number>();
  return {
    readComponents: ({ siteId }) =>
      turns.take(siteId, async () => {
        const spec = requireSite(stack, siteId);
        if (stack.maintenance.isClosed(siteId))
          throw new AgentAwayError(
            "The site's files are being replaced. Try again when that is done.",
          );
        return {
          ...(await readInventory(stack, spec)),
          phpVersion: runtimeOf(stack.machine, spec).version,
        };
      }),
    updateComponent: (update, signal) =>
      turns.take(update.siteId, () =>
        updateComponent(stack, requireSite(stack, update.siteId), update, signal),
      ),
    endUpdate: ({ siteId, key }) => turns.take(siteId, () => stack.replacements.end(siteId, key)),
  };
}
