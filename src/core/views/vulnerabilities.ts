import type { Fact } from '../actions/action.ts';
import {
  checkVulnerabilities,
  disableAutoUpdate,
  enableAutoUpdate,
  feedSubject,
  fixVulnerability,
  refreshFeed,
  updateVulnerable,
} from '../actions/vulnerabilities.ts';
import type {
  ComponentUpdate,
  Credit,
  FeedSummary,
  InstalledComponent,
  ProtectionStatus,
  Vulnerability,
  VulnerabilityFeed,
} from '../api/vulnerabilities.ts';
import { ageText, formatDate, formatDateTime } from '../rules/dates.ts';
import { formatLimit } from '../rules/units.ts';
import {
  componentText,
  creditText,
  feedProblemText,
  feedText,
  NO_FEED,
  PROTECTION_WORDS,
  protectionText,
  SET_UP_FEED,
  severityOf,
  type ComponentType,
  type FeedState,
  type Resolution,
  type UpdateOutcome,
} from '../rules/vulnerabilities.ts';
import { NONE, type Column, type Tone, type View } from './view.ts';

const TYPE_WORDS: Record<ComponentType, string> = {
  core: 'core',
  plugin: 'plugin',
  'mu-plugin': 'must-use plugin',
  theme: 'theme',
};

const RESOLUTION_WORDS: Record<Resolution, string> = {
  updated: 'updated',
  removed: 'removed',
  withdrawn: 'no longer in the feed',
};

const OUTCOME_WORDS: Record<UpdateOutcome, { word: string; tone: Tone }> = {
  updated: { word: 'updated', tone: 'good' },
  rolled_back: { word: 'rolled back', tone: 'bad' },
  refused: { word: 'bad release', tone: 'bad' },
  skipped: { word: 'not updated', tone: 'busy' },
};

const FEED_WORDS: Record<FeedState, { word: string; tone: Tone }> = {
  not_set_up: { word: 'not set up', tone: 'busy' },
  missing: { word: 'none read yet', tone: 'bad' },
  stale: { word: 'out of date', tone: 'bad' },
  current: { word: 'current', tone: 'good' },
};

function worded<Row>(label: string, of: (row: Row) => { word: string; tone: Tone }): Column<Row> {
  return { label, text: (row) => of(row).word, tone: (row) => of(row).tone };
}

function timeColumn<Row>(label: string, of: (row: Row) => string | null): Column<Row> {
  return {
    label: `${label} (UTC)`,
    text: (row) => (of(row) === null ? NONE : formatDateTime(of(row) ?? 0)),
    dim: true,
  };
}

const site: Column<{ siteTitle: string }> = { label: 'Site', text: ({ siteTitle }) => siteTitle };
const path: Column<{ path: string }> = { label: 'Path', text: (row) => row.path, dim: true };
const type: Column<{ type: ComponentType }> = {
  label: 'Type',
  text: (row) => TYPE_WORDS[row.type],
};

export const protectionState = worded<ProtectionStatus>(
  'Status',
  ({ state }) => PROTECTION_WORDS[state],
);
const open: Column<ProtectionStatus> = {
  label: 'Open',
  text: (status) => `${status.open ?? NONE}`,
};
const worst: Column<ProtectionStatus> = {
  label: 'Worst',
  text: (status) => (status.open ? severityOf(status.topScore).word : NONE),
};
const autoUpdate: Column<ProtectionStatus> = {
  label: 'Auto-update',
  text: (status) => (status.autoUpdate ? 'on' : 'off'),
};
const checked = timeColumn<ProtectionStatus>('Checked', ({ checkedAt }) => checkedAt);

export const protectionView: View<ProtectionStatus> = {
  title: 'Protected sites',
  purpose: 'The sites whose WordPress, plugins and themes are checked for known vulnerabilities.',
  empty: 'No site has vulnerability protection.',
  columns: [site, protectionState, open, worst, autoUpdate, checked],
  details: [protectionState, open, worst, autoUpdate, checked],
  actions: [checkVulnerabilities, updateVulnerable, enableAutoUpdate, disableAutoUpdate],
  notice: (status) => protectionText(status, Date.now()),
  sharedNotice: ({ feed }) => feedWarning(feed),
};

/** Null while the feed is as it should be. */
export function feedWarning(feed: FeedSummary): string | null {
  return feed.state === 'current' && !feed.isFailing ? null : feedText(feed, Date.now());
}

const title: Column<Vulnerability> = { label: 'Vulnerability', text: (found) => found.title };
const component: Column<Vulnerability> = { label: 'Component', text: componentText };
const score = worded<Vulnerability>('CVSS', ({ cvssScore }) => severityOf(cvssScore));
const affected: Column<Vulnerability> = {
  label: 'Affected in',
  text: ({ affectedIn }) => affectedIn,
};
const fixed: Column<Vulnerability> = {
  label: 'Fixed in',
  text: ({ fixedIn }) => fixedIn ?? 'no fix yet',
};
const found: Column<Vulnerability> = {
  label: 'Found',
  text: ({ foundAt }) => formatDate(foundAt),
  dim: true,
};
const standing = worded<Vulnerability>('Status', ({ resolution, resolvedAt }) =>
  resolution
    ? { word: `${RESOLUTION_WORDS[resolution]} ${formatDate(resolvedAt ?? 0)}`, tone: 'good' }
    : { word: 'open', tone: 'bad' },
);

export const vulnerabilitiesView: View<Vulnerability> = {
  title: 'Vulnerabilities',
  purpose: 'Known vulnerabilities in WordPress, plugins and themes, worst first.',
  empty: 'No open vulnerability is on record.',
  columns: [title, site, component, score, fixed],
  details: [
    site,
    component,
    type,
    path,
    score,
    affected,
    fixed,
    { label: 'CVE', text: ({ cve }) => cve ?? NONE },
    {
      label: 'Published',
      text: ({ publishedAt }) => (publishedAt ? formatDate(publishedAt) : NONE),
      dim: true,
    },
    found,
    standing,
  ],
  actions: [fixVulnerability],
  notice: ({ obstacle, lastAttempt }) => obstacle ?? lastAttempt,
  sharedNotice: () => null,
};

export const siteVulnerabilitiesView: View<Vulnerability> = {
  ...vulnerabilitiesView,
  columns: [title, component, score, affected, fixed],
};

export const vulnerabilityHistoryView: View<Vulnerability> = {
  ...vulnerabilitiesView,
  title: 'History',
  purpose: 'Every vulnerability that the site has had in the last year.',
  empty: 'None has been found.',
  columns: [title, component, score, found, standing],
  actions: undefined,
};

/** What the feed's licence asks to be shown with a record. */
export function sourceFacts({
  link,
  credits,
}: {
  link?: string | null;
  credits: readonly Credit[];
}): Fact[] {
  return [
    ...(link ? [{ label: 'Record', value: link }] : []),
    ...credits.map((credit) => ({ label: 'Credit', value: creditText(credit) })),
  ];
}

export const componentsView: View<InstalledComponent> = {
  title: 'Components',
  purpose: 'WordPress, its plugins and its themes, active or not, as their headers name them.',
  empty: 'None has been read.',
  columns: [
    { label: 'Component', text: ({ name }) => name },
    type,
    { label: 'Version', text: ({ version }) => version || 'unknown' },
    worded('Vulnerabilities', ({ open }) =>
      open === null
        ? { word: 'not checked', tone: 'neutral' }
        : open > 0
          ? { word: `${open} open`, tone: 'bad' }
          : PROTECTION_WORDS.none_known,
    ),
    path,
  ],
  notice: ({ obstacle }) => obstacle,
  sharedNotice: () => null,
};

const updated: Column<ComponentUpdate> = { label: 'Component', text: ({ name }) => name };
const versions: Column<ComponentUpdate> = {
  label: 'Versions',
  text: ({ fromVersion, toVersion }) =>
    toVersion ? `${fromVersion} to ${toVersion}` : fromVersion,
};
const outcome = worded<ComponentUpdate>('Outcome', (update) => OUTCOME_WORDS[update.outcome]);
const when = timeColumn<ComponentUpdate>('When', ({ createdAt }) => createdAt);

export const componentUpdatesView: View<ComponentUpdate> = {
  title: 'Updates',
  purpose: 'What was updated, rolled back or left alone, and why.',
  empty: 'No update has been tried.',
  columns: [
    updated,
    versions,
    outcome,
    when,
    { label: 'Reason', text: ({ reason }) => reason ?? NONE },
  ],
  details: [
    path,
    versions,
    outcome,
    when,
    { label: 'Started', text: ({ isAutomatic }) => (isAutomatic ? 'automatically' : 'on request') },
    { label: 'Job', text: ({ jobId }) => `${jobId ?? NONE}` },
    { label: 'Backup', text: ({ backupId }) => `${backupId ?? NONE}` },
  ],
  notice: ({ reason }) => reason,
  sharedNotice: () => null,
};

const feedName: Column<VulnerabilityFeed> = {
  label: 'Feed',
  text: (feed) => feedSubject.nameOf(feed),
};

export const feedView: View<VulnerabilityFeed> = {
  title: 'Vulnerability feed',
  purpose:
    "What sites' components are matched with. A feed that cannot be read leaves the last good one in use.",
  empty: NO_FEED,
  columns: [feedName],
  details: [
    worded('Status', ({ state, isFailing }) =>
      isFailing && state === 'current'
        ? { word: 'refresh failed', tone: 'bad' }
        : FEED_WORDS[state],
    ),
    { label: 'Source', text: ({ source }) => source ?? NONE },
    { label: 'Age', text: ({ datedAt }) => (datedAt ? ageText(datedAt, Date.now()) : NONE) },
    {
      label: 'Records',
      text: ({ records, skipped }) =>
        `${formatLimit(records)}${skipped ? `, and ${skipped} not understood` : ''}`,
    },
    timeColumn('Newest', ({ newestAt }) => newestAt),
    timeColumn('Last try', ({ attemptedAt }) => attemptedAt),
  ],
  actions: [refreshFeed],
  notice(feed) {
    if (feed.state === 'not_set_up') return `${NO_FEED} ${SET_UP_FEED}`;
    return (
      [feed.isRefreshing && 'It is being read.', feedProblemText(feed), feedWarning(feed)]
        .filter(Boolean)
        .join(' ') || null
    );
  },
};
