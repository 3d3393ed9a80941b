import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../../core/rules/dates.ts';
import { listenOnSocket } from '../../system/sockets.ts';
import { waitUntil } from '../../system/waiting.ts';

/** In milliseconds. Lines gather meanwhile, since passing on each by itself would slow a busy edge. */
const REST = 50;

async function readLines(socket: Socket, take: (line: string) => void): Promise<void> {
  let begun = '';
  for await (const text of socket.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = `${begun}${text}`.split('\n');
    begun = lines.pop() ?? '';
    for (const line of lines) take(line);
    const hasCaughtUp = text.length < socket.readableHighWaterMark / 4;
    if (hasCaughtUp) await sleep(REST);
  }
}

/** Listens for one of the edge's logs. Gives the function that stops it. */
export async function receiveLines(
  socketPath: string,
  take: (line: string) => void,
): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    void readLines(socket, take).catch(() => undefined);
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
