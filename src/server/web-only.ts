import proxy from '@fastify/http-proxy';
import { ApiError } from '../core/api/errors.ts';
import type { Log } from '../system/log.ts';
import { createApp, listen } from './http/app.ts';
import { sendError } from './http/errors.ts';
import { foreignOrigin, isOwnOrigin } from './http/session-cookie.ts';
import type { WebFiles } from './http/web-files.ts';
import { REQUEST_ID_HEADER } from './monitoring/requests.ts';

interface WebOnlyOptions {
  readonly host: string;
  readonly port: number;
  /** The address of the server whose API this panel stands in front of. */
  readonly api: string;
  readonly web: WebFiles;
  readonly log: Log;
}

/** The web panel alone. It passes /v1 on, so that the session cookie stays first-party. */
export async function startWebOnly({ host, port, api, web, log }: WebOnlyOptions): Promise<{
  url: string;
  stop(): Promise<void>;
}> {
  const app = await createApp(web, log);
  const unreachable = new ApiError(503, `The server at ${api} does not answer.`);
  await app.register(proxy, {
    upstream: api,
    prefix: '/v1',
    rewritePrefix: `${new URL(api).pathname.replace(/\/$/, '')}/v1`,
    // The plug-in accepts any certificate unless it is told not to.
    undici: { connect: { rejectUnauthorized: true }, bodyTimeout: 0 },
    // The other server cannot judge an origin that it does not know, so we do, and vouch for it.
    preHandler: (request, _reply, done) =>
      done(request.headers.origin && !isOwnOrigin(request) ? foreignOrigin() : undefined),
    replyOptions: {
      rewriteRequestHeaders: (request, headers) => ({
        ...headers,
        [REQUEST_ID_HEADER]: request.id,
        ...(isOwnOrigin(request) && { 'sec-fetch-site': 'same-origin' }),
      }),
      onError: (reply) => void sendError(reply as Parameters<typeof sendError>[0], unreachable),
    },
  });
  return { url: await listen(app, host, port), stop: () => app.close() };
}
