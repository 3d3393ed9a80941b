import { sitesApi } from '../api/sites.ts';
import { action, labelOf, type Choice } from './action.ts';
import { whyDeleted } from './sites.ts';
import { siteSubject } from './subjects.ts';

export const CACHE_CHOICES: readonly Choice[] = [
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

export const setCacheMode = action({
  id: 'cache.setMode',
  label: 'Change cache mode',
  operation: sitesApi.update,
  subject: siteSubject,
  edits: true,
  fields: [{ name: 'cacheMode', label: 'Cache mode', kind: 'choice', choices: CACHE_CHOICES }],
  command: { name: 'cache mode', arguments: ['cacheMode'] },
  example: { cacheMode: 'all' },
  blocked: whyDeleted,
  success: (site) =>
    `The cache mode of ${site.title} is ${labelOf(CACHE_CHOICES, site.cacheMode)}.`,
});

export const purgeEverything = action({
  id: 'cache.purgeAll',
  label: 'Purge everything',
  operation: sitesApi.purge,
  subject: siteSubject,
  fields: [],
  fixed: { all: true },
  command: { name: 'purge', flags: ['--all'] },
  example: {},
  blocked: whyDeleted,
  success: (_result, site) => `The cache of ${site.title} has been purged.`,
});
