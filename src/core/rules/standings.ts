import type { FirewallMode } from './firewall.ts';
import { firstFew } from './text.ts';

/** What a site can need attention for, worst first. */
export const CONCERNS = ['infected', 'vulnerable', 'suspicious', 'attacked', 'unscanned'] as const;
export type Concern = (typeof CONCERNS)[number];

/** So many flagged requests, in this hour and the one before, are an attack. */
export const ATTACK_REQUESTS = 100;

/** A week's schedule, and a day for the queue. */
export const UNSCANNED_DAYS = 8;

export const FIREWALL_COVERS = ['off', 'unconfirmed', 'partly', 'log', 'block'] as const;
export type FirewallCover = (typeof FIREWALL_COVERS)[number];

interface Covered {
  readonly domain: string;
  readonly firewallMode: FirewallMode;
}

/** `block` takes every one of the site's names, and a machine that confirms it. */
export function firewallVerdict(
  domains: readonly Covered[],
  problem: string | null,
): { state: FirewallCover; summary: string } {
  const named = (mode: FirewallMode): string =>
    firstFew(domains.flatMap(({ domain, firewallMode }) => (firewallMode === mode ? domain : [])));
  const [block, log, off] = [named('block'), named('log'), named('off')];
  if (!block && !log)
    return { state: 'off', summary: 'No request is inspected, and attacks are not counted.' };
  if (problem) return { state: 'unconfirmed', summary: problem };
  const sentences = [
    block && `Blocking on ${block}.`,
    log && `Only logging on ${log}.`,
    off && `Off on ${off}.`,
  ];
  return {
    state: !block ? 'log' : log || off ? 'partly' : 'block',
    summary: sentences.filter(Boolean).join(' '),
  };
}
