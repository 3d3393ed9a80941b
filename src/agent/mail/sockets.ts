import { existsSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { SECOND } from '../../core/rules/dates.ts';
import { MAIL_LIMITS } from '../../core/rules/site-mail.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { listenOnSocket } from '../../system/sockets.ts';
import { Turns } from '../../system/waiting.ts';
import type { Machine } from '../machine.ts';
import { siteConfigFolder } from '../sandbox/site-config.ts';
import { PostOffice } from './post-office.ts';

const MOST_WAITING = 200;
const PATIENCE = 20 * SECOND;
/** Room for the arguments, and for the piece by which a message that is too large passes the limit. */
const LONGEST_REQUEST = MAIL_LIMITS.size + 4 * MAIL_LIMITS.headers;

/** The size tells a whole message from one whose sender was killed. */
const opening = z.object({
  args: z.array(z.string()).refine((args) => args.join().length <= MAIL_LIMITS.headers),
  size: z.int(),
});

async function readRequest(socket: Socket): Promise<{ args: string[]; content: Buffer }> {
  const timer = setTimeout(() => socket.destroy(), PATIENCE).unref();
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
      if (socket.bytesRead > LONGEST_REQUEST) throw new Error('The request is too long.');
      chunks.push(chunk as Buffer);
    }
  } finally {
    clearTimeout(timer);
  }
  const bytes = Buffer.concat(chunks);
  const start = bytes.indexOf('\n') + 1;
  const { args, size } = opening.parse(JSON.parse(bytes.toString('utf8', 0, start)));
  if (bytes.length - start !== size) throw new Error('The message is not whole.');
  return { args, content: bytes.subarray(start) };
}

/** A socket for each site, in the folder that only it can see. So no site can pass for another, and none needs a password. */
export class MailSockets {
  private readonly servers = new Map<number, Server>();
  private readonly turns = new Turns<number>();

  constructor(
    private readonly machine: Machine,
    private readonly office: PostOffice,
    private readonly specOf: (siteId: number) => SiteSpec | undefined,
  ) {}

  async open(spec: SiteSpec): Promise<void> {
    const path = join(siteConfigFolder(this.machine, spec), 'mail.sock');
    if (this.servers.has(spec.id) && existsSync(path)) return;
    this.close(spec.id);
    // One mail of a site is read at a time, which bounds the memory that it can take.
    const server = createServer({ allowHalfOpen: true, pauseOnConnect: true }, (socket) => {
      socket.on('error', () => undefined);
      this.turns.take(spec.id, () => this.answer(spec.id, socket)).catch(() => socket.destroy());
    });
    server.maxConnections = MOST_WAITING;
    await listenOnSocket(server, path);
    this.servers.set(
      spec.id,
      server.on('error', (error) => this.machine.log.error('A mail socket failed', error)),
    );
  }

  close(siteId: number): void {
    this.servers.get(siteId)?.close();
    this.servers.delete(siteId);
  }

  /** Mail that is being handed over still gets its answer, unless its sender dawdles. */
  async closeAll(): Promise<void> {
    for (const siteId of [...this.servers.keys()]) this.close(siteId);
    await Promise.race([this.turns.drain(), sleep(2 * SECOND, undefined, { ref: false })]);
  }

  private async answer(siteId: number, socket: Socket): Promise<void> {
    const { args, content } = await readRequest(socket.unref());
    const spec = this.specOf(siteId);
    if (!spec) return void socket.destroy();
    socket.end(`${JSON.stringify(await this.office.take(spec, args, content))}\n`);
  }
}
