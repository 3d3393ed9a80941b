import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../../src/core/api/registry.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { button, expectAccessible, heading, logIn } from '../../support/browser.ts';
import { createUser } from '../../support/people.ts';
import { tuiAs } from '../../support/tui.tsx';

export function testActing({ platform, newPage, call }) {
  describe('staff who act for a customer', () => {
    let person, staff, site;
    beforeAll(async () => {
      [person, staff] = [
        await createUser(platform, 'customer', 'Helped Shop'),
        await createUser(platform, 'staff'),
      ];
      site = await platform.createSite({ person });
    });

    const lastEntry = async () =>
      (await call(api.audit.list, { customerId: person.user.account_id })).rows[0];
    const audited = (operation) => ({
      operation,
      actor: staff.email,
      actingFor: person.user.account_id,
    });

    it('are told so by the CLI, see what the customer sees, and are audited as themselves', async () => {
      const listed = await platform.panelAs(staff, `--as ${person.email} sites list --json`);
      expect([listed.stderr, listed.json.map(({ id }) => id)]).toEqual([
        `Acting for Helped Shop (${person.email}).\n`,
        [site.id],
      ]);
      await platform.panelAs(staff, `sites update ${site.id} --state staging --as ${person.email}`);
      expect(await lastEntry()).toMatchObject(audited('sites.update'));
    });

    it('have a standing banner in the TUI', async () => {
      const tui = await tuiAs(platform, staff);
      await tui.jump('customers');
      await tui.find('Helped');
      await tui.press('X');
      await tui.sees(/Acting for Helped Shop[^]*Bolts 1\b/);
      await tui.jump('sites');
      await tui.sees(/Acting for Helped Shop[^]*Sites 1\b/);
      await tui.press('X');
      await tui.sees(`${staff.email} (staff)`);
    });

    it('have a standing banner on the web', async () => {
      const page = await logIn(
        await newPage(),
        platform.url,
        staff,
        webPaths.customer(person.user.user_id),
      );
      await button(page, 'Act for customer').click();
      await heading(page, /, Helped$/);
      await page.goto(platform.url + webPaths.siteCache(site.boltId, site.id));
      await button(page, 'Purge everything').click();
      await expect.poll(lastEntry).toMatchObject(audited('cache.purge'));
      await expectAccessible(page, page.getByLabel('Acting for a customer'));
      expect(await button(page, 'More').count()).toBe(0);
      await page.goto(platform.url + webPaths.security);
      await button(page, 'Change password').and(page.locator(':disabled')).waitFor();
      await button(page, 'Stop acting').click();
      await heading(page, 'Helped Shop');
    });
  });
}
