import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findProgram } from '../../agent/programs.ts';
import { readIfExists, writeWhole } from '../../system/files.ts';
import { type Command, run, tryRun } from '../../system/launch.ts';
import type { Installation, Step } from './installation.ts';
import { type Service, unitName, unitPath, unitText } from './units.ts';

/** Otherwise units can be written and enabled, as for an image, and nothing can be started. */
export function isBooted({ root }: Installation): boolean {
  return existsSync(join(root, 'run/systemd/system'));
}

export function systemctl({ root, settings }: Installation, ...words: string[]): Command {
  const program = findProgram('systemctl', settings.programPath);
  if (!program)
    throw new Error(
      '`panel install` needs systemd, and this machine has no systemctl. Here, run `panel serve` yourself.',
    );
  return { program, args: [...(root === '/' ? [] : [`--root=${root}`]), ...words] };
}

export async function isActive(installation: Installation, service: Service): Promise<boolean> {
  return (
    isBooted(installation) &&
    (await tryRun(systemctl(installation, 'is-active', unitName(service)))).code === 0
  );
}

export async function unitStep(installation: Installation, service: Service): Promise<Step> {
  const [name, path, text] = [
    unitName(service),
    unitPath(installation.root, service),
    unitText(installation, service),
  ];
  const present = await readIfExists(path);
  const isEnabled = (await tryRun(systemctl(installation, 'is-enabled', name))).code === 0;
  if (present === text && isEnabled) return { name: 'Unit', detail: path };
  return {
    name: 'Unit',
    detail: `${present === text ? 'enable' : present === undefined ? 'write and enable' : 'write again'} ${path}`,
    async apply() {
      await mkdir(dirname(path), { recursive: true });
      await writeWhole(path, text, { mode: 0o644 });
      await run(systemctl(installation, 'enable', name));
    },
  };
}
