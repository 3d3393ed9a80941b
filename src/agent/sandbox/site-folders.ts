import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { ensureFolder } from '../../system/files.ts';
import { PASSAGE } from '../layout.ts';
import type { Quotas } from '../limits/quotas.ts';
import type { Machine } from '../machine.ts';
import { phpFolders } from '../php/config.ts';
import { ENVIRONMENT_FILES } from './environment-files.ts';
import type { Sandboxes } from './sandboxes.ts';
import { HANDED_FOLDER } from './site-config.ts';

// One fixed script, since starting a sandbox costs more than the work.
const NEW_SITE =
  'home=$1 site=$2 root=$3; shift 3; mkdir -p -m 700 "$@"; mkdir -p -m 755 "$site" "$root"; ln -sfT ../site "$home/site"';

function privateFolders(spec: SiteSpec): string[] {
  const { home, logs, temp } = sitePaths(spec.key);
  return [home, logs, temp, ...Object.values(phpFolders(spec))];
}

/** Makes the folders that PHP needs. A site may delete them, so this can run again. */
export async function repairSiteFolders(sandboxes: Sandboxes, spec: SiteSpec): Promise<void> {
  await sandboxes.run(spec, {
    chore: true,
    program: '/bin/mkdir',
    args: ['-p', '-m', '700', ...privateFolders(spec)],
  });
}

/** Links, so that the files stay ours, and a change reaches PHP that is already running. */
export async function linkEnvironmentFiles(sandboxes: Sandboxes, spec: SiteSpec): Promise<void> {
  const files = ENVIRONMENT_FILES.map((name) => `${HANDED_FOLDER}/${name}`);
  // A site that has broken its home folder must still be able to take other changes.
  await sandboxes.tryRun(spec, {
    chore: true,
    program: '/bin/ln',
    args: ['-sf', '-t', sitePaths(spec.key).home, ...files],
  });
}

export function hasSiteFolder(sandboxes: Sandboxes, spec: SiteSpec): boolean {
  return existsSync(sandboxes.hostFolder(spec));
}

export async function createSiteFolders(
  { ids }: Machine,
  sandboxes: Sandboxes,
  quotas: Quotas,
  spec: SiteSpec,
): Promise<void> {
  const folder = sandboxes.hostFolder(spec);
  const { home, site, webRoot } = sitePaths(spec.key);
  await ensureFolder(dirname(folder), PASSAGE);
  await ensureFolder(folder, { mode: 0o710, uid: ids.site(spec.id), gid: ids.web });
  await quotas.enrol(sandboxes, spec);
  await sandboxes.run(spec, {
    chore: true,
    program: '/bin/sh',
    args: ['-ec', NEW_SITE, 'mkdir', home, site, webRoot, ...privateFolders(spec)],
  });
}
