import { acknowledgeAlert } from '../actions/alerts.ts';
import { ALERT_KINDS, type Alert, type AlertKind } from '../api/alerts.ts';
import type { CloudOverview } from '../api/cloud.ts';
import { ageText, formatDateTime } from '../rules/dates.ts';
import { capitalize } from '../rules/text.ts';
import { formatLimit } from '../rules/units.ts';
import { tabsOn } from './filters.ts';
import { NONE, type Column, type Tone, type View } from './view.ts';

export const ALERT_WORDS: Record<AlertKind, { readonly word: string; readonly tone: Tone }> = {
  server_down: { word: 'server down', tone: 'bad' },
  sites_lost: { word: 'sites lost', tone: 'bad' },
  site_down: { word: 'site down', tone: 'bad' },
  low_disk: { word: 'low disk', tone: 'bad' },
  backup_failed: { word: 'failed backup', tone: 'bad' },
  backup_overdue: { word: 'overdue backup', tone: 'bad' },
  malware: { word: 'malware', tone: 'bad' },
  vulnerability_feed: { word: 'feed problem', tone: 'bad' },
  version_mismatch: { word: 'other version', tone: 'busy' },
  job_failed: { word: 'failed job', tone: 'busy' },
  certificate_expiring: { word: 'expiring SSL', tone: 'busy' },
  account_waiting: { word: 'account waiting', tone: 'busy' },
  lockdown: { word: 'lockdown', tone: 'secondary' },
};

const text: Column<Alert> = { label: 'Alert', text: (alert) => alert.text };

const kind: Column<Alert> = {
  label: 'Kind',
  text: (alert) => ALERT_WORDS[alert.kind].word,
  tone: (alert) =>
    (alert.acknowledgedAt ?? alert.resolvedAt) ? 'neutral' : ALERT_WORDS[alert.kind].tone,
};

const since: Column<Alert> = {
  label: 'Since (UTC)',
  text: ({ createdAt }) => formatDateTime(createdAt),
  dim: true,
};

const age: Column<Alert> = {
  label: 'Age',
  text: ({ createdAt }) => ageText(createdAt, Date.now()),
  dim: true,
};

const seen: Column<Alert> = {
  label: 'Seen',
  text: ({ acknowledgedBy, note }) => note ?? acknowledgedBy ?? NONE,
};

const acknowledged: Column<Alert> = {
  label: 'Acknowledged',
  text: ({ acknowledgedBy, note }) =>
    note ? `${note} (${acknowledgedBy})` : (acknowledgedBy ?? NONE),
};

export const alertsView: View<Alert> = {
  title: 'Needs attention',
  purpose: 'An alert stays until its cause is gone. Acknowledge it to tell the others.',
  empty: 'Nothing needs attention.',
  columns: [text, kind, age, seen],
  details: [text, since, acknowledged],
  filters: [tabsOn('state', { open: 'Open', new: 'Not acknowledged', resolved: 'Resolved' })],
  actions: [acknowledgeAlert],
};

function total(
  label: string,
  key: 'customers' | 'bolts' | 'sites' | 'servers',
): Column<CloudOverview> {
  return { label, text: (overview) => formatLimit(overview[key]) };
}

export const TOTALS = [
  total('Customers', 'customers'),
  total('Bolts', 'bolts'),
  total('Sites', 'sites'),
  total('Servers', 'servers'),
];

export const ALERT_COUNTS = ALERT_KINDS.map((key): Column<CloudOverview> => ({
  label: capitalize(ALERT_WORDS[key].word),
  text: ({ alerts }) => formatLimit(alerts[key]),
  tone: ({ alerts }) => (alerts[key] > 0 ? ALERT_WORDS[key].tone : 'neutral'),
}));
