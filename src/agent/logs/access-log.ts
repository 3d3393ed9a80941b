import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { listenOnSocket } from '../../system/sockets.ts';
import { accessLogSocket } from '../edge/config.ts';
import type { Machine } from '../machine.ts';
import type { SiteLogs } from './site-logs.ts';

/** Takes the edge's log, and hands each line to its site's. Gives the function that stops it. */
export async function receiveAccessLog(
  machine: Machine,
  logs: SiteLogs,
  isServed: (siteId: number) => boolean,
): Promise<() => Promise<void>> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.once('close', () => sockets.delete(socket)));
    createInterface(socket)
      .on('error', () => undefined)
      .on('line', (line) => {
        const [, siteId, rest = ''] = /^\S+_(\d+) (.*)/.exec(line) ?? [];
        if (isServed(Number(siteId))) logs.append(Number(siteId), 'access', [rest]);
      });
  });
  await listenOnSocket(server, accessLogSocket(machine));
  return async () => {
    for (const socket of sockets) socket.destroy();
    await once(server.close(), 'close');
  };
}
