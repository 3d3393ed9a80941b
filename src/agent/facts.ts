import { statfs } from 'node:fs/promises';
import { cpus, freemem, loadavg, release, totalmem } from 'node:os';
import { DAEMONS, type DaemonName, type MachineFacts } from '../core/api/servers.ts';
import { MEBIBYTE } from '../core/rules/units.ts';
import { readIfExists } from '../system/files.ts';
import { tryRun } from '../system/launch.ts';
import type { Machine } from './machine.ts';
import type { Programs } from './programs.ts';
import type { Stack } from './stack.ts';

const VERSION_FLAGS = {
  haproxy: ['haproxy', '-v'],
  varnish: ['varnishd', '-V'],
  nginx: ['nginx', '-v'],
  mariadb: ['mariadbd', '--version'],
  sshd: ['sshd', '-V'],
  firewall: ['nginx', '-v'],
} as const satisfies Record<DaemonName, readonly [keyof Programs, string]>;

/** Some print it on stderr, and an older sshd only as part of a complaint. */
async function versionOf({ programs }: Machine, name: DaemonName): Promise<string> {
  const [program, flag] = VERSION_FLAGS[name];
  const { stdout, stderr } = await tryRun({ program: programs[program], args: [flag] });
  return /\d+\.\d+(\.\d+|p\d+)?/.exec(stdout + stderr)?.[0] ?? 'unknown';
}

/** Threads of one core share these two numbers. Without them, each thread is a core. */
async function coreCount(): Promise<number> {
  const threads = ((await readIfExists('/proc/cpuinfo')) ?? '').split('\n\n');
  const cores = threads.map((thread) => thread.match(/^(physical|core) id.*/gm)?.join());
  return new Set(cores.filter(Boolean)).size || cpus().length;
}

type LastingFacts = Pick<MachineFacts, 'system' | 'processor' | 'cores' | 'threads' | 'versions'>;

export async function lastingFacts(machine: Machine): Promise<LastingFacts> {
  const system = /^PRETTY_NAME="(.*)"/m.exec((await readIfExists('/etc/os-release')) ?? '')?.[1];
  const versions: Record<string, string> = {
    php: machine.runtimes.map(({ version }) => version).join(', '),
  };
  for (const name of DAEMONS) versions[name] = await versionOf(machine, name);
  return {
    system: `${system ?? 'Linux'}, kernel ${release()}`,
    processor: cpus()[0]?.model.trim() ?? 'unknown',
    cores: await coreCount(),
    threads: cpus().length,
    versions,
  };
}

export async function presentFacts({
  machine,
  daemons,
}: Stack): Promise<Omit<MachineFacts, keyof LastingFacts>> {
  const { blocks, bavail, bsize } = await statfs(machine.layout.sites);
  const inMegabytes = (bytes: number): number => Math.floor(bytes / MEBIBYTE);
  return {
    load: loadavg()[1] ?? 0,
    memory: inMegabytes(totalmem()),
    memoryFree: inMegabytes(freemem()),
    storage: inMegabytes(blocks * bsize),
    storageFree: inMegabytes(bavail * bsize),
    stoppedDaemons: daemons.filter(({ isFailing }) => isFailing).map(({ name }) => name),
  };
}
