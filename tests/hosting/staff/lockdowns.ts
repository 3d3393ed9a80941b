import { beforeAll, describe, expect, it } from 'vitest';
import {
  liftLockdown,
  lockDownCustomer,
  switchLockdown,
} from '../../../src/core/actions/lockdowns.ts';
import { api } from '../../../src/core/api/registry.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { openSession } from '../../../src/terminal/session.ts';
import { throughCli, throughTui, throughWeb } from '../../parity/drivers.ts';
import { joinBolt } from '../../support/accounts.ts';
import { button, heading, logIn } from '../../support/browser.ts';
import { createUser } from '../../support/people.ts';
import { makeKey, sshClient } from '../../support/ssh.ts';
import { refusalOf } from '../../support/staff.ts';
import { textAt, visit } from '../../support/visit.ts';

export function testLockdowns({ platform, newPage, call, hasPhp, statusOf }) {
  describe('a lockdown', () => {
    let owner, site, neighbour, key, cronjob;

    beforeAll(async () => {
      owner = await createUser(platform, 'customer', 'Locked Shop');
      site = await platform.createSite({ person: owner, wordpress: true });
      neighbour = await platform.createSite({ person: await createUser(platform) });
      key = makeKey(platform.folder);
      for (const { id: siteId } of [site, neighbour])
        await call(api.ssh.addKey, { siteId, sshkey: key.publicKey });
      await call(api.sites.update, { siteId: site.id, cacheMode: 'all' });
      cronjob = await call(api.cronjobs.create, {
        siteId: site.id,
        schedule: '0 0 1 1 *',
        command: 'sleep 300',
      });
    });

    async function shellIn(target) {
      const session = sshClient(target, key).begin('ssh', 'echo in; cat');
      await expect.poll(() => session.output.stdout).toBe('in\n');
      return session;
    }

    const lastRun = async () =>
      (await call(api.cronjobs.history, { cronjobId: cronjob.id })).rows[0];

    async function state() {
      return {
        page: (await visit(`${site.internalUrl}/hello-world/`)).status,
        php: hasPhp(site),
        ssh: await sshClient(site, key).getsIn(),
        panel: (await refusalOf(owner.client.call(api.bolts.list, {}))).code,
        siteKey: (await refusalOf(openSession({ url: platform.url, token: site.apikey }))).code,
      };
    }

    it.each([
      ['TUI', throughTui],
      ['CLI', throughCli],
      ['web', throughWeb],
    ])('is made hard, switched to soft and lifted from the %s', async (_name, drive) => {
      const { customerId } = await call(api.users.show, { userId: owner.user.user_id });
      const perform = async (action, place, list, values) => {
        const [row] = (await call(list, { customerId })).rows;
        await drive({
          platform,
          newPage,
          action,
          person: platform.admin,
          row,
          values,
          place,
          path: webPaths[place],
        });
      };
      const open = { page: 200, php: true, ssh: true, panel: undefined, siteKey: undefined };
      const closed = { ssh: false, panel: 403001, siteKey: 403001 };
      const before = await platform.show(site);
      expect(await state()).toEqual(open);
      expect((await visit(`${site.internalUrl}/hello-world/`)).cache).toBe('HIT');
      const [session, neighbours] = [await shellIn(site), await shellIn(neighbour)];
      await call(api.cronjobs.run, { cronjobId: cronjob.id });

      await perform(lockDownCustomer, 'customers', api.users.listCustomers, {
        lockType: 'hard',
        comment: 'Spam',
      });
      await session.done;
      expect(await state()).toEqual({ page: 503, php: false, ...closed });
      expect(await textAt(site.internalUrl)).toContain('taken offline');
      await expect.poll(lastRun).toMatchObject({ reason: 'Its site was suspended.' });
      expect(await statusOf(neighbour)).toBe(200);
      neighbours.child.stdin.end('still here\n');
      expect((await neighbours.done).stdout).toBe('in\nstill here\n');

      await perform(switchLockdown, 'lockdown', api.lockdowns.list, { lockType: 'soft' });
      expect(await state()).toEqual({ page: 200, php: true, ...closed });

      await perform(liftLockdown, 'lockdown', api.lockdowns.list, {});
      expect(await state()).toEqual(open);
      expect(await platform.show(site)).toEqual(before);
    });

    it("that is soft ends the customer's shell on another's site too, and lifting leaves a disabled site so", async () => {
      const member = await joinBolt(platform, platform.admin, neighbour.boltId);
      const own = await platform.createSite({ person: member });
      const personal = makeKey(platform.folder);
      const { id: sshkey_id } = await member.client.call(api.ssh.addKey, {
        sshkey: personal.publicKey,
      });
      await member.client.call(api.ssh.grant, { siteId: neighbour.id, sshkey_id });
      await call(api.sites.update, { siteId: own.id, enabled: false });
      const client = sshClient(neighbour, personal);
      const session = client.begin('ssh', 'echo in; cat');
      await expect.poll(() => session.output.stdout).toBe('in\n');

      const customerId = member.user.account_id;
      await call(api.lockdowns.create, { customerId, lockType: 'soft' });
      await session.done;
      expect([await client.getsIn(), await sshClient(neighbour, key).getsIn()]).toEqual([
        false,
        true,
      ]);
      await call(api.lockdowns.lift, { customerId });
      expect([await client.getsIn(), await statusOf(own)]).toEqual([true, 503]);
    });

    it('sends the customer to the blocked page, from which signing out works', async () => {
      const person = await createUser(platform);
      await call(api.lockdowns.create, { customerId: person.user.account_id });
      const page = await logIn(await newPage(), platform.url, person);
      await heading(page, 'Your account is blocked');
      await button(page, 'Log out').click();
      await page.waitForURL('**/login');
    });
  });
}
