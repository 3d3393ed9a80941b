import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import { basename } from 'node:path';
import type { Readable } from 'node:stream';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const OUTPUT_KEPT = 16 * 1024;

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  /** The whole environment. Nothing is inherited. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly cwd?: string;
}

interface LaunchOptions {
  readonly stdio: StdioOptions;
  /** In a session of its own, so that it outlives us and Ctrl-C does not reach it. */
  readonly detached?: boolean;
}

/** The one place that starts processes: from an argument array, and with no shell. */
export function launch(command: Command, options: LaunchOptions): ChildProcess {
  const { program, args, env = {}, cwd = '/' } = command;
  return spawn(program, args, { ...options, env, cwd });
}

/** The named variables of our own environment, for programs that act for the person at the keys. */
export function inherited(...names: string[]): Record<string, string | undefined> {
  return Object.fromEntries(names.map((name) => [name, process.env[name]]));
}

/** As a shell reports it. Rejects if the program could not be started. */
export function exitCode(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code, signal) => resolve(code ?? (signal === 'SIGKILL' ? 137 : 143)));
  });
}

export interface Finished {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

export async function tailOf(stream: Readable | null): Promise<string> {
  let text = '';
  for await (const chunk of stream?.setEncoding('utf8') ?? []) {
    text = (text + String(chunk)).slice(-OUTPUT_KEPT);
  }
  return text;
}

/** Feeds a piped child its input and gathers the end of its output. */
export async function finish(child: ChildProcess, input = ''): Promise<Finished> {
  // A program may exit without reading; its exit code tells the story.
  child.stdin?.on('error', () => undefined).end(input);
  const [code, stdout, stderr] = await Promise.all([
    exitCode(child),
    tailOf(child.stdout),
    tailOf(child.stderr),
  ]);
  return { code, stdout, stderr };
}

export function tryRun(command: Command): Promise<Finished> {
  return finish(launch(command, { stdio: 'pipe' }));
}

export function outputOf(what: string, { code, stdout, stderr }: Finished): string {
  if (code === 0) return stdout;
  const said = (stderr.trim() || stdout.trim()).slice(-600);
  throw new Error(`${what} failed: ${said || `exit code ${code}`}`);
}

/** Gives the output, or throws with what the program said. */
export async function run(command: Command, what = basename(command.program)): Promise<string> {
  return outputOf(what, await tryRun(command));
}
