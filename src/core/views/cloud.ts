import type { BoltRequests, CloudAccount, LookupMatch, Shield } from '../api/cloud.ts';
import type { Audience } from '../rules/roles.ts';
import { formatLimit, UNLIMITED } from '../rules/units.ts';
import { webPaths } from '../rules/web-paths.ts';
import { createdColumn } from './columns.ts';
import { NONE, type Column, type View } from './view.ts';

export const accountsView: View<CloudAccount> = {
  title: 'Accounts',
  purpose: "What owns Bolts: each customer's account, and the provider's own.",
  empty: 'No accounts.',
  columns: [
    { label: 'Account', text: ({ name }) => name, sort: 'title' },
    { label: 'Owner', text: ({ email }) => email, copy: true },
    { label: 'Type', text: ({ accountType }) => accountType },
    { label: 'Currency', text: ({ currency }) => currency, dim: true, minor: true },
    { label: 'Bolts', text: ({ boltCount }) => `${boltCount}` },
    { label: 'Sites', text: ({ siteCount }) => `${siteCount}` },
    { ...createdColumn, sort: 'date' },
  ],
};

export const dynamicRequestsView: View<BoltRequests> = {
  title: 'Dynamic requests',
  purpose: 'The requests that PHP answered in a calendar month, by Bolt.',
  empty: 'No Bolts yet.',
  columns: [
    { label: 'Bolt', text: ({ name }) => name },
    { label: 'Customer', text: ({ customerName }) => customerName },
    { label: 'Plan', text: ({ planName }) => planName },
    { label: 'Month', text: ({ month }) => month, dim: true },
    {
      label: 'Requests',
      text: ({ dynamicRequests, allowance }) =>
        `${formatLimit(dynamicRequests)} of ${formatLimit(allowance).toLowerCase()}`,
      tone: ({ dynamicRequests, allowance }) =>
        allowance !== UNLIMITED && dynamicRequests > allowance ? 'bad' : 'neutral',
    },
  ],
  filters: [{ name: 'month', label: 'Month', hint: 'As YYYY-MM', kind: 'text', optional: true }],
};

export const lookupView: View<LookupMatch> = {
  title: 'Lookup',
  purpose: 'Find whose a database, a domain or an internal name is.',
  empty: "Search for a database's name or user, a domain or an internal name.",
  needsSearch: true,
  columns: [
    { label: 'Bolt', text: ({ boltName, archived }) => boltName + (archived ? ' (archived)' : '') },
    { label: 'Customer', text: ({ customerName }) => customerName },
    { label: 'Email', text: ({ email }) => email, copy: true, minor: true },
    { label: 'Databases', text: ({ databases }) => databases.join(', ') || NONE },
    { label: 'Sites', text: ({ sites }) => sites.join(', ') || NONE },
    { label: 'Server', text: ({ serverName }) => serverName, dim: true },
  ],
};

interface ShieldColumn extends Column<Shield> {
  /** The page that has more on it. */
  readonly path: string;
  readonly only?: Audience;
}

function counted(label: string, key: keyof Shield, path: string, only?: Audience): ShieldColumn {
  return { label, path, only, text: (shield) => formatLimit(shield[key]) };
}

export const SHIELD_COLUMNS: readonly [ShieldColumn, ...ShieldColumn[]] = [
  counted('Lockdowns', 'lockdowns', webPaths.lockdown),
  counted('Disabled sites', 'disabledSites', `${webPaths.allSites}?show=disabled`),
  counted('IP blocks', 'ipBlocks', webPaths.ipBlocks),
  counted('User-agent blocks', 'userAgentBlocks', webPaths.userAgents),
  counted('Open support access', 'supportGrants', webPaths.sshAccess),
  counted('Staff SSH keys', 'staffKeys', webPaths.sshManagement, 'admin'),
  counted('Staff without MFA', 'staffWithoutMfa', webPaths.staff),
  counted(
    'Failed sign-ins in 24 hours',
    'failedSignIns',
    `${webPaths.audit}?result=refused&operation=auth.login`,
  ),
];

export const shieldView: View<Shield> = {
  title: 'Security overview',
  purpose: 'Who is shut out, and who can get in.',
  empty: '',
  columns: SHIELD_COLUMNS,
};
