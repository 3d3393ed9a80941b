import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { runSql } from '../parity/scenes.ts';
import { createBolt } from '../support/api-server.ts';
import {
  button,
  expectAccessible,
  heading,
  logIn,
  reopenAt,
  store,
  useBrowser,
} from '../support/browser.ts';
import { folderWith } from '../support/folders.ts';
import { IS_LONG } from '../support/long.ts';
import { SHELL } from '../support/malware.ts';
import { createUser } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { giveAddons } from '../support/security.ts';
import { makeKey, randomPublicKey } from '../support/ssh.ts';
import { runningForFile } from '../support/use-platform.ts';
import { pluginFile, useVulnerabilities } from '../support/vulnerabilities.ts';
import { FOR_ADMINS, FOR_EVERY_ROLE, FOR_GUESTS, FOR_STAFF, LEADING_ON } from './v1-routes.ts';

const platform = new Platform();
useVulnerabilities(platform);
runningForFile(platform);
const newPage = useBrowser();
const PHONE = { viewport: { width: 375, height: 700 } };
const NARROWEST_FOR_TABLES = { width: 1024, height: 720 };
const MARKUP = '<img src=x onerror=alert(1)> & "Co"';
/** The DNS check answers 422 for a domain that points elsewhere, and Chromium logs that. */
const errorsOf = (page) => page.errors.filter((error) => !error.includes('status of 422'));
const open = async (person, path, options) =>
  logIn(await newPage(options), platform.url, person, path);

function expectToFit(page) {
  const excess = () => page.evaluate('document.documentElement.scrollWidth - innerWidth');
  return expect.poll(excess, { message: page.url() }).toBeLessThanOrEqual(0);
}

describe('every page', () => {
  let paths;
  beforeAll(async () => {
    const { id, boltId } = await platform.createSite({ name: MARKUP, wordpress: true });
    await platform.json(
      `bolts users invite ${'long-name-'.repeat(4)}@example.com --bolt ${boltId}`,
    );
    // These lead elsewhere at once, and have tests of their own.
    const { login, auth, blocked, signup, postSignup, sso, siteRedirect, userProfile } = webPaths;
    const passing = [
      webPaths.billing,
      login,
      auth,
      blocked,
      signup,
      postSignup,
      sso,
      siteRedirect,
      userProfile,
    ];
    const { json: domain } = await platform.panel(
      `domains add ${'long-name-'.repeat(5)}x.com --site ${id} --ssl self-signed --json`,
    );
    await platform.panel(`certs order ${domain.name} --challenge http`);
    await platform.panel(`ssh-keys add ${makeKey(platform.folder).path}.pub --site ${id}`);
    await platform.panel([
      'cron',
      'create',
      '--site',
      `${id}`,
      '--schedule',
      '*/5 * * * *',
      '--command',
      'true',
    ]);
    await platform.panel(
      `git connect git@git.example.com:${'long-name/'.repeat(8)}site.git --site ${id}`,
    );
    await platform.panel(`deploy ${folderWith(platform.folder, { 'a.txt': 'a' })} --site ${id}`);
    await platform.panel(`cdn create ${domain.name}`);
    await platform.json(`backups create --site ${id} --note ${'long-name-'.repeat(5)}`);
    await platform.json(`mail test --site ${id}`);
    await platform.writeFile({ id }, `${'long-name-'.repeat(9)}${MARKUP}.php`, SHELL);
    await giveAddons(platform.admin.client, { id }, 'malware');
    await platform.json(`security scan ${id}`);
    await platform.json(`security cleanup request ${id}`);
    await platform.json(`sites lock ${id}`);
    await platform.json(`sites hold ${id} --yes`);
    const { user, client } = await createUser(platform, 'customer', MARKUP);
    runSql(platform, 'update customers set had_trial = 1 where id = ?', user.account_id);
    const { bolt: billed } = await createBolt(
      { client },
      { name: `${MARKUP} 2`, plan: 'pro', site: false },
    );
    // This leaves an invoice and a credit note, and the server with one customer's Bolts.
    await platform.json(`staff transfer ${billed.id} --to ${platform.admin.email} --yes`);
    await platform.json(`staff customers bucket ${user.account_id} --sites 5`);
    await platform.json('staff servers update 1 --dedicated');
    const customer = await createUser(platform, 'customer', MARKUP);
    await platform.json(`staff lockdown create ${customer.email}`);
    await giveAddons(platform.admin.client, { id }, 'vulnerabilities');
    await platform.writeFile(
      { id },
      'wp-content/plugins/contact-form.php',
      pluginFile(MARKUP, '1.0'),
    );
    await platform.json(`security vulnerabilities check --site ${id}`);
    const special = {
      vulnerability: [boltId, id, 1],
      invoice: [1],
      checkout: [1],
      allocation: [user.account_id],
      siteSshKey: [boltId, id, 1],
      siteDatabase: [boltId, id, 1],
      siteMailItem: [boltId, id, 1],
      database: [boltId, 1],
      backup: [boltId, 1],
      detection: [1],
      malwareScan: [boltId, id, 1],
      sshKey: [1],
      member: [boltId, 1],
      job: [1],
      boltsOf: [1],
      customer: [customer.user.user_id],
      customerBolts: [customer.user.user_id],
      cdnWizardFor: [domain.id, webPaths.orders],
      securityCheckoutFor: [domain.id],
    };
    const argumentsOf = (name) => special[name] ?? [boltId, id, domain.name, domain.id];
    paths = Object.entries({
      ...webPaths,
      securityPaid: `${webPaths.securityPaid}?domain=${domain.id}`,
    })
      .map(([name, path]) => (typeof path === 'string' ? path : path(...argumentsOf(name))))
      .filter(
        (path) =>
          ![...passing, webPaths.transfer(boltId), webPaths.databaseResult(boltId)].includes(path),
      );
  });

  it('is served at its own address', async () => {
    const answerAt = async (path) => {
      const response = await fetch(platform.url + path, { headers: { accept: 'text/html' } });
      return [response.status, await response.text()];
    };
    const [, app] = await answerAt('/');
    for (const path of paths) expect(await answerAt(path), path).toEqual([200, app]);
  });

  it("includes each address of a v1 panel, so that the admin's turn below draws them all", () => {
    const isDrawn = (route) => {
      const pattern = route.replace('?', '\\?').replace(/:\w+/g, '(\\d+|[^/]+\\.com)');
      return paths.some((path) => new RegExp(`^${pattern}$`).test(path));
    };
    const routes = [...FOR_EVERY_ROLE, ...FOR_STAFF, ...FOR_ADMINS];
    expect(routes.filter((route) => !isDrawn(route))).toEqual([]);
  });

  afterAll(() => platform.json('staff servers update 1 --no-dedicated'));

  it(
    'is accessible, fits the window and logs no error, in light on a desktop and in dark on a phone',
    { timeout: 480_000 },
    async () => {
      const page = await open(platform.admin, webPaths.appearance);
      const scheme = () => page.evaluate('getComputedStyle(document.documentElement).colorScheme');
      await page.getByRole('radio', { name: 'Dark' }).check();
      expect(await scheme()).toBe('dark');
      const looks = Object.entries({ dark: PHONE.viewport, light: page.viewportSize() });

      for (const path of paths) {
        await reopenAt(page, path);
        await page.getByRole('heading', { level: 1 }).waitFor();
        // Each page is drawn once. The long run shows it in both looks, and otherwise they take turns.
        for (const [theme, viewport] of looks.reverse().slice(IS_LONG ? 0 : 1)) {
          await page.setViewportSize(viewport);
          await store(page, { theme });
          await expectAccessible(page);
          expect([page.url(), await scheme()]).toEqual([platform.url + path, theme]);
          await expectToFit(page);
        }
        if ((await page.getByRole('table').count()) === 0) continue;
        await page.setViewportSize(NARROWEST_FOR_TABLES);
        await expectToFit(page);
      }
      expect(errorsOf(page)).toEqual([]);
    },
  );
});

describe('the addresses of a v1 panel', () => {
  const furtherTools = 'alerts top allSites audit outbox staff plans cleanupQueue vulnerabilityFeed'
    .split(' ')
    .map((name) => webPaths[name]);
  let customer, filled;
  beforeAll(async () => {
    customer = await createUser(platform);
    const { account_id: account, user_id: user } = customer.user;
    const { id: siteId, boltId } = await platform.createSite({ person: customer });
    const call = (op, input) => customer.client.call(op, { boltId, siteId, ...input });
    const name = 'addresses.example.com';
    await call(api.members.invite, { mail: 'colleague@example.com' });
    await platform.json(`staff customers bucket ${account} --sites 5`);
    const ids = {
      ...{ account, user, name, bolt: boltId, site: siteId, server: 1 },
      domain: (await call(api.domains.create, { name })).id,
      database: (await call(api.databases.create, { name: 'addresses' })).id,
      key: (await call(api.ssh.addKey, { sshkey: `${randomPublicKey()} laptop` })).id,
      member: (await call(api.members.list)).rows[0].id,
    };
    filled = (route) => route.replace(/:(\w+)/g, (_, id) => ids[id]);
  });

  async function expectToLead(page, route, to) {
    await reopenAt(page, filled(route));
    await page.getByRole('heading', { level: 1 }).waitFor();
    await page.getByText('Loading…').first().waitFor({ state: 'detached' });
    expect({
      route,
      url: page.url(),
      failures: [
        ...errorsOf(page),
        ...(await page.getByText(/Could not load this|Insufficient access/).allInnerTexts()),
      ],
      // Whoever signs in next must not be led there.
      remembered: await page.evaluate('localStorage.redirectPath'),
    }).toEqual({ route, url: platform.url + filled(to), failures: [] });
  }

  it.each([
    ['customer', FOR_EVERY_ROLE, [...FOR_STAFF, ...FOR_ADMINS, ...furtherTools]],
    ['staff', [...FOR_EVERY_ROLE, ...FOR_STAFF], FOR_ADMINS],
  ])('are drawn for %s, or lead to the dashboard', async (role, allowed, barred) => {
    const page = await open(role === 'customer' ? customer : await createUser(platform, role));
    for (const route of allowed) await expectToLead(page, route, route);
    for (const route of barred) await expectToLead(page, route, '/');
    for (const [route, to] of Object.entries(LEADING_ON)) await expectToLead(page, route, to);
    await page.goto(`${platform.url}/signup`);
    await heading(page, /^Good/);
    // The visit does not come from a feedback portal, so the page stays to say so.
    await reopenAt(page, '/sso');
    await page.getByText('Open the portal and sign in there').waitFor();
  });

  it('lead a guest to the sign-in, which remembers them', async () => {
    const page = await newPage();
    for (const route of FOR_GUESTS) {
      await page.goto(platform.url + route);
      await page.getByRole('heading', { level: 1 }).waitFor();
      expect(page.url()).toBe(platform.url + route);
    }
    for (const path of [...FOR_EVERY_ROLE, ...FOR_STAFF, ...FOR_ADMINS, '/sso'].map(filled)) {
      await page.evaluate(
        `history.replaceState(null, '', '${path}'); dispatchEvent(new PopStateEvent('popstate'))`,
      );
      await expect
        .poll(() => page.evaluate('[location.pathname, localStorage.redirectPath]'), {
          interval: 5,
        })
        .toEqual(['/login', path]);
    }
  });
});

it('greets by first name and by the hour', async () => {
  const page = await newPage({ timezoneId: 'UTC' });
  await page.clock.setFixedTime(new Date().setUTCHours(9));
  await logIn(page, platform.url, await createUser(platform, 'customer', 'Test Person'));
  await heading(page, 'Good morning, Test');
});

it('renames a site in place, by the shared rule, and shows the name as text', async () => {
  const person = await createUser(platform);
  const site = await platform.createSite({ person });
  const page = await open(person, webPaths.site(site.boltId, site.id));
  await button(page, 'Rename site').click();
  await page.getByLabel('Site name').fill('abc');
  await page.keyboard.press('Enter');
  await page.getByText('The site name must be at least 6 characters long').waitFor();
  await page.getByLabel('Site name').fill(MARKUP);
  await page.keyboard.press('Enter');
  await page.getByText(`The site is now named ${MARKUP}.`).waitFor();
  await heading(page, MARKUP);
  expect((await platform.show(site)).title).toBe(MARKUP);
});

it('gives the focus back when a dialog closes, and leaves a site that was deleted elsewhere', async () => {
  const person = await createUser(platform);
  const site = await platform.createSite({ person });
  const page = await open(person, webPaths.sites(site.boltId));
  const menu = button(page, `Actions for ${site.title}`);
  await menu.click();
  await page.getByRole('menuitem', { name: 'Rename site' }).click();
  await page.getByLabel('Site name').press('Escape');
  await menu.and(page.locator(':focus')).waitFor();

  await page.goto(platform.url + webPaths.siteCache(site.boltId, site.id));
  await heading(page, 'Caching');
  await platform.panel(['sites', 'delete', `${site.id}`, '--confirm', site.title]);
  await button(page, 'Purge everything').click();
  await page.waitForURL(platform.url + webPaths.sites(site.boltId));
});

it('shows a scheduled deletion at once, and closes a dialog on Back', async () => {
  const person = await createUser(platform);
  const { bolt } = await createBolt(person, { site: false });
  const page = await newPage.as(person, platform.url + webPaths.bolt(bolt.id));
  const dialog = page.getByRole('dialog');
  await page.getByRole('link', { name: 'Settings' }).click();
  await button(page, 'Delete at end of term').click();
  await dialog.getByLabel('to confirm').fill(bolt.name);
  await page.keyboard.press('Enter');
  await button(page, 'Remove scheduled deletion').waitFor();

  await button(page, 'Transfer ownership').click();
  await dialog.waitFor();
  await page.goBack();
  await dialog.waitFor({ state: 'detached' });
});

it('pages, sorts and searches a list, and keeps its place on a reload', async () => {
  const person = await createUser(platform);
  for (let n = 10; n < 30; n++) await createBolt(person, { name: `bolt ${n}`, site: false });
  const page = await open(person, `${webPaths.bolts}?sort=date`);
  const names = () => expect.poll(() => page.locator('tbody a').allInnerTexts());
  await button(page, 'Name').click();
  await names().toHaveLength(15);
  await button(page, 'Page 2').click();
  await page.reload();
  await names().toEqual(['bolt 25', 'bolt 26', 'bolt 27', 'bolt 28', 'bolt 29']);
  await button(page, 'Name').click();
  await names().toContain('bolt 15');
  await page.getByRole('searchbox').fill('BOLT 12');
  await names().toEqual(['bolt 12']);
});

it('on a phone, the menu and the profile menu are never open together', async () => {
  const page = await open(await createUser(platform), '/', PHONE);
  const jobs = page.locator('header').getByText('Jobs');
  await button(page, 'Menu').click();
  await jobs.waitFor();
  await button(page, 'Profile menu').click();
  await jobs.waitFor({ state: 'detached' });
  await page.keyboard.press('Escape');
  await button(page, 'Menu').click();
  await jobs.click();
  await heading(page, 'Jobs');
  expect(await button(page, 'Menu').getAttribute('aria-expanded')).toBe('false');
  await button(page, 'Menu').click();
  await page.goBack();
  await jobs.waitFor({ state: 'detached' });
});

it("shows all of a site's menu at 800 px, and its open page on a lower screen", async () => {
  const { id, boltId } = await platform.createSite();
  const page = await newPage.as(platform.admin, platform.url + webPaths.site(boltId, id));
  const size = page.viewportSize();
  onTestFinished(() => page.setViewportSize(size));
  const last = page.getByRole('navigation', { name: 'Main' }).getByText('Admin settings');
  const bottom = () => expect.poll(() => last.evaluate((e) => e.getBoundingClientRect().bottom));
  await page.setViewportSize({ width: 1280, height: 800 });
  await last.waitFor();
  await bottom().toBeLessThan(800);
  await page.setViewportSize({ width: 1280, height: 500 });
  await page.goto(platform.url + webPaths.adminSettings(boltId, id));
  await last.waitFor();
  await bottom().toBeLessThan(500);
});

it('takes an error back once another field has mended it', async () => {
  const site = await platform.createSite();
  const page = await newPage.as(platform.admin, platform.url + webPaths.invite(site.boltId));
  const error = page.getByText('Choose at least one site.');
  await page.getByLabel('All sites').uncheck();
  await button(page, 'Invite user').click();
  await error.waitFor();
  await page.getByRole('checkbox', { name: site.title }).check();
  await error.waitFor({ state: 'detached' });
});

it('starts a new page at its top', async () => {
  const short = { viewport: { width: 1280, height: 320 } };
  const page = await open(platform.admin, webPaths.account, short);
  await button(page, 'Save profile').scrollIntoViewIfNeeded();
  expect(await page.evaluate('scrollY')).toBeGreaterThan(0);
  await page.getByRole('link', { name: 'Appearance' }).click();
  await heading(page, 'Appearance');
  await expect.poll(() => page.evaluate('scrollY')).toBe(0);
});
