import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../../src/core/api/registry.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { button, heading } from '../../support/browser.ts';
import { recorded } from '../../support/processes.ts';
import { KEYS, pressUntil, tuiAs } from '../../support/tui.tsx';
import { textAt, visit } from '../../support/visit.ts';

export function testEdge({ platform, newPage, other, call, statusOf }) {
  describe('the edge', () => {
    let site;
    beforeAll(async () => void (site = await platform.createSite({ files: { 'a.css': 'a' } })));

    const from = (localAddress) => statusOf(site, { localAddress });
    const claimed = (address) =>
      statusOf(site, { localAddress: '127.0.9.1', headers: { 'cf-connecting-ip': address } });
    const as = (agent) => statusOf(site, { headers: { 'user-agent': agent } });

    it('turns away a blocked address or range, cached or not, and no other, also after a restart', async () => {
      const file = (localAddress) => visit(`${site.internalUrl}/a.css`, { localAddress });
      await file('127.0.1.127');
      await platform.json('staff ip-blocks create 127.0.1.0/25 --reason test');
      await call(api.blocks.blockIp, { ipAddress: '2001:db8:5::/64', serverId: 1 });
      const answers = async () => [
        (await file('127.0.1.127')).status,
        await from('127.0.1.128'),
        await claimed('2001:db8:5:0:ffff:ffff:ffff:ffff'),
        await claimed('2001:db8:5:1::'),
      ];
      expect(await answers()).toEqual([403, 200, 403, 200]);
      const before = recorded(platform.data).haproxy.main.pid;
      await platform.json('staff servers restart 1 haproxy --yes');
      expect(recorded(platform.data).haproxy.main.pid).not.toBe(before);
      expect(await answers()).toEqual([403, 200, 403, 200]);
      await platform.json('staff ip-blocks delete 127.0.1.5/25');
      expect(await answers()).toEqual([200, 200, 403, 200]);
    });

    it('turns away a blocked user agent, whatever signs it holds, and no other', async () => {
      for (const userAgent of ['Greedy Bot/2 (+a;b "c" \\d #e)', 'scan*er'])
        await call(api.blocks.blockAgent, { userAgent });
      const agents = [
        'x greedy bot/2 (+A;b "c" \\d #e) y',
        'SCANNER',
        'Greedy Bot/2',
        'er scan',
        '',
      ];
      expect(await Promise.all(agents.map(as))).toEqual([403, 403, 200, 200, 200]);
    });

    it("ends a block on time, and keeps another server's to that one", async () => {
      const { id: serverId } = await call(api.servers.create, { hostname: 'web2.example.com' });
      await call(api.blocks.blockIp, { ipAddress: '127.0.2.1', serverId });
      await call(api.blocks.blockIp, { ipAddress: '127.0.2.2', expiration: 4 });
      expect([await from('127.0.2.1'), await from('127.0.2.2')]).toEqual([200, 403]);
      await expect.poll(() => from('127.0.2.2')).toBe(200);
      expect((await call(api.blocks.listIps, { q: '127.0.2.2' })).rows).toEqual([]);
    });

    it('asks for a typed confirmation before it turns everyone away', async () => {
      const asked = await platform.panel('staff ip-blocks create 0.0.0.0/0');
      expect([asked.code, asked.stderr, await from('127.0.3.1')]).toEqual([
        2,
        expect.stringContaining('--confirm EVERYONE'),
        200,
      ]);
      const tui = await tuiAs(platform, platform.admin);
      await tui.jump('user-agents');
      await tui.press('n', 'Mozilla', ...Array(4).fill(KEYS.enter));
      await tui.sees('This matches ordinary browsers.');
      await tui.press('yes', KEYS.enter);
      await tui.sees('You must confirm by entering EVERYONE.');
      const page = await newPage.as(platform.admin, platform.url + webPaths.createIpBlock);
      await page.getByLabel('IP address').fill('0.0.0.0/0');
      await button(page, 'Block address').click();
      await page.getByLabel('Type "EVERYONE" to confirm').fill('EVERYONE');
      await button(page.getByRole('dialog'), 'Block address').click();
      await heading(page, 'IP blocks');
      expect(await from('127.0.3.1')).toBe(403);
      await call(api.blocks.unblockIp, {
        blockId: (await call(api.blocks.listIps, { name: '0.0.0.0/0' })).rows[0].id,
      });
    });

    it('shows the busiest in `top`, where a key blocks one, and lets no escape code through', async () => {
      const flood = { localAddress: '127.0.4.4', headers: { 'user-agent': 'Flood "1" #2' } };
      for (let count = 0; count < 80; count++) await statusOf(site, flood);
      await as('\u009b31mred');
      const first = async () =>
        (await call(api.cloud.top)).userAgents.find(({ name }) => name.startsWith('Flood'));
      await expect.poll(first).toMatchObject({ name: 'Flood "1" #2', requests: 80, refused: 0 });
      const { stdout } = await platform.panel('staff top');
      expect(stdout).toMatch(
        new RegExp(`^sites\t${site.title}[^]*^addresses\t127.0.4.4\t80\t`, 'm'),
      );
      expect(stdout).not.toContain('\u009b');
      const tui = await tuiAs(platform, platform.admin);
      await tui.press('5', '\t');
      await tui.sees(/127\.0\.4\.4 +80/);
      await pressUntil(tui, 'j', /› 127\.0\.4\.4/);
      await tui.press('b', ...Array(4).fill(KEYS.enter));
      await tui.sees('127.0.4.4 is blocked on all servers.');
      expect(await from('127.0.4.4')).toBe(403);
    });

    it('passes a site on to its reverse proxy, and stops a loop', async () => {
      const proxy = (reverseProxy) => call(api.sites.update, { siteId: site.id, reverseProxy });
      await proxy(other.url);
      expect(await textAt(`${site.internalUrl}/a.css?b`, { localAddress: '127.0.5.5' })).toBe(
        'from the other machine',
      );
      expect(other.received).toMatchObject([
        {
          url: '/a.css?b',
          headers: { host: new URL(site.internalUrl).host, 'x-forwarded-for': '127.0.5.5' },
        },
      ]);
      await proxy(platform.address('127.0.0.1'));
      expect(await statusOf(site)).toBe(508);
      // No public authority has signed the edge's own certificate.
      await proxy(platform.address('127.0.0.1', 'https'));
      expect(await statusOf(site)).toBe(503);
      await proxy('');
      expect(await textAt(`${site.internalUrl}/a.css`)).toBe('a');
    });
  });
}
