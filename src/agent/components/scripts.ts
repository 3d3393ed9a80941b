import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { MINUTE } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { printable } from '../../core/rules/text.ts';
import type { ComponentType } from '../../core/rules/vulnerabilities.ts';
import { inventory, MOST_COMPONENTS, type Inventory } from '../../host/components.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, tailOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import type { SiteCommand } from '../sandbox/sandboxes.ts';
import { handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import configFile from '../wordpress/config-file.php?raw';
import headersScript from './headers.php?raw';
import inventoryScript from './inventory.php?raw';
import releaseScript from './release.php?raw';

const SCRIPTS = {
  'config-file.php': configFile,
  'component-headers.php': headersScript,
  'component-inventory.php': inventoryScript,
  'component-release.php': releaseScript,
};

const PATIENCE = MINUTE;

const releaseFacts = z.object({
  headers: z
    .object({
      name: z.string(),
      version: z.string(),
      requiresPhp: z.string(),
      requiresWordpress: z.string(),
    })
    .nullable(),
  names: z.array(z.string()),
  hasLinks: z.boolean(),
});

export type ReleaseFacts = z.output<typeof releaseFacts>;

/** With no php.ini and no network, so that nothing of the site's is loaded. */
async function runScript(
  { machine, sandboxes }: Stack,
  spec: SiteSpec,
  script: keyof typeof SCRIPTS,
  ...words: string[]
): Promise<unknown> {
  await handToSite(machine, spec, SCRIPTS);
  const args = [
    '-n',
    '-d',
    'extension=tokenizer',
    '-d',
    'display_errors=stderr',
    `${HANDED_FOLDER}/${script}`,
    ...words,
  ];
  const command: SiteCommand = {
    chore: true,
    program: machine.programs.php,
    args,
    options: ['--unshare-net'],
  };
  const timeout = AbortSignal.timeout(PATIENCE);
  const child = sandboxes.start(spec, command, timeout);
  child.stdin?.on('error', () => undefined).end();
  const [code, stdout, stderr] = await Promise.all([
    exitCode(child),
    child.stdout ? text(child.stdout) : '',
    tailOf(child.stderr),
  ]);
  if (code === 0) return JSON.parse(stdout);
  const cause = timeout.aborted
    ? 'It took more than a minute.'
    : printable(stderr.trim()).slice(0, 300);
  throw new CustomerFault(`The files cannot be read. ${cause}`);
}

export async function readInventory(stack: Stack, spec: SiteSpec): Promise<Inventory> {
  const { webRoot } = sitePaths(spec.key);
  return inventory.parse(
    await runScript(stack, spec, 'component-inventory.php', webRoot, `${MOST_COMPONENTS}`),
  );
}

/** `file` is the one in `folder` that should have the header. */
export async function readRelease(
  stack: Stack,
  spec: SiteSpec,
  type: ComponentType,
  folder: string,
  file: string,
): Promise<ReleaseFacts> {
  return releaseFacts.parse(
    await runScript(stack, spec, 'component-release.php', type, folder, file),
  );
}
