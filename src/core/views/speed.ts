import {
  endDevMode,
  purgeEverything,
  purgePages,
  purgeTags,
  setCacheMode,
  startDevMode,
} from '../actions/cache.ts';
import { setCloudflareLock } from '../actions/cdn.ts';
import {
  disableExtensions,
  enableExtensions,
  reloadSite,
  resetOpcache,
  setErrorLog,
  setPhpMemory,
  setPhpVersion,
  setPhpWorkers,
  setUploadLimit,
  WORKER_LABELS,
} from '../actions/php.ts';
import { setTimeZone } from '../actions/sites.ts';
import { optimizeWordpress } from '../actions/wordpress.ts';
import { WORKER_MEMBERS, type PhpExtension } from '../api/php.ts';
import type { Site } from '../api/sites.ts';
import { formatDateTime } from '../rules/dates.ts';
import { siteColumns } from './site-columns.ts';
import { sitesView } from './sites.ts';
import { NONE, type View } from './view.ts';

const { title, cache, phpVersion, phpMemory } = siteColumns;

export const cacheView: View<Site> = {
  title: 'Caching',
  purpose: 'A cached copy reaches visitors sooner than one that PHP must build.',
  empty: sitesView.empty,
  columns: [title],
  details: [
    cache,
    {
      label: 'Dev mode',
      text: ({ devModeUntil }) =>
        devModeUntil ? `until ${formatDateTime(devModeUntil)} UTC` : 'off',
    },
    { label: 'Proxy lock', text: ({ cloudflareLock }) => (cloudflareLock ? 'on' : 'off') },
  ],
  actions: [
    setCacheMode,
    purgeEverything,
    purgeTags,
    purgePages,
    startDevMode,
    endDevMode,
    optimizeWordpress,
    setCloudflareLock,
  ],
  notice: (site) => site.notice,
};

export const phpView: View<Site> = {
  title: 'PHP settings',
  purpose: 'They hold for the web, SSH and cron alike, and a change fails no request.',
  empty: sitesView.empty,
  columns: [title],
  details: [
    phpVersion,
    {
      label: 'Available',
      text: (site) => Object.values(site.phpVersions).join(', ') || NONE,
      dim: true,
    },
    phpMemory,
    { label: 'Largest upload', text: (site) => `${site.phpUploadLimit} MB` },
    { label: 'Time zone', text: (site) => site.timeZone },
    { label: 'Extensions', text: (site) => site.phpExtensions.join(', ') || NONE },
    {
      label: 'Error log',
      text: (site) => (site.separatePhpErrorLog ? 'separate' : 'combined'),
      staffOnly: true,
    },
    {
      label: 'Workers',
      text: (site) =>
        Object.values(WORKER_MEMBERS)
          .map((name) => `${WORKER_LABELS[name].toLowerCase()} ${site.phpWorkers[name]}`)
          .join(', '),
      staffOnly: true,
    },
  ],
  actions: [
    setPhpVersion,
    setPhpMemory,
    setUploadLimit,
    setTimeZone,
    enableExtensions,
    disableExtensions,
    resetOpcache,
    reloadSite,
    setErrorLog,
    setPhpWorkers,
  ],
  notice: (site) => site.notice,
};

export const extensionsView: View<PhpExtension> = {
  title: 'Extensions',
  purpose: 'What is built into PHP is always there, and not listed.',
  empty: 'This PHP has no extensions to switch.',
  columns: [
    { label: 'Name', text: ({ name }) => name },
    {
      label: 'State',
      text: ({ enabled }) => (enabled ? 'on' : 'off'),
      tone: ({ enabled }) => (enabled ? 'good' : 'neutral'),
    },
  ],
};
