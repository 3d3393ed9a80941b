import { once } from 'node:events';
import { chmod, rm } from 'node:fs/promises';
import type { Server } from 'node:http';
import { type Server as NetServer, connect, createServer, type AddressInfo } from 'node:net';
import { errorCode } from './files.ts';

export function accepts(socketPath: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(socketPath);
    socket.once('connect', () => resolve(true)).once('error', () => resolve(false));
    socket.end().resume();
  });
}

/** Sends a request to a unix socket and gives all that comes back until the other side closes. */
export function converse(
  socketPath: string,
  request: string | Uint8Array,
  { timeout = 10_000, limit = 4 * 1024 * 1024 } = {},
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const socket = connect({ path: socketPath, signal: AbortSignal.timeout(timeout) });
    socket.on('data', (chunk) => {
      chunks.push(chunk);
      if (socket.bytesRead > limit) socket.destroy(new Error('The answer is too long.'));
    });
    socket.once('end', () => resolve(Buffer.concat(chunks))).on('error', reject);
    socket.write(request);
  });
}

/** The socket itself is open to all; its folder decides who may connect. */
export async function listenOnSocket(server: NetServer, path: string): Promise<void> {
  await rm(path, { force: true });
  // After a restart, all that the edge has held connects at once, and a full unix socket refuses.
  await once(server.listen({ path, backlog: 4096 }), 'listening');
  await chmod(path, 0o666);
}

export async function closeServer(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  server.closeAllConnections();
  await closed;
}

export class PortError extends Error {}

export function portError(error: unknown, host: string, port: number, flag: string): PortError {
  const reasons: Record<string, string> = {
    EADDRINUSE: `Port ${port} on ${host} is taken. Stop what uses it, or choose another with ${flag}.`,
    EACCES: `Only root may listen on port ${port}. Choose one above 1023 with ${flag}.`,
  };
  const other = `Cannot listen on ${host} (${errorCode(error)}). Give --host an address of this machine.`;
  return new PortError(reasons[errorCode(error) ?? ''] ?? other);
}

/** Gives the port if it is free, and for port 0 one that is. `flag` is what changes it. */
export async function checkPort(host: string, port: number, flag: string): Promise<number> {
  const probe = createServer();
  try {
    await once(probe.listen(port, host), 'listening');
  } catch (error) {
    throw portError(error, host, port, flag);
  }
  const free = (probe.address() as AddressInfo).port;
  await once(probe.close(), 'close');
  return free;
}
