import type { SiteStanding } from '../api/standings.ts';
import { MALWARE_WORDS } from '../rules/malware.ts';
import { MODULES } from '../rules/modules.ts';
import type { Concern, FirewallCover } from '../rules/standings.ts';
import { countOf } from '../rules/text.ts';
import { PROTECTION_WORDS, severityOf } from '../rules/vulnerabilities.ts';
import { webPaths } from '../rules/web-paths.ts';
import { tabsOn } from './filters.ts';
import { MALWARE_TONES } from './malware.ts';
import type { Column, Tone, View } from './view.ts';

type Worded = { readonly word: string; readonly tone: Tone };

const CONCERN_WORDS: Record<Concern, Worded> = {
  infected: { word: 'infected', tone: 'bad' },
  vulnerable: { word: 'vulnerable', tone: 'bad' },
  suspicious: { word: 'needs a look', tone: 'busy' },
  attacked: { word: 'under attack', tone: 'busy' },
  unscanned: { word: 'not scanned', tone: 'neutral' },
};

const FIREWALL_WORDS: Record<FirewallCover, Worded> = {
  off: { word: 'off', tone: 'neutral' },
  unconfirmed: { word: 'unconfirmed', tone: 'bad' },
  partly: { word: 'some domains', tone: 'busy' },
  log: { word: 'log only', tone: 'busy' },
  block: { word: 'blocking', tone: 'good' },
};

/** One side of a site's security: a word for lists, and a sentence for its own page. */
export interface Check extends Column<SiteStanding> {
  summary(standing: SiteStanding): string;
  path(boltId: number, siteId: number): string;
}

function worded(of: (standing: SiteStanding) => Worded): Pick<Check, 'text' | 'tone'> {
  return { text: (standing) => of(standing).word, tone: (standing) => of(standing).tone };
}

function counted(count: number, isApplied: boolean): Worded {
  if (count === 0) return { word: 'none', tone: 'neutral' };
  return isApplied
    ? { word: `${count} on`, tone: 'good' }
    : { word: `${count} not yet applied`, tone: 'busy' };
}

const FINDINGS: readonly Check[] = [
  {
    label: 'Malware',

    ...worded(({ malware: { state } }) => ({
      word: MALWARE_WORDS[state],
      tone: MALWARE_TONES[state],
    })),
    summary: ({ malware }) => malware.summary,
    path: webPaths.siteMalware,
  },
  {
    label: 'Vulnerabilities',

    ...worded(({ vulnerabilities: { state, open, topScore } }) =>
      open
        ? { word: `${open} open, ${severityOf(topScore).word}`, tone: 'bad' }
        : PROTECTION_WORDS[state],
    ),
    summary: ({ vulnerabilities }) => vulnerabilities.summary,
    path: webPaths.siteVulnerabilities,
  },
  {
    label: 'Firewall',

    ...worded(({ firewall }) => FIREWALL_WORDS[firewall.state]),
    summary: ({ firewall: { summary, flagged } }) =>
      flagged > 0
        ? `${summary} ${countOf(flagged, 'request')} flagged in this hour and the last.`
        : summary,
    path: webPaths.siteFirewall,
  },
];

export const CHECKS: readonly Check[] = [
  ...FINDINGS,
  {
    label: 'Modules',
    ...worded(({ modules, isApplied }) => counted(modules.length, isApplied)),
    summary: ({ modules }) =>
      modules.map((key) => `${MODULES[key].name}.`).join(' ') || 'No protection module is on.',
    path: webPaths.modules,
  },
  {
    label: 'Block lists',
    ...worded(({ ipBlocks, countryLists, isApplied }) =>
      counted(ipBlocks + countryLists, isApplied),
    ),
    summary: ({ ipBlocks, countryLists }) =>
      `${countOf(ipBlocks, 'IP block')} and ${countOf(countryLists, 'country list')}.`,
    path: webPaths.blockLists,
  },
];

export function checkLine(check: Check, standing: SiteStanding): string {
  return `${check.text(standing)}. ${check.summary(standing)}`;
}

export const standingsView: View<SiteStanding> = {
  title: 'Security',
  purpose: 'What is infected, vulnerable, under attack or not scanned, worst first.',
  empty: 'No site is in this list.',
  columns: [
    { label: 'Site', text: ({ title }) => title },
    {
      label: 'Concern',
      ...worded(({ concern }) =>
        concern ? CONCERN_WORDS[concern] : { word: 'none known', tone: 'neutral' },
      ),
    },
    ...FINDINGS,
  ],
  filters: [
    tabsOn('show', {
      '': 'All',
      infected: 'Infected',
      vulnerable: 'Vulnerable',
      suspicious: 'Need a look',
      attacked: 'Under attack',
      unscanned: 'Not scanned',
    }),
  ],
};
