import { SECOND } from '../../core/rules/dates.ts';
import { MEBIBYTE } from '../../core/rules/units.ts';
import type { DomainSpec, SiteSpec } from '../../host/specs.ts';
import { exceptionEntries } from '../firewall/edge.ts';
import type { AgentSettings } from '../settings.ts';
import { CHALLENGE_PATH } from './config.ts';

/** One name at the edge, and the site that it leads to. */
export interface Route extends DomainSpec {
  readonly key: string;
}

export const ROUTE_MAPS = [
  'challenges',
  'redirects',
  'cdn',
  'firewallExceptions',
  'firewall',
  'hosts',
] as const;

type Entries = Record<(typeof ROUTE_MAPS)[number], Map<string, string>>;

/** While a name moves, two specs may have it. The later one wins. */
export function routesOf(
  specs: Iterable<SiteSpec>,
  only?: ReadonlySet<string>,
): Map<string, Route> {
  const routes = new Map<string, Route>();
  for (const { key, domains } of specs) {
    for (const domain of domains) {
      if (!only || only.has(domain.name)) routes.set(domain.name, { ...domain, key });
    }
  }
  return routes;
}

/** The edge itself compares dev mode's end with its clock, so that it ends with no agent running. */
export function settingsEntry({
  cacheMode,
  devModeUntil,
  php,
  suspended,
  proxy,
}: SiteSpec): string {
  if (suspended) return 'suspended';
  const until = devModeUntil ? Math.ceil(Date.parse(devModeUntil) / SECOND) : 0;
  const target = proxy ? `:${proxy.https ? 'https' : 'http'}|${proxy.address}|${proxy.port}` : '';
  return `${cacheMode}:${until}:${php.uploadLimit * MEBIBYTE}${target}`;
}

/** What these routes put into each of HAProxy's maps. */
export function mapEntries(
  { httpPort, httpsPort }: AgentSettings,
  routes: Iterable<Route>,
): Entries {
  const entries: Entries = {
    challenges: new Map(),
    redirects: new Map(),
    cdn: new Map(),
    firewallExceptions: new Map(),
    firewall: new Map(),
    hosts: new Map(),
  };
  for (const { name, key, challenges, redirects, cdn, locked, firewall } of routes) {
    if (firewall) entries.firewall.set(name, firewall.mode);
    for (const entry of exceptionEntries(name, firewall)) entries.firewallExceptions.set(...entry);
    if (cdn ?? locked) entries.cdn.set(name, `${cdn ?? '-'}:${locked ? 'locked' : 'open'}`);
    entries.hosts.set(name, key);
    for (const { token, answer } of challenges)
      entries.challenges.set(`${CHALLENGE_PATH}${token}@${name}`, answer);
    for (const [scheme, to] of Object.entries(redirects)) {
      if (!to) continue;
      const port = to.hosted ? `:${to.https ? httpsPort : httpPort}` : '';
      entries.redirects.set(
        `${scheme}@${name}`,
        new URL(`http${to.https ? 's' : ''}://${to.domain}${port}`).origin,
      );
    }
  }
  return entries;
}
