import { devModeNotice, purgeEverything, setCacheMode } from '../actions/cache.ts';
import { addDomain } from '../actions/domains.ts';
import { GOING_LIVE_ACTIONS } from '../actions/going-live.ts';
import { importSite } from '../actions/moving.ts';
import {
  deleteRedirect,
  forceHttps,
  forceHttpsTo,
  redirectToDomain,
} from '../actions/redirects.ts';
import {
  deleteSite,
  deleteSiteWithoutBackup,
  refreshApiKey,
  renameSite,
  setSiteState,
  setTimeZone,
} from '../actions/sites.ts';
import { resetSshPassword, setSshAccess, sshCommand } from '../actions/ssh.ts';
import { installWordpress, showWordpressPassword } from '../actions/wordpress.ts';
import type { Site } from '../api/sites.ts';
import { backupNotice } from '../rules/backups.ts';
import { formatDateTime } from '../rules/dates.ts';
import { holdNotice, passwordNotice } from '../rules/going-live.ts';
import { httpsTarget, originUrl, proxyNotice } from '../rules/redirects.ts';
import { MAIL_ROUTE_WORDS } from '../rules/site-mail.ts';
import { createdColumn, locationColumn } from './columns.ts';
import { lockColumns } from './going-live.ts';
import { siteColumns, sitesTable } from './site-columns.ts';
import { statusColumn } from './status.ts';
import { NONE, type View } from './view.ts';

const { title, bolt, state, address, secureAddress, webRoot, cache, phpVersion, phpMemory } =
  siteColumns;

export const sitesView: View<Site> = {
  ...sitesTable,
  purpose: 'Each site has its own files, address and PHP.',
  empty: 'No sites yet.',
  details: [
    title,
    bolt,
    state,
    {
      ...statusColumn,
      text: (site) => statusColumn.text(site) + (site.isLegacy ? ', as a legacy site' : ''),
    },
    address,
    secureAddress,
    siteColumns.domains,
    { label: 'Primary domain', text: (site) => site.primaryDomain },
    siteColumns.redirect,
    webRoot,
    locationColumn,
    cache,
    phpVersion,
    phpMemory,
    { label: 'SSH', text: (site) => (site.ssh ? sshCommand(site) : 'off') },
    siteColumns.git,
    { label: 'Mail', text: (site) => MAIL_ROUTE_WORDS[site.mailRoute] },
    ...lockColumns,
    {
      label: 'Last backup',
      text: ({ backedUpAt }) => (backedUpAt ? `${formatDateTime(backedUpAt)} UTC` : 'none yet'),
    },
    { label: 'Time zone', text: (site) => site.timeZone },
    createdColumn,
  ],
  actions: [
    renameSite,
    setSiteState,
    setCacheMode,
    purgeEverything,
    addDomain,
    forceHttps,
    forceHttpsTo,
    redirectToDomain,
    deleteRedirect,
    setSshAccess,
    resetSshPassword,
    setTimeZone,
    refreshApiKey,
    importSite,
    installWordpress,
    showWordpressPassword,
    ...GOING_LIVE_ACTIONS,
    deleteSite,
    deleteSiteWithoutBackup,
  ],
  notice: (site) =>
    site.notice ??
    holdNotice(site) ??
    proxyNotice(site) ??
    backupNotice(site) ??
    passwordNotice(site) ??
    devModeNotice(site),
  sharedNotice: ({ enabled, title, notice }) => (enabled && notice ? `${title}: ${notice}` : null),
};

export const redirectsView: View<Site> = {
  ...sitesView,
  details: [
    title,
    { label: 'Force HTTPS', text: (site) => httpsTarget(site) ?? (site.forceHTTPS ? 'on' : 'off') },
    {
      label: 'Redirect to',
      text: ({ forceDomain }) => (forceDomain ? originUrl(forceDomain) : NONE),
    },
  ],
};

export const boltSitesView: View<Site> = {
  ...sitesView,
  columns: [title, state, statusColumn, address, { ...createdColumn, sort: 'date' }],
};
