import {
  deleteExemptPath,
  disableModule,
  editCountries,
  enableModule,
  unblockIpOnSite,
} from '../actions/protections.ts';
import type { CountryList, ExemptPath, ProtectionModule, SiteIpBlock } from '../api/protections.ts';
import { COUNTRY_CREDIT, type CountryMode } from '../rules/block-lists.ts';
import { byColumn, createdColumn } from './columns.ts';
import { NONE, type Column, type View } from './view.ts';

export const siteIpBlocksView: View<SiteIpBlock> = {
  title: 'IP blocks',
  purpose: 'Addresses that get a 403 from this site.',
  empty: 'No address is blocked.',
  columns: [
    { label: 'IP address', text: ({ ipAddress }) => ipAddress },
    { label: 'Reason', text: ({ reason }) => reason || NONE },
    byColumn,
    createdColumn,
  ],
  actions: [unblockIpOnSite],
};

const WHO: Record<CountryMode, string> = {
  off: 'everyone',
  block: 'all but these',
  allow: 'only these',
};

export const countryListsView: View<CountryList> = {
  title: 'Countries',
  purpose: `Each domain has its own list. ${COUNTRY_CREDIT}`,
  empty: 'The site has no domain.',
  columns: [
    { label: 'Domain', text: ({ domain }) => domain },
    { label: 'Who gets in', text: ({ mode }) => WHO[mode] },
    { label: 'Countries', text: ({ countries }) => countries.join(' ') || NONE },
  ],
  actions: [editCountries],
};

export const exemptPathsView: View<ExemptPath> = {
  title: 'Exempt paths',
  purpose: "Paths that stay open in spite of the site's block lists, such as payment callbacks.",
  empty: 'No path is exempt. Add those that a payment provider calls.',
  columns: [{ label: 'Path', text: ({ path }) => path }, createdColumn],
  actions: [deleteExemptPath],
};

export const moduleState: Column<ProtectionModule> = {
  label: 'State',
  text: ({ enabled }) => (enabled ? 'on' : 'off'),
  tone: ({ enabled }) => (enabled ? 'good' : 'neutral'),
};

export const modulesView: View<ProtectionModule> = {
  title: 'Protection modules',
  purpose: 'Each closes one way into a WordPress site, on all of its domains.',
  empty: '',
  columns: [
    { label: 'Module', text: ({ module }) => module },
    moduleState,
    { label: 'What it does', text: ({ description }) => description, dim: true },
  ],
  actions: [enableModule, disableModule],
};
