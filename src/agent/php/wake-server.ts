import { createServer, type Server } from 'node:http';
import { listenOnSocket } from '../../system/sockets.ts';
import type { Machine } from '../machine.ts';
import { wakeSockets } from '../relays.ts';
import type { PhpPool } from './pool.ts';

/** nginx asks here when a site's socket is missing. Requests to a warm site never reach Node. */
export async function startWakeServer(machine: Machine, pool: PhpPool): Promise<Server> {
  const server = createServer((request, response) => {
    pool.wake(Number(request.headers['x-wake'])).then(
      () => response.writeHead(204).end(),
      (error: unknown) => {
        machine.log.error('A site could not be woken', error);
        response.writeHead(500).end();
      },
    );
  });
  await listenOnSocket(server, wakeSockets(machine).agent);
  return server;
}
