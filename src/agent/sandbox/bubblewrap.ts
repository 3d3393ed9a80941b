import { lstatSync, readlinkSync } from 'node:fs';
import { MEBIBYTE, UNLIMITED } from '../../core/rules/units.ts';
import type { Command } from '../../system/launch.ts';
import { asUser } from '../machine.ts';
import { OPTIONS_FD, type Startable } from '../processes/tracked.ts';
import type { Programs } from '../programs.ts';

const TMP_MEGABYTES = 1024;
export const LIBRARY_CACHE = '/etc/ld.so.cache';

/** /bin and its like are links into /usr on most machines, and folders on some. */
function systemFolder(path: string): string[] {
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) return [];
  return found.isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : readOnly(path);
}

export function readOnly(source: string, target = source): string[] {
  return ['--ro-bind', source, target];
}

export function readOnlyIfPresent(path: string): string[] {
  return ['--ro-bind-try', path, path];
}

export function writable(source: string, target: string): string[] {
  return ['--bind', source, target];
}

/** /tmp counts as the site's memory, and no process could be ended to free it. */
function tmpBytes(memory: number): number {
  return MEBIBYTE * (memory === UNLIMITED ? TMP_MEGABYTES : Math.min(TMP_MEGABYTES, memory / 2));
}

/** The machine's programs and nothing else: none of its files, processes or environment. */
function baseOptions(memory: number): string[] {
  return [
    ...['--unshare-pid', '--unshare-ipc', '--unshare-uts', '--unshare-cgroup-try', '--new-session'],
    ...readOnly('/usr'),
    ...['/bin', '/sbin', '/lib', '/lib64'].flatMap(systemFolder),
    ...['--dev', '/dev'],
    ...['--perms', '1777', '--size', `${tmpBytes(memory)}`, '--tmpfs', '/tmp'],
    ...['/etc', '/run', '/cust'].flatMap((folder) => ['--perms', '755', '--dir', folder]),
    ...readOnlyIfPresent(LIBRARY_CACHE),
  ];
}

/** `command` inside bubblewrap, which itself runs as `uid`. */
export function sandboxed(
  { programs }: { readonly programs: Pick<Programs, 'bwrap' | 'setpriv'> },
  uid: number | undefined,
  options: readonly string[],
  { program, args, env = {}, cwd = '/' }: Command,
  memory = UNLIMITED,
): Startable {
  const bubblewrap = {
    program: programs.bwrap,
    args: ['--args', `${OPTIONS_FD}`, '--', program, ...args],
  };
  // Set inside, because setpriv and bubblewrap run outside the sandbox and must not be steered.
  const variables = Object.entries(env).flatMap(([name, value = '']) => ['--setenv', name, value]);
  return {
    ...asUser(programs, uid, bubblewrap),
    sandboxOptions: [
      ...baseOptions(memory),
      ...options,
      ...variables,
      '--remount-ro',
      '/',
      '--chdir',
      cwd,
    ],
  };
}
