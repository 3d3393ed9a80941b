import type { ChildProcess } from 'node:child_process';
import { rmdir } from 'node:fs/promises';
import { getPriority } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { legacyFolder, sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { errorCode } from '../../system/files.ts';
import { finish, launch, outputOf, type Command, type Finished } from '../../system/launch.ts';
import { familyOf, identify, killAll } from '../../system/process-id.ts';
import { asUser, type Machine } from '../machine.ts';
import { sendSandboxOptions, type Startable } from '../processes/tracked.ts';
import { readOnly, readOnlyIfPresent, sandboxed, writable } from './bubblewrap.ts';
import { HANDED_FOLDER, siteConfigFolder, siteEnvironment, TOOLS_FOLDER } from './site-config.ts';

const OWN_USER = ['--unshare-user', '--disable-userns'];
const NO_SITE = 0;
const CHORE_ENVIRONMENT = { LANG: 'C.UTF-8', PATH: '/usr/bin:/bin' };
export const SHARED_FILES = [
  '/etc/php',
  '/etc/alternatives',
  '/etc/resolv.conf',
  '/etc/ssl/certs',
  '/etc/ssl/openssl.cnf',
  '/etc/fonts',
];

/** Its `env` goes on top of the site's own. */
export interface SiteCommand extends Command {
  /** Further bubblewrap options, such as one more folder to bind. */
  readonly options?: readonly string[];
  readonly nice?: number;
  /**
   * Our own housekeeping, which must work for a site at its limits and so runs outside them. It may
   * run none of the site's code, and gets none of its variables.
   */
  readonly chore?: true;
}

interface RunOptions {
  readonly input?: string;
  readonly signal?: AbortSignal;
}

/** Before root is given up, which alone may raise a priority. If it is refused, `nice` says so and goes on. */
function withNice({ programs }: Machine, nice: number | undefined, command: Startable): Startable {
  if (nice === undefined) return command;
  const args = ['-n', `${nice - getPriority()}`, command.program, ...command.args];
  return { ...command, program: programs.nice, args };
}

function legacyAlias({ key }: SiteSpec): string[] {
  const alias = legacyFolder(key);
  return ['--perms', '755', '--dir', dirname(alias), '--symlink', sitePaths(key).site, alias];
}

/** The one way to start anything as a site. */
export class Sandboxes {
  private readonly running = new Map<ChildProcess, number>();

  constructor(private readonly machine: Machine) {}

  hostFolder(spec: SiteSpec): string {
    return join(this.machine.layout.sites, spec.key);
  }

  /** For a process that outlives the agent. Its caller tracks and ends it. */
  command(spec: SiteSpec, command: SiteCommand): Startable {
    const { layout, ids, groups, settings } = this.machine;
    const config = siteConfigFolder(this.machine, spec);
    const options = [
      ...OWN_USER,
      ...['--hostname', spec.user, '--proc', '/proc'],
      ...SHARED_FILES.flatMap(readOnlyIfPresent),
      ...readOnly(config, HANDED_FOLDER),
      ...['passwd', 'group', 'hosts'].flatMap((file) =>
        readOnly(join(config, file), `/etc/${file}`),
      ),
      ...readOnly(layout.databaseSocket, '/run/mysqld'),
      ...readOnly(layout.tools, TOOLS_FOLDER),
      ...settings.phpRuntimes.flatMap(({ folder }) => readOnlyIfPresent(folder)),
      ...writable(this.hostFolder(spec), sitePaths(spec.key).root),
      ...(spec.legacy ? legacyAlias(spec) : []),
      ...(command.options ?? []),
    ];
    const env = { ...(command.chore ? CHORE_ENVIRONMENT : siteEnvironment(spec)), ...command.env };
    const uid = ids.site(spec.id);
    const inside = sandboxed(this.machine, uid, options, { ...command, env }, spec.limits.memory);
    const started = withNice(this.machine, command.nice, inside);
    return command.chore ? started : groups.inside(spec.user, started);
  }

  /** Starts a command with piped streams. It ends with the signal, the site or the agent. */
  start(spec: SiteSpec, command: SiteCommand, signal?: AbortSignal): ChildProcess {
    return this.launch(spec.id, this.command(spec, command), signal);
  }

  tryRun(spec: SiteSpec, command: SiteCommand, options: RunOptions = {}): Promise<Finished> {
    return finish(this.start(spec, command, options.signal), options.input);
  }

  async run(spec: SiteSpec, command: SiteCommand, options?: RunOptions): Promise<string> {
    return outputOf(basename(command.program), await this.tryRun(spec, command, options));
  }

  /** A MariaDB client, in a sandbox that has the server's socket and nothing of any site. */
  startClient(command: Command, signal?: AbortSignal): ChildProcess {
    const { layout, ids } = this.machine;
    const options = [
      ...OWN_USER,
      '--unshare-net',
      ...readOnly(layout.databaseSocket, '/run/mysqld'),
    ];
    return this.launch(
      NO_SITE,
      sandboxed(this.machine, ids.databaseClient, options, command),
      signal,
    );
  }

  /** Removes a folder that a site could write. The site's own uid empties it; root never does. */
  async removeFolder(siteId: number, folder: string): Promise<void> {
    try {
      return await rmdir(folder);
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return;
    }
    const inFolder = (program: string, ...args: string[]): Promise<Finished> => {
      const options = [...OWN_USER, '--unshare-net', ...writable(folder, '/run/folder')];
      const uid = this.machine.ids.site(siteId);
      return finish(this.launch(siteId, sandboxed(this.machine, uid, options, { program, args })));
    };
    await inFolder('/bin/chmod', '-R', 'u+rwX', '/run/folder');
    const emptied = await inFolder('/usr/bin/find', '/run/folder', '-mindepth', '1', '-delete');
    outputOf('Removing the files', emptied);
    await rmdir(folder);
  }

  /** `find` in a site's folder, as the site. Only from outside a user namespace can a file's project be set. */
  findWithoutUserNamespace(
    spec: SiteSpec,
    expression: readonly string[],
    signal?: AbortSignal,
  ): Promise<Finished> {
    const { programs, ids } = this.machine;
    const find = { program: '/usr/bin/find', args: ['/run/folder', ...expression] };
    const options = ['--unshare-net', ...writable(this.hostFolder(spec), '/run/folder')];
    const asSite = asUser(programs, ids.site(spec.id), find);
    return finish(
      this.launch(spec.id, sandboxed(this.machine, undefined, options, asSite), signal),
    );
  }

  /** Ends the commands of one site, or of all. */
  async endCommands(siteId?: number): Promise<void> {
    const children = [...this.running].filter(([, owner]) => (siteId ?? owner) === owner);
    await Promise.all(children.map(([child]) => this.kill(child)));
  }

  private launch(siteId: number, command: Startable, signal?: AbortSignal): ChildProcess {
    signal?.throwIfAborted();
    const child = launch(command, { stdio: ['pipe', 'pipe', 'pipe', 'pipe'], detached: true });
    sendSandboxOptions(child, ['--die-with-parent', ...(command.sandboxOptions ?? [])]);
    const abort = (): void => void this.kill(child);
    signal?.addEventListener('abort', abort);
    this.running.set(child, siteId);
    const forget = (): void => {
      this.running.delete(child);
      signal?.removeEventListener('abort', abort);
    };
    return child.once('exit', forget).once('error', forget);
  }

  private async kill(child: ChildProcess): Promise<void> {
    const id = this.running.has(child) ? identify(child.pid ?? 0) : undefined;
    await killAll(familyOf(id ? [id] : []));
  }
}
