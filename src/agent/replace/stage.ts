import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { outputOf } from '../../system/launch.ts';
import { Sandboxes, type SiteCommand } from '../sandbox/sandboxes.ts';
import swapScript from './swap.sh?raw';

function stagesOf(spec: SiteSpec): string {
  return `${sitePaths(spec.key).root}/${STAGES}`;
}

/** In the site's own folder, so that a rename puts it in place, and outside all that is served or backed up. */
export const STAGES = '.replace';

/** Mirrors the site's folder: what is to become `site` goes into `site` below it. */
export function stagedFolder(spec: SiteSpec, key: string): string {
  return `${stagesOf(spec)}/${key}/new`;
}

/** A fixed script, with these words as its arguments only. */
export function chore(script: string, ...args: string[]): SiteCommand {
  return { chore: true, program: '/bin/bash', args: ['-c', script, 'chore', ...args] };
}

export async function removeStages(sandboxes: Sandboxes, spec: SiteSpec): Promise<void> {
  const script = 'rm -rf -- "$1" 2>/dev/null || { chmod -R u+rwX -- "$1"; rm -rf -- "$1"; }';
  outputOf('Removing staged files', await sandboxes.tryRun(spec, chore(script, stagesOf(spec))));
}

export async function swap(
  sandboxes: Sandboxes,
  spec: SiteSpec,
  direction: 'in' | 'out',
  { key, paths }: { key: string; paths: readonly string[] },
): Promise<void> {
  if (paths.length === 0) return;
  const { root } = sitePaths(spec.key);
  const command = chore(swapScript, direction, root, `${stagesOf(spec)}/${key}`, ...paths);
  outputOf('Moving the files', await sandboxes.tryRun(spec, command));
}
