import { expect, it } from 'vitest';
import {
  button,
  expectAccessible,
  fillLogin,
  heading,
  logIn,
  useBrowser,
} from '../support/browser.ts';
import { createUser } from '../support/people.ts';
import { ownPlatform, usePlatform } from '../support/use-platform.ts';

const platform = usePlatform();
const newPage = useBrowser();
const pathOf = (page) => expect.poll(() => new URL(page.url()).pathname);
const open = async (person, path) => logIn(await newPage(), platform.url, person, path);

it('sends a visitor to the login, and then on to the page that was asked for', async () => {
  const [page, person] = [await newPage(), await createUser(platform)];
  await page.goto(`${platform.url}/jobs`);
  await button(page, 'Sign in').click();
  await page.getByRole('alert').first().waitFor();
  await expectAccessible(page);
  await fillLogin(page, { ...person, password: 'not the password' });
  await page.getByText(/incorrect|wrong|invalid/i).waitFor();
  await fillLogin(page, person);
  await heading(page, 'Jobs');
});

it('keeps the session where scripts cannot read it', async () => {
  const page = await open(await createUser(platform));
  const [cookie] = await page.context().cookies();
  expect(cookie.httpOnly).toBe(true);
  expect(await page.evaluate('document.cookie + JSON.stringify(localStorage)')).not.toContain(
    cookie.value,
  );
});

it('logs out after asking, and the old session is over', async () => {
  const page = await open(await createUser(platform));
  const cookies = await page.context().cookies();
  for (const answer of ['Cancel', 'Log out']) {
    await button(page, 'Profile menu').click();
    await page.getByRole('menuitem', { name: 'Logout' }).click();
    await button(page.getByRole('dialog'), answer).click();
  }
  await heading(page, 'Sign in');
  await page.context().addCookies(cookies);
  expect((await page.request.get(`${platform.url}/v1/bolts`)).status()).toBe(401);
});

it('returns to the login when the session is gone', async () => {
  const page = await open(await createUser(platform));
  await page.getByText('No Bolts yet').waitFor();
  await page.context().clearCookies();
  await page.getByRole('link', { name: 'Jobs' }).click();
  await heading(page, 'Sign in');
});

it("signs the first admin in by the banner's link, once", async () => {
  const [link] = /http\S+\?token=\S+/.exec(platform.server.output.stderr);
  for (const path of ['/', '/login']) {
    const page = await newPage();
    await page.goto(link);
    await pathOf(page).toBe(path);
  }
});

it("redirects from unknown paths, staff pages, and others' or deleted sites", async () => {
  const person = await createUser(platform);
  const [own, other] = [await platform.createSite({ person }), await platform.createSite()];
  await platform.panel(['sites', 'delete', `${own.id}`, '--confirm', own.title]);
  const page = await open(person);
  const redirects = {
    '/no/such/page': '/',
    '/login': '/',
    '/customers': '/',
    [`/bolts/${other.boltId}`]: '/bolts',
    [`/bolts/${own.boltId}/environments/${own.id}`]: `/bolts/${own.boltId}/environments`,
  };
  for (const [from, to] of Object.entries(redirects)) {
    await page.goto(platform.url + from);
    await pathOf(page).toBe(to);
  }
});

it('`serve --api` fronts another server, and shows a failure with Retry while that is away', async () => {
  const backend = await ownPlatform().serve('--no-agent');
  const front = await ownPlatform().launch('serve', '--api', backend.url);
  const page = await logIn(await newPage(), front.ready.url, backend.admin, '/api-tokens');
  await button(page, 'Create token').click();
  await page.getByLabel('Token name').fill('through the front');
  await button(page.getByRole('dialog'), 'Create token').click();
  await button(page, 'Done').click();
  expect((await backend.panel('tokens list')).stdout).toContain('through the front');

  await backend.server.end('SIGTERM');
  await page.getByRole('link', { name: 'Bolt Panel' }).click();
  await button(page, 'Retry').waitFor();
  await backend.serve('--no-agent');
  await button(page, 'Retry')
    .click({ timeout: 2000 })
    .catch(() => 'It has retried by itself.');
  await page.getByText('No Bolts yet').waitFor();
});

it("offers to reload when a page's code cannot be fetched, as after an upgrade", async () => {
  const page = await logIn(await newPage(), platform.url, await createUser(platform));
  await page.route('**/assets/*.js', (route) => route.fulfill({ status: 404 }));
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Bolts' }).click();
  await heading(page, 'This page cannot be shown');
  await page.unrouteAll();
  await button(page, 'Reload').click();
  await heading(page, 'Bolts');
});
