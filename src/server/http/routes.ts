import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { ACTING_FOR_HEADER } from '../../core/api/auth.ts';
import { ApiError, notFound } from '../../core/api/errors.ts';
import { successStatus } from '../../core/api/openapi.ts';
import { hasRawBody, prefixesOf, type Operation, type Prefix } from '../../core/api/operation.ts';
import { objectOf, type JsonObject } from '../../core/client/envelope.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { authenticate, underAdminPrefix } from '../access/authenticate.ts';
import { admit, callerFor, checkAccount } from '../access/authorize.ts';
import type { Caller } from '../access/caller.ts';
import { recordAudit } from '../audit/record.ts';
import { type Services, traced } from '../services.ts';
import { INTERNAL_ERROR, knownError } from './errors.ts';
import type { Exchange, ReplyMeta } from './handler.ts';
import { readInput } from './read-request.ts';
import { clearSessionCookie, sessionCookie, setSessionCookie } from './session-cookie.ts';
import { writeReply } from './write-reply.ts';

export interface Route {
  readonly op: Operation;
  readonly handler: (input: JsonObject, call: object) => unknown;
}

function exchangeOf(request: FastifyRequest, reply: FastifyReply, raw: JsonObject): Exchange {
  const client = new AbortController();
  reply.raw.once('close', () => client.abort());
  const header = /^Bearer\s+(\S+)\s*$/i.exec(request.headers.authorization ?? '')?.[1];
  return {
    ip: request.client.ip,
    bearer: header ?? (typeof raw.access_token === 'string' ? raw.access_token : undefined),
    headers: request.headers,
    body: request.raw,
    signal: client.signal,
    setSessionCookie: (token, seconds) => setSessionCookie(reply, token, seconds),
    clearSessionCookie: () => clearSessionCookie(reply),
  };
}

/** A shell or an upload can stay open for hours, and must end when its caller loses the right to it. */
function watchAccess({ raw }: FastifyReply, check: () => Promise<unknown>): void {
  const timer = setInterval(
    () => void check().catch((error: unknown) => error instanceof ApiError && raw.destroy()),
    SECOND,
  );
  if (raw.closed) clearInterval(timer);
  raw.once('close', () => clearInterval(timer));
}

/** Authenticates, checks access and input, runs the handler, audits and answers. */
async function serve(
  services: Services,
  { op, handler }: Route,
  prefix: Prefix,
  reply: FastifyReply,
): Promise<unknown> {
  const { request } = reply;
  const raw = readInput(op, request);
  const http = exchangeOf(request, reply, raw);
  const identify = (): Promise<Caller> =>
    authenticate(services, http.bearer ?? sessionCookie(request));
  const underPrefix = async (known: Caller): Promise<Caller> =>
    prefix === 'admin/'
      ? underAdminPrefix(services.db, known, request.headers[ACTING_FOR_HEADER]?.toString())
      : callerFor(op, known);
  const admitAgain = async (): Promise<void> => {
    const again = await underPrefix(await identify());
    checkAccount(services, op, again);
    const { target } = await admit(services.db, op, again, raw);
    if (objectOf(target).deleted_at) throw notFound('Resource');
  };
  let caller = op.access.for === 'anyone' ? undefined : await identify();
  let reached: object | undefined;
  const audit = (status: number): Promise<void> =>
    recordAudit(services, { op, caller, input: raw, target: reached, status, ip: http.ip });
  const meta: ReplyMeta = {};
  let result: unknown;
  try {
    caller &&= await underPrefix(caller);
    if (caller) checkAccount(services, op, caller);
    const { input, target } = await admit(services.db, op, caller, raw);
    reached = target;
    if (caller && hasRawBody(op)) watchAccess(reply, admitAgain);
    result = await handler(input, { ...services, caller, target, meta, http });
  } catch (error) {
    await audit((knownError(error) ?? INTERNAL_ERROR).status);
    throw error;
  }
  await audit(successStatus(op));
  return writeReply(reply, op, result, meta);
}

export function addRoutes(
  app: FastifyInstance,
  services: Services,
  routes: readonly Route[],
): void {
  for (const route of routes) {
    for (const prefix of prefixesOf(route.op)) {
      app.route({
        method: route.op.method,
        url: `/v1/${prefix}${route.op.path.replace(/\{(\w+)\}/g, ':$1')}`,
        handler: (request, reply) =>
          serve(
            traced(services, { requestId: request.id }),
            route,
            prefix,
            reply.header('cache-control', 'no-store'),
          ),
      });
    }
  }
}
