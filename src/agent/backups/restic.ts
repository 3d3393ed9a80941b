import type { ChildProcess } from 'node:child_process';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { printable } from '../../core/rules/text.ts';
import type { BackupRepository } from '../../host/backups.ts';
import { readOrCreateSecret } from '../../system/files.ts';
import { exitCode, launch, tailOf, type Finished } from '../../system/launch.ts';
import { linesOf } from '../../system/lines.ts';
import { Turns } from '../../system/waiting.ts';
import { asUser } from '../machine.ts';
import { sendSandboxOptions } from '../processes/tracked.ts';
import { sandboxed } from '../sandbox/bubblewrap.ts';
import { reachRepository, type BackupMachine } from './location.ts';

const NOT_MADE = /unable to open config file: .*(no such file|not exist)/i;
const LOCKED = /already locked/;
/** Sites keep files that only they can read. restic may read all that its sandbox shows, and no more. */
const READ_ALL = ['--inh-caps', '+dac_read_search', '--ambient-caps', '+dac_read_search'];

export interface ResticRun {
  readonly args: readonly string[];
  /** Further bubblewrap options: the folders that it works on. */
  readonly options?: readonly string[];
  readonly cwd?: string;
  /** Whom the files that it restores belong to. */
  readonly uid?: number;
  readonly signal?: AbortSignal;
  readonly onLine?: (line: string) => void;
}

export class NoRepository extends Error {}

function failure(said: string): Error {
  if (NOT_MADE.test(said)) return new NoRepository('The backup repository is missing.');
  if (/no space left|quota exceeded/i.test(said))
    return new Error('There is no room: a disk is full.');
  const lines = said
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const cause =
    lines.find((line) => line.startsWith('subprocess ssh:') && !line.includes('Warning')) ??
    lines.find((line) => line.startsWith('ignoring error')) ??
    lines.find((line) => line.startsWith('Fatal:')) ??
    lines[0];
  return new Error(
    `restic failed: ${printable(cause?.replace(/^(Fatal:|ignoring) /, '').slice(0, 400) ?? 'it was ended.')}`,
  );
}

/** Runs restic, each time in a sandbox that holds one repository and the folders of that run. */
export class Restic {
  private readonly turns = new Turns();
  private readonly readers = new Map<string, number>();
  /** Readers wait for a prune and for no backup, since a site may be closed while they wait. */
  private readonly prunes = new Turns();

  private hostName?: Promise<string>;

  constructor(private readonly machine: BackupMachine) {}

  /** Makes the repository if this is its first backup. Exit code 3 is no failure: some files could not be read. */
  backUp(repository: BackupRepository, task: ResticRun): Promise<Finished> {
    return this.turns.take(repository.name, () =>
      this.write(repository, task).catch(async (error: unknown) => {
        if (!(error instanceof NoRepository)) throw error;
        await this.write(repository, { args: ['init'], signal: task.signal });
        return this.write(repository, task);
      }),
    );
  }

  /** Gives way to those who read, since they take no lock. With `isAll`, a local repository goes altogether. */
  forget(
    repository: BackupRepository,
    snapshots: readonly string[],
    isAll: boolean,
    signal?: AbortSignal,
  ): Promise<void> {
    const { name } = repository;
    const prune = async (): Promise<void> => {
      if (this.readers.has(name))
        throw new Error('A backup is being read. Old ones are removed later.');
      const { folder } = await reachRepository(this.machine, name, false, this.machine.ids.backup);
      // A backup may have come since the caller looked.
      if (folder && isAll && (await readdir(join(folder, 'snapshots'))).length === snapshots.length)
        return rm(folder, { recursive: true });
      await this.write(repository, { args: ['forget', '--prune', ...snapshots], signal });
    };
    return this.turns.take(name, () => this.prunes.take(name, prune));
  }

  /** restic's output, at the reader's pace. Throws after the last piece if it is not whole. */
  async *read(repository: BackupRepository, task: ResticRun): AsyncGenerator<Buffer> {
    const { name } = repository;
    const count = (change: number): void => {
      const readers = (this.readers.get(name) ?? 0) + change;
      if (readers > 0) this.readers.set(name, readers);
      else this.readers.delete(name);
    };
    await this.prunes.take(name, () => Promise.resolve(count(1)));
    let child: ChildProcess | undefined;
    try {
      child = await this.start(repository, task, false);
      const ended = Promise.all([exitCode(child), tailOf(child.stderr)]);
      yield* (child.stdout ?? []) as AsyncIterable<Buffer>;
      const [code, said] = await ended;
      task.signal?.throwIfAborted();
      if (code !== 0) throw failure(said);
    } finally {
      child?.kill('SIGKILL');
      count(-1);
    }
  }

  /** In restic's locks, where it tells this machine's from another's and an operator's. */
  private host(): Promise<string> {
    return (this.hostName ??= readOrCreateSecret(
      join(this.machine.layout.restic, 'lock-name'),
    ).then(
      (name) => `bolt-panel-${name.slice(0, 12)}`,
      (error: unknown) => {
        this.hostName = undefined;
        throw error;
      },
    ));
  }

  /** In the repository's turn, so a lock of this machine's is one that a crash has left. Another's goes only once it is stale. */
  private async unlock(repository: BackupRepository, signal?: AbortSignal): Promise<void> {
    const output = async (...args: string[]): Promise<string> => {
      const child = await this.start(repository, { args, signal }, false);
      const [said] = await Promise.all([
        text(child.stdout as Readable),
        exitCode(child),
        tailOf(child.stderr),
      ]);
      return said;
    };
    await this.write(repository, { args: ['unlock'], signal }, false);
    const locks = (await output('list', 'locks')).match(/^[0-9a-f]{64}$/gm) ?? [];
    for (const id of locks)
      if (!(await output('cat', 'lock', id)).includes(await this.host()))
        throw new Error(
          'Another machine is working in the backup repository. If it has died, its lock ends within 30 minutes.',
        );
    if (locks.length > 0)
      await this.write(repository, { args: ['unlock', '--remove-all'], signal }, false);
  }
  private async write(
    repository: BackupRepository,
    task: ResticRun,
    mayUnlock = true,
  ): Promise<Finished> {
    const child = await this.start(repository, task, true);
    const follow = async (): Promise<void> => {
      for await (const line of linesOf(child.stdout as Readable)) task.onLine?.(line.toString());
    };
    const [code, stderr] = await Promise.all([exitCode(child), tailOf(child.stderr), follow()]);
    task.signal?.throwIfAborted();
    if (code === 0 || code === 3) return { code, stdout: '', stderr };
    if (!mayUnlock || !LOCKED.test(stderr)) throw failure(stderr);
    await this.unlock(repository, task.signal);
    return this.write(repository, task, false);
  }

  private async start(
    { name, password }: BackupRepository,
    task: ResticRun,
    writes: boolean,
  ): Promise<ChildProcess> {
    const { programs, ids } = this.machine;
    const { uid = ids.backup, signal, cwd } = task;
    const { options, env, prefix } = await reachRepository(this.machine, name, writes, uid);
    const flags = [
      ...(writes ? [] : ['--no-lock']),
      ...(env.RESTIC_CACHE_DIR ? [] : ['--no-cache']),
    ];
    const restic = {
      program: programs.nice,
      args: ['-n', '10', ...prefix, programs.restic, ...flags, ...task.args],
      env: {
        ...env,
        RESTIC_PASSWORD: password,
        RESTIC_PROGRESS_FPS: '1',
        PATH: '/usr/bin:/bin',
        HOME: '/tmp',
      },
      cwd,
    };
    const rights = uid === undefined ? ['--unshare-user', '--cap-add', 'CAP_DAC_READ_SEARCH'] : [];
    // With no /proc, so that no link can lead restic to its own password.
    const command = sandboxed(
      this.machine,
      undefined,
      [...rights, '--hostname', await this.host(), ...options, ...(task.options ?? [])],
      asUser(programs, uid, restic, READ_ALL),
    );
    signal?.throwIfAborted();
    const child = launch(command, { stdio: ['ignore', 'pipe', 'pipe', 'pipe'], detached: true });
    sendSandboxOptions(child, ['--die-with-parent', ...(command.sandboxOptions ?? [])]);
    const abort = (): void => void child.kill('SIGKILL');
    signal?.addEventListener('abort', abort);
    return child.once('close', () => signal?.removeEventListener('abort', abort));
  }
}
