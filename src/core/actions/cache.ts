import { cacheApi } from '../api/cache.ts';
import type { FieldErrors } from '../api/errors.ts';
import { sitesApi, type Site } from '../api/sites.ts';
import { formatDateTime } from '../rules/dates.ts';
import { action, labelOf, type Choice } from './action.ts';
import { siteSubject, whyDeleted } from './subjects.ts';

const CACHE_CHOICES: readonly Choice[] = [
  { value: 'none', label: 'Disabled', hint: 'Nothing is cached.', staffOnly: true },
  {
    value: 'static',
    label: 'Static',
    hint: 'Images, styles and scripts are cached. PHP builds every page.',
  },
  {
    value: 'all',
    label: 'Full page cache',
    hint: 'Whole pages are cached too, for visitors who are not signed in.',
  },
];

const LEGACY_LABELS: Record<string, string> = {
  none: 'CDN',
  static: 'Headers',
  all: 'Headers plus dynamic',
};

export function cacheChoices({ isLegacy }: Site): readonly Choice[] {
  return isLegacy
    ? CACHE_CHOICES.map((choice) => ({
        ...choice,
        label: LEGACY_LABELS[choice.value] ?? choice.label,
        staffOnly: undefined,
      }))
    : CACHE_CHOICES;
}

const onSite = { subject: siteSubject, fields: [], example: {}, blocked: whyDeleted };

export const setCacheMode = action({
  ...onSite,
  id: 'cache.setMode',
  label: 'Change cache mode',
  operation: sitesApi.update,
  edits: true,
  fields: [{ name: 'cacheMode', label: 'Cache mode', kind: 'choice', choices: CACHE_CHOICES }],
  choicesFor: cacheChoices,
  command: { name: 'cache mode', arguments: ['cacheMode'] },
  example: { cacheMode: 'all' },
  success: (site) =>
    `The cache mode of ${site.title} is ${labelOf(cacheChoices(site), site.cacheMode)}.`,
});

export function devModeNotice({ devModeUntil }: Site): string | null {
  return (
    devModeUntil && `Dev mode is on: nothing is cached until ${formatDateTime(devModeUntil)} UTC.`
  );
}

const devMode = {
  ...onSite,
  operation: cacheApi.devMode,
  success: (site: Site) => devModeNotice(site) ?? 'Dev mode is off, and caching is back.',
};

export const startDevMode = action({
  ...devMode,
  id: 'cache.devModeOn',
  label: 'Turn dev mode on',
  fixed: { enabled: true },
  command: { name: 'cache dev-mode on' },
  offered: (site) => !site.devMode,
});

export const endDevMode = action({
  ...devMode,
  id: 'cache.devModeOff',
  label: 'Turn dev mode off',
  fixed: { enabled: false },
  command: { name: 'cache dev-mode off' },
  offered: (site) => site.devMode,
});

const purging = {
  ...onSite,
  operation: cacheApi.purge,
  command: { name: 'purge' },
  success: (_result: unknown, site: Site) =>
    `That has been purged from the cache of ${site.title}.`,
};

export const purgeEverything = action({
  ...purging,
  id: 'cache.purgeAll',
  label: 'Purge everything',
  fixed: { all: true },
  command: { name: 'purge', flags: ['--all'] },
  success: (_result, site) => `The cache of ${site.title} has been purged.`,
});

export const purgeTags = action({
  ...purging,
  id: 'cache.purgeTags',
  label: 'Purge tags',
  fields: [
    {
      name: 'tags',
      flag: 'tag',
      label: 'Cache tags',
      hint: 'As pages send them in Cache-Tag',
      kind: 'list',
    },
  ],
  example: { tags: 'post-1' },
});

export const purgePages = action({
  ...purging,
  id: 'cache.purgePages',
  label: 'Purge pages',
  fields: [
    {
      name: 'files',
      flag: 'url',
      label: 'URLs',
      hint: 'Such as https://example.com/about/ or /about/',
      kind: 'list',
      optional: true,
    },
    {
      name: 'prefixes',
      flag: 'prefix',
      label: 'Prefixes',
      hint: 'All that starts with one, such as /blog/',
      kind: 'list',
      optional: true,
    },
    {
      name: 'hosts',
      flag: 'host',
      label: 'Hosts',
      hint: "All of one of the site's domains",
      kind: 'list',
      optional: true,
    },
  ],
  example: { files: '/about/' },
  check: (values): FieldErrors =>
    Object.values(values).some((value) => String(value).trim())
      ? {}
      : { files: 'Give a URL, a prefix or a host.' },
});
