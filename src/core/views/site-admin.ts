import { reloadSite } from '../actions/php.ts';
import { ADDON_ACTIONS, SITE_ADMIN_ACTIONS } from '../actions/site-admin.ts';
import type { Addon } from '../api/addons.ts';
import type { Site } from '../api/sites.ts';
import { createdColumn } from './columns.ts';
import { tabsOn } from './filters.ts';
import { siteColumns } from './site-columns.ts';
import { sitesView } from './sites.ts';
import { statusColumn } from './status.ts';
import { NONE, type View } from './view.ts';

export const siteAdminView: View<Site> = {
  ...sitesView,
  title: 'Admin settings',
  purpose: 'Settings that only staff can change.',
  details: [
    siteColumns.title,
    statusColumn,
    { label: 'Reverse proxy', text: ({ reverseProxy }) => reverseProxy ?? NONE },
  ],
  actions: [...SITE_ADMIN_ACTIONS, reloadSite],
};

export const addonsView: View<Addon> = {
  title: 'Add-ons',
  purpose: 'What this site has beyond its plan.',
  empty: 'This site has no add-ons.',
  columns: [
    { label: 'Add-on', text: ({ name }) => name },
    { label: 'Effect', text: ({ description }) => description },
    {
      label: 'State',
      text: ({ enabled }) => (enabled ? 'on' : 'off'),
      tone: ({ enabled }) => (enabled ? 'good' : 'neutral'),
    },
    createdColumn,
  ],
  actions: ADDON_ACTIONS,
};

export const allSitesView: View<Site> = {
  ...sitesView,
  purpose: "Every customer's sites.",
  filters: [tabsOn('show', { all: 'All', disabled: 'Disabled' })],
};
