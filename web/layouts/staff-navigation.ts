import {
  Activity,
  Archive,
  Ban,
  BellRing,
  Bot,
  Bug,
  Building2,
  CalendarClock,
  ChartLine,
  FileBadge,
  Gauge,
  Globe,
  KeyRound,
  Lock,
  Mail,
  Network,
  Rss,
  ScrollText,
  Search,
  Server,
  Shield,
  ShieldUser,
  Tags,
  Terminal,
  Users,
  Wrench,
} from 'lucide-react';
import { cloudApi } from '../../src/core/api/cloud.ts';
import { admits } from '../../src/core/rules/roles.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { useSession } from '../data/session.ts';
import { useRead } from '../data/use-read.ts';
import type { NavItem } from './navigation.ts';

/** The cloud tools that are open to the visitor, for the More menu and the sidebar. */
export function useStaffItems(): NavItem[] {
  const { role, client } = useSession();
  const overview = useRead(cloudApi.overview, {}, { enabled: client.asStaff }).data;
  const alerts = Object.values(overview?.alerts ?? {}).reduce((sum, count) => sum + count, 0);
  const items: NavItem[] = [
    { label: 'Needs attention', to: webPaths.alerts, icon: BellRing, count: alerts },
    { label: 'Traffic', to: webPaths.top, icon: Gauge },
    { label: 'Lookup', to: webPaths.lookup, icon: Search },
    { label: 'Customers', to: webPaths.customers, icon: Users, startsGroup: true },
    { label: 'Accounts', to: webPaths.accounts, icon: Building2 },
    { label: 'Plans', to: webPaths.plans, icon: Tags },
    { label: 'Lockdown', to: webPaths.lockdown, icon: Lock },
    { label: 'Sites', to: webPaths.allSites, icon: Globe, startsGroup: true },
    { label: 'Dynamic requests', to: webPaths.dynamicRequests, icon: ChartLine },
    { label: 'Bolt archive', to: webPaths.archive, icon: Archive },
    { label: 'Servers', to: webPaths.servers, icon: Server },
    { label: 'Rebuild sites config', to: webPaths.rebuild, icon: Wrench },
    { label: 'Certificate orders', to: webPaths.certificateOrders, icon: FileBadge },
    {
      label: 'Expiring SSL',
      to: webPaths.expiringSsl,
      icon: CalendarClock,
      count: overview?.expiringCertificates,
    },
    { label: 'Security overview', to: webPaths.shield, icon: Shield, startsGroup: true },
    { label: 'Cleanup queue', to: webPaths.cleanupQueue, icon: Bug },
    { label: 'Vulnerability feed', to: webPaths.vulnerabilityFeed, icon: Rss },
    { label: 'IP blocks', to: webPaths.ipBlocks, icon: Ban },
    { label: 'User-agent blocks', to: webPaths.userAgents, icon: Bot },
    { label: 'SSH access', to: webPaths.sshAccess, icon: Terminal, startsGroup: true },
    { label: 'SSH management', to: webPaths.sshManagement, icon: KeyRound, only: 'admin' },
    { label: 'Staff', to: webPaths.staff, icon: ShieldUser },
    { label: 'Audit log', to: webPaths.audit, icon: ScrollText, startsGroup: true },
    { label: 'Edge log', to: webPaths.edgeLog, icon: Network },
    { label: 'Outbox', to: webPaths.outbox, icon: Mail },
    { label: 'All jobs', to: webPaths.jobs, icon: Activity },
  ];
  return items.filter(({ only = 'staff' }) => admits(only, role));
}
