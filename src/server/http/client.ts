import { createServer, isIP, type Socket } from 'node:net';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { listenOnSocket } from '../../system/sockets.ts';
import ipaddr from 'ipaddr.js';

// Sites can reach loopback, so a header says who the client is only where no site could have sent it.

const fromEdge = new WeakSet<Socket>();

declare module 'fastify' {
  interface FastifyRequest {
    client: Client;
  }
}

interface Client {
  readonly ip: string;
  readonly scheme: string;
}

/** Takes the edge's connections on a socket that nobody else can reach. */
export async function listenForEdge(app: FastifyInstance, path: string): Promise<void> {
  const listener = createServer({ allowHalfOpen: true }, (socket) => {
    fromEdge.add(socket);
    app.server.emit('connection', socket);
  });
  await listenOnSocket(listener, path);
  app.server.once('close', () => listener.close());
}

function isBalancer(balancers: readonly string[], address = ''): boolean {
  if (balancers.length === 0 || !ipaddr.isValid(address)) return false;
  const peer = ipaddr.process(address);
  return balancers.some((balancer) => {
    const [first, bits] = balancer.includes('/')
      ? ipaddr.parseCIDR(balancer)
      : [ipaddr.parse(balancer)];
    return (
      first.kind() === peer.kind() && peer.match(first, bits ?? first.toByteArray().length * 8)
    );
  });
}

/** The last value is the one that the nearest proxy wrote. The client may have sent the others. */
function lastValue(header: string | string[] | undefined): string {
  return `${header?.toString()}`.split(',').at(-1)?.trim() ?? '';
}

function clientOf({ raw, headers, ip }: FastifyRequest, balancers: readonly string[]): Client {
  if (!fromEdge.has(raw.socket) && !isBalancer(balancers, raw.socket.remoteAddress))
    return { ip, scheme: 'http' };
  const named = lastValue(headers['x-forwarded-for']);
  return {
    ip: isIP(named) ? named : ip,
    scheme: lastValue(headers['x-forwarded-proto']) === 'https' ? 'https' : 'http',
  };
}

/** Gives each request its `client`. */
export function identifyClients(app: FastifyInstance, balancers: readonly string[]): void {
  app.decorateRequest('client');
  app.addHook('onRequest', (request, _reply, done) => {
    request.client = clientOf(request, balancers);
    done();
  });
}
