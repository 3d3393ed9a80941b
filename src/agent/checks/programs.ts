import { existsSync, readdirSync } from 'node:fs';
import { findPrograms } from '../programs.ts';
import type { Check } from './check.ts';

function hasXkey(): boolean {
  const folders = ['', ...(existsSync('/usr/lib') ? readdirSync('/usr/lib') : [])];
  return folders.some((folder) => existsSync(`/usr/lib/${folder}/varnish/vmods/libvmod_xkey.so`));
}

export const programsCheck: Check = {
  name: 'Hosting stack',
  run({ programPath }) {
    const { programs, missing } = findPrograms(programPath);
    if (!hasXkey()) missing.push("Varnish's xkey module");
    if (programs && !existsSync(`/etc/php/${programs.phpVersion}/mods-available/mysqli.ini`)) {
      missing.push("PHP's mysqli extension");
    }
    if (missing.length === 0) return `installed, with PHP ${programs?.phpVersion}`;
    return { problem: `This machine lacks ${missing.join(', ')}.`, fix: 'Run `panel setup`.' };
  },
};
