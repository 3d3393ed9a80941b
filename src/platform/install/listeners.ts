import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { readIfExists } from '../../system/files.ts';
import { identify, openFilesOf, type ProcessId } from '../../system/process-id.ts';

const LISTENING = /^ *\d+: (\w+):(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;
const SSH_PORT = 22;

export interface Listener {
  readonly port: number;
  readonly inode: string;
}

export async function listeners(): Promise<Listener[]> {
  const tables = await Promise.all(
    ['tcp', 'tcp6'].map((name) => readIfExists(`/proc/net/${name}`)),
  );
  return [...tables.join('\n').matchAll(LISTENING)].map(([, , port = '', inode = '']) => ({
    port: parseInt(port, 16),
    inode,
  }));
}

/** The oldest process that listens on the port, as far as we may look. */
export async function holderOf(
  port: number,
): Promise<{ id: ProcessId; program: string } | undefined> {
  const sockets = (await listeners())
    .filter((each) => each.port === port)
    .map(({ inode }) => `socket:[${inode}]`);
  if (sockets.length === 0) return undefined;
  const pids = (await readdir('/proc'))
    .map(Number)
    .filter(Boolean)
    .sort((a, b) => a - b);
  for (const id of pids.flatMap((pid) => identify(pid) ?? [])) {
    if (!(await openFilesOf(id)).some((file) => sockets.includes(file))) continue;
    return { id, program: (await readIfExists(`/proc/${id.pid}/comm`))?.trim() ?? '' };
  }
  return undefined;
}

/** The name may hold `*`, as Debian's own `sshd_config.d/*.conf` does. */
async function filesMatching(pattern: string): Promise<string[]> {
  const pieces = basename(pattern)
    .split('*')
    .map((piece) => piece.replace(/\W/g, '\\$&'));
  const names = await readdir(dirname(pattern)).catch(() => []);
  return names
    .filter((name) => new RegExp(`^${pieces.join('.*')}$`).test(name))
    .map((name) => join(dirname(pattern), name));
}

async function portsIn(root: string, pattern: string, seen: Set<string>): Promise<number[]> {
  const ports: number[] = [];
  for (const file of await filesMatching(join(root, resolve('/etc/ssh', pattern)))) {
    if (seen.has(file)) continue;
    seen.add(file);
    for (const line of (await readFile(file, 'utf8').catch(() => '')).split('\n')) {
      const [keyword = '', ...words] = line
        .replaceAll('"', '')
        .trim()
        .split(/[\s=]+/);
      const [first = ''] = words;
      if (/^include$/i.test(keyword))
        for (const word of words) ports.push(...(await portsIn(root, word, seen)));
      else if (/^(port|listenstream)$/i.test(keyword) && /^\d+$/.test(first))
        ports.push(Number(first));
      else if (/^listen(address|stream)$/i.test(keyword))
        ports.push(Number(/^(?:\[.*\]|[^:]*):(\d+)$/.exec(first)?.[1]));
    }
  }
  return ports.filter(Boolean);
}

/** What the machine's own sshd is set to listen on, by itself or through systemd. It need not be running. */
export async function sshdPorts(root: string): Promise<number[]> {
  const own = await portsIn(root, 'sshd_config', new Set());
  const activated = await portsIn(root, '/etc/systemd/system/ssh.socket.d/*.conf', new Set());
  return [...(own.length > 0 ? own : [SSH_PORT]), ...activated];
}
