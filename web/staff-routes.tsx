import type { ReactNode } from 'react';
import { Route } from 'react-router';
import { webPaths } from '../src/core/rules/web-paths.ts';
import { Guard } from './Guard.tsx';
import { later } from './later.tsx';
import { SiteScope } from './layouts/scopes.tsx';

type Pages = typeof import('./pages/staff/pages.ts');

export function staffPage(name: keyof Pages): ReactNode {
  return later((): Promise<Pages> => import('./pages/staff/pages.ts'), name);
}

function routesTo(pages: Readonly<Record<string, keyof Pages>>): ReactNode {
  return Object.entries(pages).map(([path, name]) => (
    <Route key={path} path={path} element={staffPage(name)} />
  ));
}

const SERVER = ':serverId';

export const STAFF_ROUTES = (
  <Route element={<Guard only="staff" />}>
    {routesTo({
      [webPaths.alerts]: 'Alerts',
      [webPaths.top]: 'TopPage',
      [webPaths.customers]: 'Customers',
      [webPaths.customer(':userId')]: 'CustomerPage',
      [webPaths.customerBolts(':userId')]: 'CustomerBolts',
      [webPaths.accounts]: 'Accounts',
      [webPaths.lockdown]: 'Lockdowns',
      [webPaths.createLockdown]: 'CreateLockdown',
      [webPaths.allSites]: 'AllSites',
      [webPaths.lookup]: 'Lookup',
      [webPaths.dynamicRequests]: 'DynamicRequests',
      [webPaths.servers]: 'Servers',
      [webPaths.createServer]: 'CreateServer',
      [webPaths.rebuild]: 'Rebuild',
      [webPaths.shield]: 'ShieldPage',
      [webPaths.ipBlocks]: 'IpBlocks',
      [webPaths.createIpBlock]: 'CreateIpBlock',
      [webPaths.userAgents]: 'AgentBlocks',
      [webPaths.createAgentBlock]: 'CreateAgentBlock',
      [webPaths.sshAccess]: 'SupportAccess',
      [webPaths.sshAccessTo(':siteId')]: 'SupportAccess',
      [webPaths.createSshAccess]: 'CreateSupportAccess',
      [webPaths.certificateOrders]: 'CertificateOrders',
      [webPaths.expiringSsl]: 'ExpiringSsl',
      [webPaths.plans]: 'Plans',
      [webPaths.staff]: 'Staff',
      [webPaths.outbox]: 'Outbox',
      [webPaths.audit]: 'AuditLog',
    })}
    <Route element={staffPage('ServerScope')}>
      {routesTo({
        [webPaths.server(SERVER)]: 'ServerOverview',
        [webPaths.serverBolts(SERVER)]: 'ServerBolts',
        [webPaths.serverDatabases(SERVER)]: 'ServerDatabases',
        [webPaths.serverCrons(SERVER)]: 'ServerCrons',
        [webPaths.serverForwards(SERVER)]: 'ServerForwards',
        [webPaths.serverLogs(SERVER)]: 'ServerLogs',
        [webPaths.editServer(SERVER)]: 'EditServer',
      })}
    </Route>
    <Route
      path={webPaths.edgeLog}
      element={later(() => import('./pages/cdn/pages.ts'), 'EdgeLog')}
    />
    <Route
      path={webPaths.cleanupQueue}
      element={later(() => import('./pages/security/pages.ts'), 'CleanupQueue')}
    />
    <Route
      path={webPaths.vulnerabilityFeed}
      element={later(() => import('./pages/security/pages.ts'), 'FeedPage')}
    />
    <Route element={<SiteScope />}>
      {routesTo({
        [webPaths.addons(':boltId', ':siteId')]: 'Addons',
        [webPaths.adminSettings(':boltId', ':siteId')]: 'AdminSettings',
      })}
    </Route>
    <Route element={<Guard only="admin" />}>
      {routesTo({
        [webPaths.sshManagement]: 'StaffKeys',
        [webPaths.createStaffKey]: 'CreateStaffKey',
      })}
    </Route>
  </Route>
);
