import helmet from '@fastify/helmet';
import { fastify, type FastifyInstance } from 'fastify';
import type { AddressInfo } from 'node:net';
import { ApiError, INVALID_URI } from '../../core/api/errors.ts';
import type { Log } from '../../system/log.ts';
import { portError } from '../../system/sockets.ts';
import { REQUEST_ID_HEADER, requestIdOf } from '../monitoring/requests.ts';
import { BODY_LIMIT, INTERNAL_ERROR, knownError, sendError } from './errors.ts';
import { sendWebFile, type WebFiles } from './web-files.ts';

function invalidUri(method: string, path: string): ApiError {
  return new ApiError(404, `There is no ${method} ${path}.`, { title: INVALID_URI });
}

/** The web panel, security headers and error answers. The caller adds what stands under /v1. */
export async function createApp(
  web: WebFiles,
  log: Log,
  chatUrl?: string,
): Promise<FastifyInstance> {
  const withChat = ["'self'", ...(chatUrl ? [new URL(chatUrl).origin] : [])];
  const app = fastify({
    bodyLimit: BODY_LIMIT,
    forceCloseConnections: true,
    genReqId: requestIdOf,
    // A command's words travel in the query.
    http: { maxHeaderSize: 128 * 1024 },
    routerOptions: { ignoreTrailingSlash: true },
    frameworkErrors: (_error, { method, url }, reply) =>
      void sendError(reply, invalidUri(method, url.split('?')[0] ?? '')),
  });
  app.addHook('onRequest', (request, reply, done) => {
    // On the raw response, which streams write to themselves.
    reply.raw.setHeader(REQUEST_ID_HEADER, request.id);
    done();
  });
  await app.register(helmet, {
    // The panel is often tried over plain HTTP; whatever puts TLS in front of it sets these.
    hsts: false,
    contentSecurityPolicy: {
      directives: {
        upgradeInsecureRequests: null,
        scriptSrc: withChat,
        frameSrc: withChat,
        fontSrc: ["'self'"],
        styleSrc: ["'self'", "'unsafe-inline'"],
      },
    },
  });
  app.setErrorHandler((error, request, reply) => {
    const known = knownError(error);
    // The route's pattern, not its URL: a query may hold a token.
    if (!known)
      log.error(`${request.method} ${request.routeOptions.url} failed`, error, {
        requestId: request.id,
      });
    return sendError(reply, known ?? INTERNAL_ERROR);
  });
  app.setNotFoundHandler(({ method, url }, reply) => {
    const path = url.split('?')[0] ?? '/';
    const isPage = (method === 'GET' || method === 'HEAD') && !/^\/v1(\/|$)/.test(path);
    return isPage ? sendWebFile(reply, web, path) : sendError(reply, invalidUri(method, path));
  });
  return app;
}

/** Gives the address that a browser on this machine can open. */
export async function listen(app: FastifyInstance, host: string, port: number): Promise<string> {
  await app.ready();
  await app.listen({ host, port }).catch((error: unknown) => {
    throw portError(error, host, port, '--port');
  });
  const name = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${name.includes(':') ? `[${name}]` : name}:${(app.server.address() as AddressInfo).port}`;
}
