import { existsSync } from 'node:fs';
import { access, constants, mkdir, readFile, writeFile } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { isRoot } from '../../host/identities.ts';
import { errorCode, readIfExists } from '../../system/files.ts';
import { familyOf, identify } from '../../system/process-id.ts';
import type { Problem } from '../checks/check.ts';
import { isWithin, readMounts, type Mount } from './mounts.ts';

export const CONTROLLERS = ['memory', 'cpu', 'pids'] as const;

export type Controller = (typeof CONTROLLERS)[number];

/** A group in one tree of cgroups. v2 has one tree, and v1 as a rule one for each controller. */
export interface Hierarchy {
  readonly version: 1 | 2;
  readonly folder: string;
  readonly controllers: readonly Controller[];
}

export interface Survey {
  /** Our own groups, where we may make others below them. */
  readonly usable: readonly Hierarchy[];
  readonly lacking: Partial<Record<Controller, Problem>>;
}

/** A v2 group cannot both hold processes and limit its children, so we step down into this one. */
const OWN_LEAF = 'panel-agent';

const NOT_ROOT = {
  problem: 'Only root can put sites into cgroups.',
  fix: 'Run `panel serve` as root.',
};
const DELEGATE =
  'Use the services of `panel install`, or start it with `systemd-run --scope -p Delegate=yes panel serve`.';

export async function wordsIn(folder: string, file: string): Promise<string[]> {
  return (await readFile(join(folder, file), 'utf8')).split(/\s+/).filter(Boolean);
}

/** Never creates the file: one that the kernel does not offer must be seen to be missing. */
export function tell(folder: string, file: string, value: string | number): Promise<void> {
  return writeFile(join(folder, file), `${value}`, { flag: constants.O_WRONLY });
}

export function unmet(controllers: readonly Controller[], why: Problem): Survey['lacking'] {
  return Object.fromEntries(controllers.map((controller) => [controller, why]));
}

/** Where the groups of `membership`, which is as /proc/self/cgroup, are mounted. */
export function ownGroups(membership: string, mounts: readonly Mount[]): Hierarchy[] {
  return [...membership.matchAll(/^\d+:([^:]*):(.*)$/gm)].flatMap(([, names = '', path = '']) => {
    const version = names === '' ? 2 : 1;
    const controllers = CONTROLLERS.filter((name) => !names || names.split(',').includes(name));
    const mount = mounts.findLast(
      ({ type, options, root }) =>
        isWithin(root, path) &&
        (version === 2
          ? type === 'cgroup2'
          : type === 'cgroup' && controllers.some((name) => options.includes(name))),
    );
    const base = basename(path) === OWN_LEAF ? dirname(path) : path;
    return mount
      ? { version, controllers, folder: join(mount.path, relative(mount.root, base)) }
      : [];
  });
}

async function offered(group: Hierarchy): Promise<Hierarchy> {
  if (group.version === 1) return group;
  const names = await wordsIn(group.folder, 'cgroup.controllers').catch((): string[] => []);
  return { ...group, controllers: group.controllers.filter((name) => names.includes(name)) };
}

/** The processes that keep a v2 group from limiting its children. The machine's root group is exempt. */
async function occupants({ version, folder }: Hierarchy): Promise<number[]> {
  if (version === 1 || (await readIfExists(join(folder, 'cgroup.type'))) === undefined) return [];
  return (await wordsIn(folder, 'cgroup.procs')).map(Number);
}

/** Whatever runs in a group that was `given` to us may be moved aside. */
async function obstacleIn(group: Hierarchy, given: boolean): Promise<Problem | undefined> {
  if (given && !existsSync(group.folder))
    return {
      problem: `There is no cgroup ${group.folder}.`,
      fix: 'Start its service, or correct the setting daemonCgroup.',
    };
  try {
    await access(group.folder, constants.W_OK);
  } catch (error) {
    return {
      problem: `The cgroups cannot be written (${errorCode(error)}).`,
      fix: 'Mount /sys/fs/cgroup writable, as a container started with --privileged does.',
    };
  }
  const others = given ? [] : await occupants(group);
  const ours = familyOf([identify(process.pid) ?? []].flat()).map(({ pid }) => pid);
  if (others.every((pid) => ours.includes(pid))) return undefined;
  return { problem: `Other programs share the cgroup ${group.folder}.`, fix: DELEGATE };
}

/** Only looks: at our own groups, or at the one of this name beside each. */
export async function survey(beside?: string): Promise<Survey> {
  if (!isRoot()) return { usable: [], lacking: unmet(CONTROLLERS, NOT_ROOT) };
  const own = ownGroups((await readIfExists('/proc/self/cgroup')) ?? '', await readMounts()).map(
    (group) => (beside ? { ...group, folder: join(dirname(group.folder), beside) } : group),
  );
  const usable: Hierarchy[] = [];
  const lacking = unmet(CONTROLLERS, {
    problem: 'The cgroup of this process has no such controller.',
    fix: `The kernel must have it enabled. ${DELEGATE}`,
  });
  for (const group of await Promise.all(own.map(offered))) {
    if (group.controllers.length === 0) continue;
    const obstacle = await obstacleIn(group, beside !== undefined);
    for (const controller of group.controllers) lacking[controller] = obstacle;
    if (!obstacle) usable.push(group);
  }
  return { usable, lacking };
}

async function handDown({ version, folder, controllers }: Hierarchy): Promise<void> {
  if (version === 1) return;
  const enabled = await wordsIn(folder, 'cgroup.subtree_control');
  const wanted = controllers.filter((name) => !enabled.includes(name)).map((name) => `+${name}`);
  if (wanted.length > 0) await tell(folder, 'cgroup.subtree_control', wanted.join(' '));
}

/** For processes that are no site's. */
export async function leafOf(group: Hierarchy): Promise<Hierarchy> {
  const folder = join(group.folder, OWN_LEAF);
  await mkdir(folder, { recursive: true });
  return { ...group, folder };
}

/** Makes a group below one that the survey found usable, whose own children can be limited. */
export async function branchOff(own: Hierarchy, name: string): Promise<Hierarchy> {
  for (const pid of await occupants(own))
    await tell((await leafOf(own)).folder, 'cgroup.procs', pid);
  await handDown(own);
  const branch = { ...own, folder: join(own.folder, name) };
  await mkdir(branch.folder, { recursive: true });
  await handDown(branch);
  return branch;
}
