import type {
  ComponentUpdate,
  Credit,
  FeedSummary,
  ProtectionStatus,
  Vulnerability,
  VulnerabilityFeed,
} from '../api/vulnerabilities.ts';
import type { Tone } from '../views/view.ts';
import { ageText, DAY, formatDate, HOUR } from './dates.ts';
import { addonIsOff } from './security.ts';
import { countOf } from './text.ts';

export const COMPONENT_TYPES = ['core', 'plugin', 'mu-plugin', 'theme'] as const;
export type ComponentType = (typeof COMPONENT_TYPES)[number];

export const FEED_STATES = ['not_set_up', 'missing', 'stale', 'current'] as const;
export type FeedState = (typeof FEED_STATES)[number];

export const PROTECTION_STATES = [
  'off',
  'no_feed',
  'unchecked',
  'failed',
  'no_wordpress',
  'vulnerable',
  'incomplete',
  'stale',
  'none_known',
] as const;
export type ProtectionState = (typeof PROTECTION_STATES)[number];

/** A `refused` or `rolled_back` release is not tried again unasked. A `skipped` update is, each day. */
export const UPDATE_OUTCOMES = ['updated', 'rolled_back', 'refused', 'skipped'] as const;
export type UpdateOutcome = (typeof UPDATE_OUTCOMES)[number];

export const RESOLUTIONS = ['updated', 'removed', 'withdrawn'] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export const INVENTORY_PAUSE = 12 * HOUR;

/** An older feed or inventory no longer shows that a site is free of known vulnerabilities. */
export const STALE_AFTER = 3 * DAY;

export const NO_FEED = 'No vulnerability feed is set up, so nothing is checked.';

export const SET_UP_FEED = 'Set vulnerabilityFeed or vulnerabilityFeedKey.';
export const NOTHING_TO_UPDATE =
  'No vulnerability is known in this site, so there is nothing to update.';

export const NOTHING_LEFT = 'Nothing is left to update.';

export const PROTECTION_WORDS: Record<ProtectionState, { word: string; tone: Tone }> = {
  off: { word: 'off', tone: 'neutral' },
  no_feed: { word: 'no feed', tone: 'busy' },
  unchecked: { word: 'not checked yet', tone: 'busy' },
  failed: { word: 'check failed', tone: 'bad' },
  no_wordpress: { word: 'no WordPress', tone: 'neutral' },
  vulnerable: { word: 'vulnerable', tone: 'bad' },
  incomplete: { word: 'partly checked', tone: 'busy' },
  stale: { word: 'out of date', tone: 'busy' },
  none_known: { word: 'none known', tone: 'good' },
};

export function hasFeed({ state }: { state: FeedState }): boolean {
  return state === 'current' || state === 'stale';
}

/** The feed's age, or why there is none. */
export function feedText({ state, datedAt, isFailing }: FeedSummary, now: number): string {
  if (state === 'not_set_up') return NO_FEED;
  if (datedAt === null)
    return `The vulnerability feed ${isFailing ? 'cannot be read' : 'has not been read yet'}, so nothing is checked.`;
  const age = `The feed is ${ageText(datedAt, now)} old${state === 'stale' ? ', so newer vulnerabilities are missed' : ''}.`;
  return isFailing ? `${age} Its last refresh failed, and this is the last good one.` : age;
}

/** For staff. Null while the last attempt stands. */
export function feedProblemText({ problem }: VulnerabilityFeed): string | null {
  return problem && `No new feed was read. ${problem}`;
}

function findingText(status: ProtectionStatus): string {
  const { state, open, topScore, components, problem } = status;
  if (state === 'unchecked') return 'The site has not been checked yet.';
  if (state === 'failed') return `The last check failed. ${problem}`;
  if (state === 'no_wordpress')
    return 'No WordPress was found in the web root or one folder below it, so nothing is checked.';
  if (state === 'vulnerable') {
    const worst =
      topScore === null
        ? ''
        : `, with a CVSS score of ${open === 1 ? '' : 'up to '}${topScore.toFixed(1)}`;
    return `${vulnerabilitiesText(open ?? 0)} known${worst}.${problem ? ` The last check failed. ${problem}` : ''}`;
  }
  if (state === 'stale')
    return `No vulnerability was known when the site was read on ${formatDate(status.checkedAt ?? 0)}, but that is out of date.`;
  return `No vulnerability is known in the ${countOf(components, 'component')} that ${components === 1 ? 'was' : 'were'} read.`;
}

function vulnerabilitiesText(count: number): string {
  return count === 1 ? '1 vulnerability is' : `${count} vulnerabilities are`;
}

/** What was found, what was not checked and why, and how old the feed is. */
export function protectionText(status: ProtectionStatus, now: number): string {
  if (status.state === 'off') return addonIsOff('vulnerabilities');
  const feed = feedText(status.feed, now);
  return status.state === 'no_feed' ? feed : [findingText(status), ...status.gaps, feed].join(' ');
}

/** By the ratings of CVSS 3. */
export function severityOf(score: number | null): { word: string; tone: Tone } {
  if (score === null) return { word: 'not scored', tone: 'neutral' };
  const rating = score >= 9 ? 'critical' : score >= 7 ? 'high' : score >= 4 ? 'medium' : 'low';
  return { word: `${score.toFixed(1)} ${rating}`, tone: score >= 7 ? 'bad' : 'busy' };
}

export function componentText({ name, version }: { name: string; version: string }): string {
  return `${name} ${version}`.trim();
}

export function outcomeText({
  name,
  fromVersion,
  toVersion,
  outcome,
  reason,
}: Pick<ComponentUpdate, 'name' | 'fromVersion' | 'toVersion' | 'outcome' | 'reason'>): string {
  const what = {
    updated: `${name} was updated from ${fromVersion} to ${toVersion}.`,
    rolled_back: `${name} ${toVersion} broke the site, and was rolled back to ${fromVersion}.`,
    refused: `${name} ${toVersion} was not installed.`,
    skipped: `${name} was not updated.`,
  }[outcome];
  return reason ? `${what} ${reason}` : what;
}

export function phpTooOld(version: string, required: string, present: string): string {
  return `Version ${version} needs PHP ${required}, and the site runs ${present}.`;
}

export function creditText({ notice, license, licenseUrl }: Credit): string {
  return [notice.replace(/\.?$/, '.'), license, licenseUrl].filter(Boolean).join(' ');
}

export function whyUnfixable({ resolvedAt, obstacle }: Vulnerability): string | undefined {
  return resolvedAt === null
    ? (obstacle ?? undefined)
    : 'The site no longer has this vulnerability.';
}
