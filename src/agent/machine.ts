import type { Identities } from '../host/identities.ts';
import type { Command } from '../system/launch.ts';
import type { Log } from '../system/log.ts';
import type { Layout } from './layout.ts';
import type { SiteGroups } from './limits/groups.ts';
import type { Runtime } from './php/runtimes.ts';
import type { Programs } from './programs.ts';
import type { AgentSettings } from './settings.ts';

/** What every part of the agent knows about the machine that it runs on. */
export interface Machine {
  readonly settings: AgentSettings;
  readonly layout: Layout;
  readonly programs: Programs;
  /** The first is the default. */
  readonly runtimes: readonly Runtime[];
  readonly ids: Identities;
  readonly groups: SiteGroups;
  readonly log: Log;
}

function setprivArgs(uid: number): string[] {
  return ['--reuid', `${uid}`, '--regid', `${uid}`, '--clear-groups', '--no-new-privs'];
}

/** The command as `uid`, for good. Unchanged when there is no uid because we are not root. */
export function asUser(
  { setpriv }: Pick<Programs, 'setpriv'>,
  uid: number | undefined,
  command: Command,
  privileges: readonly string[] = [],
): Command {
  if (uid === undefined) return command;
  const args = [...setprivArgs(uid), ...privileges, command.program, ...command.args];
  return { ...command, program: setpriv, args };
}
