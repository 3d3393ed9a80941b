import { sitePaths } from '../../core/rules/site-paths.ts';
import type { DatabaseSpec, SiteSpec } from '../../host/specs.ts';
import type { Machine } from '../machine.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import { HANDED_FOLDER, handToSite } from '../sandbox/site-config.ts';
import configFile from '../wordpress/config-file.php?raw';
import passwordScript from './wp-password.php?raw';

/** A new password must not take down the WordPress that uses the old one. */
export async function updateWordpressLogin(
  machine: Machine,
  sandboxes: Sandboxes,
  spec: SiteSpec,
  previous?: SiteSpec,
): Promise<void> {
  const isKnown = ({ name, password }: DatabaseSpec): boolean =>
    previous?.databases.some((old) => old.name === name && old.password === password) ?? true;
  const changed = spec.databases.filter((database) => !isKnown(database));
  if (changed.length === 0) return;
  await handToSite(machine, spec, {
    'config-file.php': configFile,
    'wp-password.php': passwordScript,
  });
  const { webRoot, site } = sitePaths(spec.key);
  const args = [
    '-n',
    '-d',
    'extension=tokenizer',
    `${HANDED_FOLDER}/wp-password.php`,
    webRoot,
    site,
  ];
  // A site that has broken its own files must still be able to take other changes.
  await sandboxes.tryRun(
    spec,
    { chore: true, program: machine.programs.php, args },
    { input: JSON.stringify(changed) },
  );
}
