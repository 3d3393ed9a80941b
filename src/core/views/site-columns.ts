// Apart from the views, whose actions the web's dashboard does not load.
import { labelOf } from '../actions/action.ts';
import { cacheChoices } from '../actions/cache.ts';
import { STATE_CHOICES } from '../rules/site-states.ts';
import type { Site } from '../api/sites.ts';
import { httpsTarget, originUrl } from '../rules/redirects.ts';
import { siteStateTone, statusColumn } from './status.ts';
import { NONE, type Column, type View } from './view.ts';

function httpsText(site: Site): string {
  const target = httpsTarget(site);
  return target ? `to HTTPS at ${target}` : 'to HTTPS';
}

export const siteColumns = {
  title: { label: 'Name', text: (site) => site.title, sort: 'title' },
  bolt: { label: 'Bolt', text: (site) => site.boltName },
  state: {
    label: 'State',
    text: (site) => labelOf(STATE_CHOICES, site.state),
    tone: siteStateTone,
  },
  address: { label: 'Address', text: (site) => site.primaryUrl, copy: true },
  secureAddress: { label: 'Internal HTTPS', text: (site) => site.internalHttpsUrl, copy: true },
  webRoot: { label: 'Web root', text: (site) => site.webRoot, copy: true },
  domains: { label: 'Domains', text: (site) => site.domains.join(', ') },
  redirect: {
    label: 'Redirect',
    text: (site) =>
      site.forceDomain ? originUrl(site.forceDomain) : site.forceHTTPS ? httpsText(site) : NONE,
  },
  cache: { label: 'Cache', text: (site) => labelOf(cacheChoices(site), site.cacheMode) },
  git: {
    label: 'Git',
    text: ({ git }) => (git ? `${git.repodef} (${git.branch})` : 'not connected'),
  },
  phpVersion: { label: 'PHP version', text: (site) => site.phpVersion ?? NONE },
  phpMemory: { label: 'PHP memory', text: (site) => `${site.phpMemoryLimit} MB` },
} satisfies Record<string, Column<Site>>;

const { title, bolt, state, address } = siteColumns;

export const sitesTable: Pick<View<Site>, 'title' | 'columns'> = {
  title: 'Sites',
  columns: [title, bolt, state, statusColumn, { ...address, minor: true }],
};
