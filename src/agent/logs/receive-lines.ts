import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { SECOND } from '../../core/rules/dates.ts';
import { listenOnSocket } from '../../system/sockets.ts';
import { waitUntil } from '../../system/waiting.ts';

/** Listens for one of the edge's logs. Gives the function that stops it. */
export async function receiveLines(
  socketPath: string,
  take: (line: string) => void,
): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    createInterface(socket)
      .on('error', () => undefined)
      .on('line', take);
  });
  await listenOnSocket(server, socketPath);
  return async () => {
    const closed = once(server.close(), 'close');
    // What is on its way is read to the end. The edge keeps what follows for the next agent.
    for (const socket of sockets) socket.end();
    await waitUntil(() => sockets.size === 0, SECOND);
    for (const socket of sockets) socket.destroy();
    await closed;
  };
}
