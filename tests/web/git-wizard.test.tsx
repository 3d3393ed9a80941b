import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { button, expectAccessible, heading, logIn, useBrowser } from '../support/browser.ts';
import { gitHostOf } from '../support/git-host.ts';
import { createUser } from '../support/people.ts';
import { randomPublicKey } from '../support/ssh.ts';
import { KEYS, tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform();
const newPage = useBrowser();

async function scene() {
  const person = await createUser(platform);
  const site = await platform.createSite({ person });
  const host = await gitHostOf(platform);
  const repository = await host.repository({ 'index.php': '<?php echo "from git";' });
  const trust = async () => host.trust((await platform.show(site)).git.publickey);
  const open = async () => {
    const page = await logIn(
      await newPage(),
      platform.url,
      person,
      webPaths.git(site.boltId, site.id),
    );
    await page.getByText('No repository connected').waitFor();
    await page.getByRole('link', { name: 'Connect repository' }).click();
    return page;
  };
  const provide = async (page, url = repository.url) => {
    await page.getByLabel('SSH URL').fill(url);
    await button(page, 'Next').click();
  };
  const openTui = async () => {
    const tui = await tuiAs(platform, person);
    await tui.jump('sites');
    await tui.sees('Sites 1');
    await tui.press('R', 'n');
    return tui;
  };
  return { site, repository, trust, open, provide, openTui };
}

it('connects and deploys on the web', async () => {
  const { site, repository, trust, open, provide } = await scene();
  const page = await open();
  await provide(page, 'github.com/acme');
  await page.getByText('The SSH URL must be in a format').waitFor();
  await provide(page);
  await button(page, 'Test connection').click();
  await page.getByText('refused the deploy key').waitFor();
  await page.getByText((await platform.show(site)).git.publickey).waitFor();
  await expectAccessible(page);
  await trust();
  await button(page, 'Test connection').click();
  await page.getByText((await platform.show(site)).git.deploymentUrl).waitFor();
  await page.getByRole('link', { name: 'Quit and finish' }).click();
  await button(page, 'Deploy now').click();
  await button(page, 'Deployed').waitFor();
  await page.getByText(repository.first).waitFor();
  expect(await textAt(site.internalUrl)).toBe('from git');
  expect(page.errors).toEqual([]);
});

it('connects and deploys in the TUI', async () => {
  const { site, repository, trust, openTui } = await scene();
  const tui = await openTui();
  await tui.sees('~/site/public');
  await tui.sees('› SSH URL');
  await tui.press(repository.url, KEYS.enter, KEYS.enter, KEYS.enter);
  await tui.sees('Add the deploy key');
  await trust();
  await tui.press(KEYS.enter);
  await tui.sees('/v1/git-hooks/');
  await tui.press(KEYS.enter);
  await tui.sees('p deploy now');
  await tui.press('p');
  await tui.sees(`${repository.first.slice(0, 7)} is live.`);
  expect(await textAt(site.internalUrl)).toBe('from git');
});

it('resumes in the TUI what the web saved, and deleting the progress disconnects', async () => {
  const { site, open, provide, openTui } = await scene();
  const page = await open();
  await provide(page);
  await heading(page, 'Add the deploy key');
  await button(page, 'Quit').click();
  await button(page, 'Save and quit').click();
  await page.getByRole('link', { name: 'Continue setup' }).waitFor();
  const tui = await openTui();
  await tui.sees('Add the deploy key');
  await tui.press(KEYS.ctrlX, 'j', KEYS.enter);
  await tui.sees('Your progress has been deleted.');
  expect((await platform.show(site)).git).toBeNull();
});

it('needs no key for a public HTTPS URL', async () => {
  const { open, provide } = await scene();
  const page = await open();
  await provide(page, 'https://git.example.com/acme/site.git');
  await heading(page, 'The repository is connected');
  expect(await page.getByText('Deploy key', { exact: true }).count()).toBe(0);
  await page.getByRole('link', { name: 'Quit and finish' }).click();
  await page.getByText('the site needs no key').waitFor();
});

it('says what has failed, shows the saved cache mode again, and leaves a key that was not deleted', async () => {
  const person = await createUser(platform);
  const { boltId, id } = await platform.createSite({ person });
  const key = await person.client.call(api.ssh.addKey, { siteId: id, sshkey: randomPublicKey() });
  const page = await logIn(await newPage(), platform.url, person, webPaths.siteCache(boltId, id));
  await button(page, 'Purge everything').waitFor();
  await page.route('**/v1/**', (route) =>
    route.request().method() === 'GET'
      ? route.continue()
      : route.fulfill({ status: 409, json: { message: 'Not now.' } }),
  );
  await button(page, 'Purge everything').click();
  await page.getByText('Could not purge the cache.').waitFor();
  await page.getByRole('switch', { name: 'Dev mode' }).click();
  await page.getByText('Could not switch dev mode.').waitFor();
  expect(await page.getByRole('switch', { name: 'Dev mode' }).isChecked()).toBe(false);
  await page.getByRole('radio', { name: 'Full page cache' }).check();
  await button(page, 'Change cache mode').click();
  await page.getByText('Could not change the cache settings. Not now.').waitFor();
  expect(await page.getByRole('radio', { name: /^Static/ }).isChecked()).toBe(true);

  await page.goto(platform.url + webPaths.siteSshKey(boltId, id, key.id));
  await button(page, 'Delete key').click();
  await button(page.getByRole('dialog'), 'Delete key').click();
  await page.getByText('Could not delete the SSH key.').waitFor();
  await heading(page, 'Access');
  expect(page.url()).toBe(platform.url + webPaths.access(boltId, id));
});

it("shows a new database's password once, and downloads its dump", async () => {
  const { boltId, id: siteId } = await platform.createSite();
  const page = await logIn(
    await newPage(),
    platform.url,
    platform.admin,
    webPaths.createDatabase(boltId),
  );
  await page.getByLabel('Name').fill('orders');
  await button(page, 'Create database').click();
  await page.getByText('shown only once').waitFor();
  await expectAccessible(page);
  await page.reload();
  await page.getByRole('link', { name: 'orders' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export dump' }).click(),
  ]);
  expect(gunzipSync(readFileSync(await download.path())).toString()).toContain('-- Dump completed');

  await platform.admin.client.call(api.databases.create, { boltId, siteId, name: 'stock' });
  await page.goto(platform.url + webPaths.siteDatabases(boltId, siteId));
  await page.getByRole('row', { name: 'stock' }).getByRole('link', { name: 'Settings' }).click();
  await heading(page, 'stock');
});
