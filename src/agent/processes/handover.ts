import { readFile, rename } from 'node:fs/promises';
import { HOUR } from '../../core/rules/dates.ts';
import { familyOf, openFilesOf } from '../../system/process-id.ts';
import { accepts } from '../../system/sockets.ts';
import type { Layout } from '../layout.ts';
import { Tracked } from './tracked.ts';

// A daemon that listens on unix sockets is replaced while it serves. Its successor binds beside each
// socket, is renamed over it, and the predecessor ends when its last connection has.

/** For a connection that never ends, such as an event stream. */
const LONGEST_DRAIN = HOUR;
const ASIDE = '.new';
const CONNECTED = /^(?:\S+ +){5}03 +(\d+) (\S+)$/gm;

/** Where a daemon must bind the socket that its clients know by this path. */
export function bindPath(socket: string): string {
  return `${socket}${ASIDE}`;
}

/** Gives false while any of them is not yet listened on. */
export async function publish(sockets: readonly string[]): Promise<boolean> {
  for (const socket of sockets) if (!(await accepts(bindPath(socket)))) return false;
  for (const socket of sockets) await rename(bindPath(socket), socket);
  return true;
}

/** The kernel lists an accepted connection under the path that was bound, in its client's network. */
async function hasClients({ main }: Tracked): Promise<boolean> {
  const held = new Set((await Promise.all(familyOf([main]).map(openFilesOf))).flat());
  const connections = (await readFile('/proc/net/unix', 'utf8')).matchAll(CONNECTED);
  return [...connections].some(
    ([, inode, path]) => path?.endsWith(ASIDE) && held.has(`socket:[${inode}]`),
  );
}

/** Those of one daemon that have been replaced, and still finish their requests. */
export class Predecessors {
  private readonly deadlines = new Map<Tracked, number>();
  private readonly prefix: string;

  constructor(
    private readonly layout: Layout,
    name: string,
    private readonly end: (process: Tracked) => Promise<void>,
  ) {
    this.prefix = `old-${name}-`;
  }

  get exist(): boolean {
    return this.deadlines.size > 0;
  }

  /** Takes over those that an earlier agent left. */
  async adopt(): Promise<void> {
    for (const process of await Tracked.findAll(this.layout, this.prefix)) this.add(process);
  }

  /** It keeps its place if its successor does not start. */
  async replace(process: Tracked, startSuccessor: () => Promise<void>): Promise<void> {
    const old = process.recordAs(`${this.prefix}${process.main.pid}`);
    try {
      await startSuccessor();
      this.add(old);
    } catch (error) {
      old.recordAs(process.name);
      throw error;
    }
  }

  async endFinished(): Promise<void> {
    for (const [process, deadline] of this.deadlines) {
      if (Date.now() < deadline && (await hasClients(process))) continue;
      await this.end(process);
      this.deadlines.delete(process);
    }
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.deadlines.keys()].map(this.end));
    this.deadlines.clear();
  }

  private add(process: Tracked): void {
    this.deadlines.set(process, Date.now() + LONGEST_DRAIN);
  }
}
