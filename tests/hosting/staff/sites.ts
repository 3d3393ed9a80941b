import { expect, it } from 'vitest';
import { api } from '../../../src/core/api/registry.ts';
import { createUser } from '../../support/people.ts';
import { makeKey, sshClient } from '../../support/ssh.ts';
import { refusalOf } from '../../support/staff.ts';
import { KEYS, tuiAs } from '../../support/tui.tsx';
import { textAt } from '../../support/visit.ts';

export function testSiteTools({ platform, call, statusOf }) {
  it('an add-on raises what PHP really has, until it is turned off', async () => {
    const site = await platform.createSite({
      files: { 'index.php': '<?php echo ini_get("memory_limit");' },
    });
    const { id: addonId } = await call(api.addons.add, { siteId: site.id, addon: 'php-memory' });
    expect(await textAt(site.internalUrl)).toBe('768M');
    const usage = await call(api.statistics.siteUsage, { siteId: site.id });
    expect(usage.memory_limit).toEqual({ used: 768, available: 768 });
    await call(api.addons.update, { siteId: site.id, addonId, enabled: false });
    expect(await textAt(site.internalUrl)).toBe('256M');
  });

  it('support access opens a disabled site, and the customer sees whose it is and why', async () => {
    const [person, staff, key] = [
      await createUser(platform),
      await createUser(platform, 'staff'),
      makeKey(platform.folder),
    ];
    const site = await platform.createSite({ person });
    await call(api.sites.update, { siteId: site.id, enabled: false, disabledReason: 'Malware' });
    const { id: sshkey_id } = await call(api.ssh.addStaffKey, {
      userId: staff.user.user_id,
      sshkey: key.publicKey,
    });
    const grant = (more) =>
      staff.client.call(api.ssh.grant, { siteId: site.id, sshkey_id, ...more });
    expect(await refusalOf(grant())).toMatchObject({ status: 422 });
    await grant({ reason: 'Ticket 7', expiration: 3600 });
    expect([await statusOf(site), await sshClient(site, key).getsIn()]).toEqual([503, true]);
    const { stdout, stderr } = await platform.panelAs(person, `access show --site ${site.id}`);
    expect(stdout + stderr).toMatch(/Support\tTicket 7\t1 hour/);
    await call(api.users.deleteStaff, { userId: staff.user.user_id });
    expect(await sshClient(site, key).getsIn()).toBe(false);
  });

  it('a site that is down comes up on the home screen, leads to the site, and goes when it is back', async () => {
    const site = await platform.createSite();
    await platform.shell(site, 'cd ..; mv public away');
    const tui = await tuiAs(platform, platform.admin);
    await tui.sees(new RegExp(`Site down 1[^]*${site.title}.* site down`));
    await tui.press('g', KEYS.enter);
    await tui.sees(site.internalUrl);
    await platform.shell(site, 'cd ~/site; mv away public');
    await tui.press('0');
    await tui.sees('Needs attention');
    await tui.loses(/site down/i);
  });

  it("the audit log shows whole times and a block's address, and its JSON holds no escape code", async () => {
    const title = '\u009b2J\u202e';
    await refusalOf(call(api.bolts.create, { name: title }));
    const { stdout, json } = await platform.panel('staff audit --result refused --json');
    expect([json[0].input.name, /[\u009b\u202e]/.test(stdout)]).toEqual([title, false]);
    await call(api.blocks.blockIp, { ipAddress: '192.0.2.200', serverId: 1 });
    const tui = await tuiAs(platform, platform.admin);
    await tui.jump('audit');
    await tui.sees(/192\.0\.2\.200 .* done +\d{4}-\d\d-\d\d \d\d:\d\d/);
  });
}
