import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import { listenOnSocket } from '../../system/sockets.ts';
import type { Machine } from '../machine.ts';
import type { PhpPool } from './pool.ts';

/** nginx asks here when a site's socket is missing. Requests to a warm site never reach Node. */
export async function startWakeServer({ layout, log }: Machine, pool: PhpPool): Promise<Server> {
  const server = createServer((request, response) => {
    pool.wake(Number(request.headers['x-wake'])).then(
      () => response.writeHead(204).end(),
      (error: unknown) => {
        log.error('A site could not be woken', error);
        response.writeHead(500).end();
      },
    );
  });
  await listenOnSocket(server, join(layout.wakeSocket, 'wake.sock'));
  return server;
}
