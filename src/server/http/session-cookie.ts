import type { FastifyReply, FastifyRequest } from 'fastify';
import { forbidden } from '../../core/api/errors.ts';

const COOKIE = 'panel_session';
const OPTIONS = { httpOnly: true, sameSite: 'strict', path: '/v1' } as const;

export function isOwnOrigin({ headers }: Pick<FastifyRequest, 'headers'>): boolean {
  if (headers['sec-fetch-site'] === 'same-origin') return true;
  const { origin = '', host } = headers;
  return URL.canParse(origin) && new URL(origin).host === host;
}

export function foreignOrigin(): Error {
  return forbidden('The request did not come from the panel.');
}

/**
 * SameSite is not enough: a customer's site on another port or subdomain counts as the same site.
 * So a cookie may change something only when the browser says that our own page asks.
 */
export function sessionCookie(request: FastifyRequest): string | undefined {
  const token = request.cookies[COOKIE];
  if (token && request.method !== 'GET' && !isOwnOrigin(request)) throw foreignOrigin();
  return token;
}

export function setSessionCookie(reply: FastifyReply, token: string, maxAge: number): void {
  const { request } = reply;
  if (!isOwnOrigin(request)) throw foreignOrigin();
  const secure = request.client.scheme === 'https' || request.headers.origin?.startsWith('https:');
  reply.setCookie(COOKIE, token, { ...OPTIONS, maxAge, secure });
}

export function clearSessionCookie(reply: FastifyReply): void {
  reply.clearCookie(COOKIE, OPTIONS);
}
