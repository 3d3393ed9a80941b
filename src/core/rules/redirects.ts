import * as z from 'zod';
import { flag } from '../api/inputs.ts';
import { bareDomainIn, nameReadBy } from './domains.ts';

const INVALID_URL = 'Please enter a valid URL';
const INVALID_TARGET = 'Please enter a valid domain, for example https://example.com';

/** v1 clients turn HTTPS on by naming a host that starts so. It means "the name that was asked for". */
export const SAME_HOST_PREFIX = 'force-https.';

export interface Origin {
  readonly https: boolean;
  readonly domain: string;
}

/** True, false or empty, or for a legacy site the domain that plain HTTP is sent to. */
export const forceHttpsInput = z.union(
  [flag, z.literal([null, '']).transform(() => false), nameReadBy(bareDomainIn, INVALID_TARGET)],
  INVALID_TARGET,
);

function originIn(typed: string | { https: boolean; domain: string | null }): Origin | null {
  if (typeof typed !== 'string') {
    return typed.domain ? { https: typed.https, domain: bareDomainIn(typed.domain) ?? '' } : null;
  }
  return { https: !/^\s*http:/i.test(typed), domain: bareDomainIn(typed) ?? '' };
}

/** A URL, which is HTTPS unless it says otherwise, or `{https, domain}`. Null removes the redirect. */
export const forceDomainInput = z
  .union(
    [z.string(), z.object({ https: flag.default(true), domain: z.string().nullable() })],
    INVALID_URL,
  )
  .transform(originIn)
  .refine((origin) => origin?.domain !== '', INVALID_URL)
  .nullable();

export function originUrl({ https, domain }: Origin): string {
  return `${https ? 'https' : 'http'}://${domain}`;
}

export interface RedirectSettings {
  readonly forceHTTPS: string;
  readonly forceDomain: Origin | null;
  readonly isLegacy: boolean;
}

/** The other domain that a legacy site sends plain HTTP to. */
export function httpsTarget({ forceHTTPS, isLegacy }: RedirectSettings): string | undefined {
  return isLegacy && forceHTTPS !== '' && !forceHTTPS.startsWith(SAME_HOST_PREFIX)
    ? forceHTTPS
    : undefined;
}

/**
 * Where a site sends a visitor who has come to `from`, if anywhere. HTTPS is forced only for its
 * `secured` names, since any other would greet visitors with a warning.
 */
export function redirectFor(
  settings: RedirectSettings,
  secured: readonly string[],
  from: Origin,
): Origin | undefined {
  const { forceDomain, forceHTTPS } = settings;
  const isForced = (domain: string): boolean => forceHTTPS !== '' && secured.includes(domain);
  if (forceDomain && (from.domain !== forceDomain.domain || (forceDomain.https && !from.https))) {
    return { ...forceDomain, https: forceDomain.https || isForced(forceDomain.domain) };
  }
  if (from.https) return undefined;
  const domain = httpsTarget(settings) ?? (isForced(from.domain) && from.domain);
  return domain ? { https: true, domain } : undefined;
}

/** The banner of a site that redirects. */
export function redirectNotice(settings: RedirectSettings): string | null {
  if (settings.forceDomain)
    return `A redirection is set: visitors are sent to ${originUrl(settings.forceDomain)}.`;
  return settings.forceHTTPS === '' ? null : 'A redirection is set: visitors are sent to HTTPS.';
}

export function proxyNotice({ reverseProxy }: { reverseProxy: string | null }): string | null {
  return reverseProxy && `A reverse proxy is set: requests are passed to ${reverseProxy}.`;
}
