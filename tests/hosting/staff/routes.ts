import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../../src/core/api/registry.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { createBolt } from '../../support/api-server.ts';
import { makeCertificate } from '../../support/pem.ts';
import { createUser } from '../../support/people.ts';
import { randomPublicKey } from '../../support/ssh.ts';
import { tuiAs } from '../../support/tui.tsx';
import { visit } from '../../support/visit.ts';

export function testStaffRoutes({ platform, newPage, call }) {
  describe('each staff route', () => {
    const ADMIN_ONLY = [webPaths.sshManagement, webPaths.createStaffKey];
    let routes, staff, customer;

    beforeAll(async () => {
      [staff, customer] = [
        await createUser(platform, 'staff'),
        await createUser(platform, 'customer', 'A Route Shop'),
      ];
      const site = await platform.createSite({ person: customer, name: 'a-route' });
      const { id: siteId, boltId } = site;
      const { id: domainId } = await call(api.domains.create, {
        siteId,
        name: 'route.example.com',
      });
      await call(api.certificates.order, { domainId, type: 'SELF_SIGNED' });
      const soon = await call(api.domains.create, { siteId, name: 'soon.example.com' });
      await call(api.certificates.import, {
        domainId: soon.id,
        ...makeCertificate(platform.folder, { names: [soon.name], days: 9 }),
      });
      const { dbName } = await call(api.databases.create, { boltId, name: 'orders', siteId });
      await call(api.cronjobs.create, { siteId, schedule: '0 0 1 1 *', command: 'echo route' });
      await call(api.addons.add, { siteId, addon: 'storage' });
      await call(api.blocks.blockIp, { ipAddress: '0.1.2.3' });
      await call(api.blocks.blockAgent, { userAgent: 'ARouteBot' });
      const { id: sshkey_id } = await staff.client.call(api.ssh.addKey, {
        sshkey: randomPublicKey(),
        comment: 'desk key',
      });
      await staff.client.call(api.ssh.grant, { siteId, sshkey_id, reason: 'Ticket 8' });
      const { bolt: gone } = await createBolt(customer, { name: 'a-gone', site: false });
      await call(api.bolts.delete, { boltId: gone.id, cancelImmediately: true });
      await call(api.lockdowns.create, {
        customerId: (await createUser(platform)).user.account_id,
        comment: 'Route test',
      });
      await call(api.cloud.rebuild, { siteId });
      await visit(site.internalUrl, { localAddress: '127.0.6.6' });
      const { hostname, facts } = await call(api.servers.show, { serverId: 1 });
      const { user_id } = customer.user;
      // The web's path, what it must show, and the TUI's place.
      routes = [
        [webPaths.alerts, 'soon.example.com', 'alerts'],
        [webPaths.top, 'a-route', 'top'],
        [webPaths.certificateOrders, 'route.example.com', 'certificate-orders'],
        [webPaths.expiringSsl, 'soon.example.com', 'expiring-ssl'],
        [webPaths.customers, 'A Route Shop', 'customers'],
        [webPaths.customer(user_id), customer.email],
        [webPaths.customerBolts(user_id), 'a-route'],
        [webPaths.lockdown, 'Route test', 'lockdown'],
        [webPaths.createLockdown, 'A Route Shop'],
        [`${webPaths.dynamicRequests}?q=a-route`, 'A Route Shop', 'dynamic-requests'],
        [webPaths.accounts, 'A Route Shop', 'accounts'],
        [webPaths.allSites, 'a-route', 'sites'],
        [webPaths.shield, /Open support access\s*1/, 'access-overview'],
        [`${webPaths.shield}?show=unscanned`, 'not scanned', 'shield'],
        [webPaths.sshAccess, 'Ticket 8', 'ssh-access'],
        [webPaths.sshAccessTo(siteId), 'Ticket 8'],
        [webPaths.createSshAccess, 'desk key'],
        [webPaths.ipBlocks, '0.1.2.3', 'ip-blocks'],
        [webPaths.createIpBlock, hostname],
        [webPaths.userAgents, 'ARouteBot', 'user-agents'],
        [webPaths.createAgentBlock, hostname],
        [webPaths.edgeLog, 'No calls yet.', 'edge-logs'],
        [webPaths.rebuild, 'config of a-route', 'rebuild-config'],
        [webPaths.servers, 'public', 'servers'],
        [webPaths.createServer, 'Host name'],
        [webPaths.server(1), facts.versions.mariadb],
        [webPaths.serverBolts(1), 'a-route'],
        [webPaths.serverDatabases(1), dbName],
        [webPaths.serverCrons(1), 'echo route'],
        [webPaths.serverLogs(1), 'NOTICE'],
        [webPaths.editServer(1), hostname],
        [`${webPaths.lookup}?q=${dbName}`, customer.email],
        [`${webPaths.audit}?operation=lockdowns`, 'lockdowns.create', 'audit'],
        [webPaths.outbox, 'Lockdown: ', 'outbox'],
        [webPaths.staff, 'Admin', 'staff'],
        [webPaths.addons(boltId, siteId), 'More storage'],
        [webPaths.adminSettings(boltId, siteId), 'Disable site'],
        [webPaths.sshManagement, 'desk key', 'ssh-management'],
        [webPaths.createStaffKey, staff.email],
      ];
    });

    async function expectLanding(person, path) {
      const page = await newPage.as(person, platform.url + path);
      await expect.poll(() => page.url(), { message: path }).toBe(`${platform.url}/`);
    }

    it('opens with real data for staff, or for admins alone', async () => {
      for (const [path, content] of routes) {
        const isForAdmins = ADMIN_ONLY.includes(path);
        const page = await newPage.as(isForAdmins ? platform.admin : staff, platform.url + path);
        await expect
          .poll(() => page.locator('main').textContent(), { message: path })
          .toMatch(content);
        expect(page.errors, path).toEqual([]);
        if (isForAdmins) await expectLanding(staff, path);
      }
    });

    it('is counted by `staff overview`', async () => {
      const { meta } = await platform.admin.client.call(api.servers.list, {});
      expect((await platform.panel('staff overview')).stdout).toMatch(
        new RegExp(`^Servers\\t${meta.total}$[^]*^Lockdown\\t[1-9]`, 'm'),
      );
    });

    it('has its place in the TUI', async () => {
      const tui = await tuiAs(platform, platform.admin);
      for (const [path, content, place] of routes.filter((route) => route[2])) {
        await tui.jump(place);
        if (path.includes('?q=')) await tui.find('a-route');
        await tui.sees(content);
      }
      await tui.jump('lookup');
      await tui.press('route.example.com');
      await tui.sees(/a-route +A Route Shop/);
    });
  });
}
