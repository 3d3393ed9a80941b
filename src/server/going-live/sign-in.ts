import { conflict } from '../../core/api/errors.ts';
import { goingLiveApi, SIGN_IN_SECONDS } from '../../core/api/going-live.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { originUrl } from '../../core/rules/redirects.ts';
import { printable } from '../../core/rules/text.ts';
import { SIGN_IN_PATH } from '../../host/going-live.ts';
import { pointsHere } from '../domains/dns.ts';
import { primaryDomain, primaryUrl } from '../domains/primary.ts';
import { redirectSettingsOf } from '../domains/redirects.ts';
import type { Handlers } from '../http/handler.ts';
import { randomToken, tokenHash } from '../secrets.ts';
import { timestamp, type Services } from '../services.ts';
import { liveAgent } from '../sites/live.ts';
import { internalUrl, isSuspended, type SiteRecord } from '../sites/queries.ts';

/** For a WordPress that answers under any of the site's names. */
async function usualAddress(
  services: Services,
  site: SiteRecord,
  names: readonly string[],
): Promise<string> {
  const { settings } = services;
  const { forceDomain, forceHTTPS } = redirectSettingsOf(site);
  if (
    !forceDomain &&
    site.primary_url !== null &&
    (await pointsHere(services, primaryDomain(settings, site), site))
  )
    return primaryUrl(settings, site);
  if (!forceDomain || !names.includes(forceDomain.domain))
    return internalUrl(settings, site, forceHTTPS ? 'https' : 'http');
  return new URL(
    `${originUrl(forceDomain)}:${forceDomain.https ? site.https_port : site.http_port}`,
  ).origin;
}

export const signInToWordpress: Handlers<typeof goingLiveApi>['signInToWordpress'] = async (
  { siteId, user },
  call,
) => {
  const { target: site, caller } = call;
  if (isSuspended(site)) throw conflict('The site is suspended.');
  if (site.reverse_proxy) throw conflict("The site's requests are passed to another machine.");
  const names = site.domain_names?.split(' ') ?? [];
  const [token, expiresAt] = [randomToken('wp'), timestamp(call, SIGN_IN_SECONDS * SECOND)];
  const found = await (
    await liveAgent(call, site)
  ).call('allowWordpressSignIn', {
    siteId,
    user,
    address: await usualAddress(call, site, names),
    tokenHash: tokenHash(token),
    seconds: SIGN_IN_SECONDS,
    preferredEmail: caller.kind === 'person' ? caller.actsAs.email : '',
  });
  if ('failure' in found) throw conflict(printable(found.failure));

  // WordPress's cookies count only at its own address. The site can claim any, so that is checked.
  const own =
    /^https?:\/\//.test(found.siteUrl) && URL.canParse(found.siteUrl)
      ? new URL(found.siteUrl)
      : undefined;
  if (!own || !names.includes(own.hostname))
    throw conflict(
      `WordPress's address is ${printable(found.siteUrl).slice(0, 200)}, which is not one of this site's domains. Add that domain, or make another one primary.`,
    );
  const origin =
    found.needsHttps && own.protocol === 'http:'
      ? `https://${own.hostname}:${site.https_port}`
      : own.origin;
  return {
    url: new URL(`${SIGN_IN_PATH}?token=${token}`, origin).href,
    user: printable(found.user),
    expiresAt,
  };
};
