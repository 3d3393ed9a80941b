import { chmod, chown, mkdir, readdir, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { SECOND } from '../../core/rules/dates.ts';
import { messageOf, shellWord } from '../../core/rules/text.ts';
import { UNLIMITED } from '../../core/rules/units.ts';
import type { Identities } from '../../host/identities.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { errorCode } from '../../system/files.ts';
import type { Command } from '../../system/launch.ts';
import { identify, killAll } from '../../system/process-id.ts';
import { waitUntil } from '../../system/waiting.ts';
import { fingerprintOf } from '../processes/plan.ts';
import type { AgentSettings } from '../settings.ts';
import { settingsOf, type Setting } from './controllers.ts';
import {
  branchOff,
  type Hierarchy,
  leafOf,
  survey,
  type Survey,
  tell,
  unmet,
  wordsIn,
} from './hierarchies.ts';

/** sshd's group. No site has this name, since theirs end in a number. */
export const LOGINS = 'logins';

// A fixed script. The process joins each group and then becomes the command, so that nothing of
// the command ever runs outside them.
const JOIN = 'until [ "$1" = -- ]; do echo 0 >"$1" || exit 125; shift; done; shift; exec "$@"';

/** bubblewrap, a PHP master and its first workers. */
const ROOM_FOR_PHP = 8;

/** In v1, moving one thread spares a lock on every process of the machine. A shell has only one. */
function entrance({ version }: Hierarchy): string {
  return version === 1 ? 'tasks' : 'cgroup.procs';
}

function joining<Started extends Command>(groups: readonly Hierarchy[], command: Started): Started {
  if (groups.length === 0) return command;
  const entrances = groups.map((group) => join(group.folder, entrance(group)));
  const args = ['-c', JOIN, 'join', ...entrances, '--', command.program, ...command.args];
  return { ...command, program: '/bin/sh', args };
}

/** One name for each data folder, so that several platforms can share a machine. */
export function branchName(dataFolder: string): string {
  return `panel-${fingerprintOf(dataFolder).slice(0, 12)}`;
}

async function endProcesses(folder: string): Promise<void> {
  const pids = await wordsIn(folder, 'cgroup.procs');
  await killAll(pids.flatMap((pid) => identify(Number(pid)) ?? []));
}

/** Runs `change`, and ends the group's processes for as long as they are in its way. */
async function insist(folder: string, change: () => Promise<void>): Promise<void> {
  const isDone = async (): Promise<boolean> => {
    try {
      await change();
      return true;
    } catch (error) {
      if (errorCode(error) !== 'EBUSY') throw error;
      await endProcesses(folder);
      return false;
    }
  };
  if (!(await waitUntil(isDone, 10 * SECOND))) throw new Error(`The cgroup ${folder} stays busy.`);
}

/** Where a site holds more memory than its new limit, v2 ends processes and v1 leaves that to us. */
async function write(folder: string, { file, value, otherwise, optional }: Setting): Promise<void> {
  try {
    await insist(folder, () => tell(folder, file, value));
  } catch (error) {
    if (errorCode(error) === 'EINVAL' && otherwise) await tell(folder, file, otherwise);
    else if (errorCode(error) !== 'ENOENT' || !optional) throw error;
  }
}

/** With the groups below it, and whatever still runs in them. */
export async function removeGroup(folder: string): Promise<void> {
  try {
    for (const entry of await readdir(folder, { withFileTypes: true }))
      if (entry.isDirectory()) await removeGroup(join(folder, entry.name));
    await insist(folder, () => rmdir(folder));
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

/** A cgroup for each site, named like its user. Where the machine has none, each call does nothing. */
export class SiteGroups {
  private constructor(
    readonly branches: readonly Hierarchy[],
    readonly lacking: Survey['lacking'],
    private readonly ids: Identities,
    /** Where the shared daemons go. With none, they stay in the agent's own groups. */
    private readonly daemonGroups: readonly Hierarchy[],
  ) {}

  static async open(
    { dataFolder, daemonCgroup }: Pick<AgentSettings, 'dataFolder' | 'daemonCgroup'>,
    ids: Identities,
  ): Promise<SiteGroups> {
    const { usable, lacking } = await survey(daemonCgroup);
    const daemonGroups: Hierarchy[] = [];
    const branches: Hierarchy[] = [];
    for (const own of usable) {
      try {
        const branch = await branchOff(own, branchName(dataFolder));
        await mkdir(join(branch.folder, LOGINS), { recursive: true });
        // v2 lets a login move from sshd's group to its site's only if it may write this file of
        // their parent. Nothing can be moved into the parent itself, which limits its children.
        if (branch.version === 2) await chmod(join(branch.folder, 'cgroup.procs'), 0o646);
        if (daemonCgroup) daemonGroups.push(await leafOf(own));
        branches.push(branch);
      } catch (error) {
        const problem = `No cgroup can be made (${messageOf(error)}).`;
        Object.assign(lacking, unmet(own.controllers, { problem, fix: 'Remove the cause.' }));
      }
    }
    return new SiteGroups(branches, lacking, ids, daemonGroups);
  }

  /** Holds at once for what is already running. */
  async apply(spec: SiteSpec): Promise<void> {
    for (const branch of this.branches) {
      const folder = join(branch.folder, spec.user);
      await mkdir(folder, { recursive: true });
      for (const setting of settingsOf(spec, branch)) await write(folder, setting);
      // For the login shell, which is no longer root. No sandbox can see this file.
      await chown(join(folder, entrance(branch)), this.ids.site(spec.id) ?? 0, 0);
    }
  }

  /** `command`, which must start as root, in the group of that name. */
  inside<Started extends Command>(name: string, command: Started): Started {
    return joining(
      this.branches.map((branch) => ({ ...branch, folder: join(branch.folder, name) })),
      command,
    );
  }

  /** The same for a shared daemon. */
  amongDaemons<Started extends Command>(command: Started): Started {
    return joining(this.daemonGroups, command);
  }

  /** The same for the login shell, as lines of its script. */
  loginLines(): string[] {
    return this.branches.map(
      (branch) => `echo 0 >${shellWord(branch.folder)}/"$USER"/${entrance(branch)} || exit 125`,
    );
  }

  /** Whether the site has too few processes left to start PHP. */
  async isCrowded({ user, limits }: SiteSpec): Promise<boolean> {
    const branch = this.branches.find(({ controllers }) => controllers.includes('pids'));
    if (!branch || limits.processes === UNLIMITED) return false;
    const [running] = await wordsIn(join(branch.folder, user), 'pids.current');
    return limits.processes - Number(running) < ROOM_FOR_PHP;
  }

  async remove({ user }: SiteSpec): Promise<void> {
    for (const { folder } of this.branches) await removeGroup(join(folder, user));
  }

  async close(): Promise<void> {
    for (const { folder } of this.branches) await removeGroup(folder);
  }
}
