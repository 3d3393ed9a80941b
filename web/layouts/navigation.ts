import {
  Activity,
  ArchiveRestore,
  AtSign,
  Blocks,
  Boxes,
  Braces,
  ChartLine,
  ChartPie,
  Clock,
  Copy,
  CreditCard,
  Database,
  Gauge,
  GitBranch,
  Globe,
  House,
  KeyRound,
  LayoutDashboard,
  LockKeyhole,
  Mail,
  Network,
  Palette,
  Receipt,
  Rocket,
  ScrollText,
  Server,
  Settings,
  ShieldCheck,
  Signpost,
  SlidersHorizontal,
  Terminal,
  Truck,
  User,
  Users,
  UserX,
  Wrench,
  type LucideIcon,
} from 'lucide-react';
import { useLocation } from 'react-router';
import type { UserInfo } from '../../src/core/api/auth.ts';
import type { Bolt } from '../../src/core/api/bolts.ts';
import { admits, type Audience } from '../../src/core/rules/roles.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { useSession } from '../data/session.ts';
import { useScope } from './scopes.tsx';
import { useStaffItems } from './staff-navigation.ts';

export interface Crumb {
  readonly label: string;
  readonly to: string;
}

export interface NavItem extends Crumb {
  readonly icon: LucideIcon;
  readonly only?: Audience;
  /** It is for the sites of dedicated Bolts alone. */
  readonly dedicated?: true;
  /** A line stands above it. */
  readonly startsGroup?: true;
  /** A page that belongs to it, and whose address is not below its own. */
  readonly also?: string;
  readonly count?: number;
  readonly badge?: string;
}

/** What the sidebar and the breadcrumbs show in one part of the panel. */
export interface Section {
  readonly title?: string;
  /** The way here. The last is the sidebar's way back. */
  readonly above: readonly Crumb[];
  readonly items: readonly NavItem[];
}

const HOME = { label: 'Dashboard', to: webPaths.landing, icon: House };
const BOLTS = { label: 'Bolts', to: webPaths.bolts, icon: Boxes };
const MAIN: Section = {
  above: [],
  items: [
    HOME,
    BOLTS,
    { label: 'Domains', to: webPaths.allDomains, icon: AtSign },
    { label: 'CDN', to: webPaths.orders, icon: Network },
    { label: 'Security', to: webPaths.allSecurity, icon: ShieldCheck },
    { label: 'Invitations', to: webPaths.invitations, icon: Mail },
    { label: 'Jobs', to: webPaths.jobs, icon: Activity },
  ],
};

const ACCOUNT: Section = {
  title: 'Settings',
  above: [HOME],
  items: [
    { label: 'Profile', to: webPaths.account, icon: User },
    { label: 'Security & Password', to: webPaths.security, icon: LockKeyhole },
    { label: 'API tokens', to: webPaths.tokens, icon: KeyRound },
    { label: 'SSH keys', to: webPaths.sshKeys, icon: Terminal },
    { label: 'Appearance', to: webPaths.appearance, icon: Palette },
    { label: 'Delete account', to: webPaths.deleteAccount, icon: UserX },
  ],
};

function mainSection({ billing, account_id, account_bucket_id }: UserInfo): Section {
  const money: NavItem[] = billing
    ? [{ label: 'Billing', to: webPaths.billing, icon: Receipt }]
    : [];
  const bucket =
    account_bucket_id === null
      ? []
      : [{ label: 'Resource allocation', to: webPaths.allocation(account_id), icon: ChartPie }];
  return { ...MAIN, items: [...MAIN.items, ...money, ...bucket] };
}

function boltSection(id: number, { billing }: UserInfo, bolt?: Bolt): Section {
  const plan = {
    label: billing ? 'Plan and billing' : 'Plan',
    to: webPaths.plan(id),
    also: webPaths.changeStorage(id),
    icon: CreditCard,
  };
  const items = [
    { label: 'Overview', to: webPaths.bolt(id), icon: LayoutDashboard },
    { label: 'Sites', to: webPaths.sites(id), icon: Globe },
    { label: 'Databases', to: webPaths.databases(id), icon: Database },
    { label: 'Backups', to: webPaths.boltBackups(id), icon: ArchiveRestore },
    { label: 'Statistics', to: webPaths.statistics(id), icon: ChartLine },
    { label: 'Users and access', to: webPaths.members(id), icon: Users },
    ...(bolt?.permissions.includes('billing.read') ? [plan] : []),
    { label: 'Settings', to: webPaths.boltSettings(id), icon: Settings },
  ];
  return { title: bolt?.name ?? 'Bolt', above: [BOLTS], items };
}

export function siteSection(
  boltId: number,
  id: number,
  title = 'Site',
  boltName = 'Bolt',
): Section {
  const items: NavItem[] = [
    { label: 'Overview', to: webPaths.site(boltId, id), icon: LayoutDashboard },
    { label: 'Statistics', to: webPaths.siteStatistics(boltId, id), icon: ChartLine },
    { label: 'Logs', to: webPaths.logs(boltId, id), icon: ScrollText },
    { label: 'Mail', to: webPaths.siteMail(boltId, id), icon: Mail },
    { label: 'Domains', to: webPaths.domains(boltId, id), icon: AtSign, startsGroup: true },
    { label: 'Certificates', to: webPaths.certificates(boltId, id), icon: LockKeyhole },
    { label: 'Redirection', to: webPaths.redirection(boltId, id), icon: Signpost },
    { label: 'Going live', to: webPaths.goingLive(boltId, id), icon: Rocket },
    { label: 'Caching', to: webPaths.siteCache(boltId, id), icon: Gauge, startsGroup: true },
    { label: 'PHP settings', to: webPaths.php(boltId, id), icon: SlidersHorizontal },
    { label: 'Security', to: webPaths.siteSecurity(boltId, id), icon: ShieldCheck },
    { label: 'Databases', to: webPaths.siteDatabases(boltId, id), icon: Database },
    { label: 'Cronjobs', to: webPaths.cronjobs(boltId, id), icon: Clock },
    { label: 'Variables', to: webPaths.variables(boltId, id), icon: Braces },
    { label: 'Access', to: webPaths.access(boltId, id), icon: Terminal, startsGroup: true },
    { label: 'Git', to: webPaths.git(boltId, id), icon: GitBranch },
    { label: 'Backups', to: webPaths.backups(boltId, id), icon: ArchiveRestore },
    { label: 'Site copy', to: webPaths.siteCopy(boltId, id), icon: Copy, badge: 'Beta' },
    { label: 'Move in or out', to: webPaths.moving(boltId, id), icon: Truck },
    { label: 'Site settings', to: webPaths.siteSettings(boltId, id), icon: Settings },
    { label: 'Server', to: webPaths.siteServer(boltId, id), icon: Server, dedicated: true },
    {
      label: 'Add-ons',
      to: webPaths.addons(boltId, id),
      icon: Blocks,
      only: 'staff',
      startsGroup: true,
    },
    {
      label: 'Admin settings',
      to: webPaths.adminSettings(boltId, id),
      icon: Wrench,
      only: 'staff',
    },
  ];
  return { title, above: [BOLTS, { label: boltName, to: webPaths.bolt(boltId) }], items };
}

/** The longest of the section's addresses that the path is at or below. */
function itemAt(section: Section, path: string): NavItem | undefined {
  return section.items.findLast(
    ({ to, also }) => path === to || path === also || path.startsWith(`${to}/`),
  );
}

export function useSection(): { section: Section; current?: NavItem } {
  const { pathname } = useLocation();
  const { boltId, siteId, bolt, site } = useScope();
  const { role, user } = useSession();
  const tools = { title: 'Cloud tools', above: [HOME], items: useStaffItems() };
  let section: Section =
    [ACCOUNT, tools].find((candidate) => itemAt(candidate, pathname)) ?? mainSection(user);
  if (boltId)
    section = siteId
      ? siteSection(boltId, siteId, site.data?.title, site.data?.boltName)
      : boltSection(boltId, user, bolt.data);
  const items = section.items.filter(
    ({ only, dedicated }) => admits(only, role) && (!dedicated || site.data?.dedicated),
  );
  return { section: { ...section, items }, current: itemAt(section, pathname) };
}
