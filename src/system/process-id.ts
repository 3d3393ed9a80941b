import { readdirSync, readFileSync } from 'node:fs';
import { readdir, readlink } from 'node:fs/promises';
import { waitUntil } from './waiting.ts';

/** Pids are reused. With its start time and the boot, a pid names one process for good. */
export interface ProcessId {
  readonly pid: number;
  readonly started: string;
}

function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return undefined;
  }
}

const BOOT = readProc('sys/kernel/random/boot_id')?.trim();

function statOf(pid: number): (ProcessId & { parent: number }) | undefined {
  const stat = readProc(`${pid}/stat`);
  // The second field is the program's name, in brackets, and may hold anything.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return { pid, parent: Number(fields[1]), started: `${BOOT}/${fields[19]}` };
}

function existsWithoutProc(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function identify(pid: number): ProcessId | undefined {
  if (BOOT === undefined) return existsWithoutProc(pid) ? { pid, started: '' } : undefined;
  const stat = statOf(pid);
  return stat && { pid, started: stat.started };
}

export function isAlive(id: ProcessId): boolean {
  return identify(id.pid)?.started === id.started;
}

export function sendSignal(id: ProcessId, signal: NodeJS.Signals): void {
  try {
    if (isAlive(id)) process.kill(id.pid, signal);
  } catch {
    // It ended between the check and the signal.
  }
}

/** Those of `roots` that live, followed by their descendants, parents first. */
export function familyOf(roots: readonly ProcessId[]): ProcessId[] {
  const family = new Map(roots.filter(isAlive).map((id) => [id.pid, id]));
  if (family.size === 0) return [];
  const everyone = readdirSync('/proc').flatMap((name) =>
    /^\d+$/.test(name) ? (statOf(Number(name)) ?? []) : [],
  );
  // A Map's iterator also visits the entries that are added on the way.
  for (const parent of family.keys()) {
    for (const { pid, started } of everyone.filter((other) => other.parent === parent)) {
      family.set(pid, { pid, started });
    }
  }
  return [...family.values()];
}

export function childrenOf(parent: ProcessId): ProcessId[] {
  return familyOf([parent]).filter(({ pid }) => statOf(pid)?.parent === parent.pid);
}

export function titleOf({ pid }: ProcessId): string {
  return readProc(`${pid}/cmdline`)?.replaceAll('\0', ' ') ?? '';
}

/** As the kernel names them, such as `socket:[1234]`. */
export async function openFilesOf({ pid }: ProcessId): Promise<string[]> {
  const numbers = await readdir(`/proc/${pid}/fd`).catch(() => []);
  return Promise.all(numbers.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
}

export async function killAll(processes: readonly ProcessId[]): Promise<void> {
  for (const each of processes) sendSignal(each, 'SIGKILL');
  await waitUntil(() => !processes.some(isAlive), 5000);
}
