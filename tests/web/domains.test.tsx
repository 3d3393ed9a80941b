import { expect, it } from 'vitest';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { button, expectAccessible, heading, logIn, useBrowser } from '../support/browser.ts';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { createUser } from '../support/people.ts';
import { KEYS, openDomainWizard } from '../support/tui.tsx';
import { textAt } from '../support/visit.ts';

const world = usePlatformWithAuthorities();
const { platform, dns } = world;
const newPage = useBrowser();

async function open(path = webPaths.domains, contents = { files: { 'index.html': 'Hello' } }) {
  const person = await createUser(platform);
  const site = await platform.createSite({ person, ...contents });
  const page = await logIn(await newPage(), platform.url, person, path(site.boltId, site.id));
  const step = async (title, next) => {
    await heading(page, title);
    await button(page, next).and(page.locator(':enabled')).waitFor();
    await expectAccessible(page);
    await button(page, next).click();
  };
  return { person, site, page, step };
}

async function skipToCreation({ page, step }, name) {
  await page.getByLabel('Domain name').fill(name);
  await page.keyboard.press('Enter');
  await step('Before you go on', 'Next');
  await step('Point the domain here', 'Skip for now');
}

it("goes through all eight steps, and a client that trusts only Pebble's root loads the site", async () => {
  const { page, step } = await open(webPaths.domains, { wordpress: true });
  await page.getByRole('link', { name: 'Add domain' }).click();
  await page.getByLabel('Domain name').fill('my_shop.example.com');
  await page.getByText('Please enter a valid domain name.').waitFor();
  expect(await button(page, 'Next').isDisabled()).toBe(true);
  await page.getByLabel('Domain name').clear();
  await page.getByText('The field cannot be empty.').waitFor();
  await page.getByLabel('Domain name').fill('https://Example.com/');
  await step('Add a domain', 'Next');
  await step('Before you go on', 'Next');
  expect(await button(page, 'Next').isDisabled()).toBe(true);
  for (const name of ['example.com', 'www.example.com']) await dns.point(name);
  await step('Point the domain here', 'Test and verify');
  await step('Point the domain here', 'Next');
  await page.getByText('Verifying correct DNS setup').waitFor();
  expect(await button(page, 'Previous').isDisabled()).toBe(true);
  await step('Adding the domain', 'Continue');
  await step('Choose a certificate', 'Setup new SSL certificate');
  await page.getByRole('button', { name: 'Free certificate authority certificate' }).click();
  await button(page.getByRole('dialog', { name: 'Ordering a new certificate' }), 'Order').click();
  await step('Installing the certificate', 'Continue');
  await heading(page, 'www.example.com has been set up!');
  await expectAccessible(page);
  await page.getByText('WordPress still uses its internal address').waitFor();

  await page.getByRole('link', { name: 'Quit and finish' }).click();
  await expect.poll(() => page.getByText("Let's Encrypt, valid until").count()).toBe(2);
  expect(await page.getByRole('link', { name: 'Setup SSL' }).count()).toBe(0);
  await page.getByRole('link', { name: 'Overview' }).click();
  await button(page, '+1 more').waitFor();

  await page.getByRole('link', { name: 'See what is left' }).click();
  await button(page, 'Make primary domain').click();
  await button(page.getByRole('dialog'), 'Make primary domain').click();
  await page.getByRole('heading', { name: 'The site is live' }).waitFor();
  await expectAccessible(page);
  const address = platform.address('example.com', 'https');
  expect(await textAt(address, { ca: world.free.root })).toContain(`${address}/wp-includes/`);
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('link', { name: address, exact: true }).waitFor();
  expect(await page.getByText('WordPress still uses').count()).toBe(0);
  expect(page.errors).toEqual([]);
});

it("shows the record that proves another's name, tries again, and goes back from a skipped SSL", async () => {
  await platform.panel(`domains add held.com --site ${(await platform.createSite()).id}`);
  const wizard = await open(webPaths.addDomain);
  const { page, step } = wizard;
  await skipToCreation(wizard, 'shop.held.com');
  await page.getByText('held by another customer').waitFor();
  expect(await button(page, 'Continue').isDisabled()).toBe(true);
  await dns.addText(...(await page.getByRole('alert').locator('code').allInnerTexts()));
  await step('Adding the domain', 'Try again');
  await step('Adding the domain', 'Continue');

  await step('Choose a certificate', 'Skip SSL setup');
  await button(
    page.getByRole('dialog', { name: 'Are you sure you want to skip?' }),
    "Yes, I'm sure",
  ).click();
  await step('shop.held.com has been set up!', 'Go back');
  await page.getByText('No certificate found for this domain.').waitFor();
});

it('is saved while a DNS challenge waits, and is finished in the TUI', async () => {
  const wizard = await open(webPaths.addDomain);
  const { page, step, person } = wizard;
  await skipToCreation(wizard, 'a.both.com');
  await step('Adding the domain', 'Continue');
  await step('Choose a certificate', 'Setup new SSL certificate');
  await page.getByRole('button', { name: '1-year positive wildcard SSL' }).click();
  await button(page, 'Order').click();
  await step('Installing the certificate', 'DNS challenge completed');
  await page.getByText('record not found').waitFor();
  expect(await page.getByText('1-2 minutes').count()).toBe(0);
  await button(page, 'Quit').click();
  await button(page, 'Save and quit').click();
  await heading(page, 'Domains');

  const tui = await openDomainWizard(platform, person);
  await tui.sees('TXT name');
  for (const [, value] of tui.screen().matchAll(/Value +(\S+)/g))
    await dns.addText('_acme-challenge.a.both.com', value);
  await tui.press('d');
  await tui.sees('✓ The certificate is active');
  await tui.press(KEYS.enter);
  await tui.sees(/a\.both\.com has been set up![^]*Sectigo wildcard/);
});

it("chooses an existing certificate on the domain's own pages, and shows the redirect's banner", async () => {
  const { page, site } = await open(webPaths.addDomainForm);
  await page.getByLabel('Domain name').fill('a.plain.com');
  await button(page, 'Add domain').click();
  await page.getByText('a.plain.com has no A record').waitFor();
  await page.getByRole('link', { name: 'Setup SSL' }).click();
  await page.getByRole('link', { name: 'Setup new SSL certificate' }).click();
  await page.getByRole('radio', { name: 'Self-signed' }).check();
  await button(page, 'Order certificate').click();
  await button(page, 'Unlink certificate').click();
  await button(page.getByRole('dialog'), 'Unlink certificate').click();
  await page.getByText('not in use').waitFor();
  await page.getByRole('link', { name: 'Setup SSL' }).click();
  await button(page, 'Choose').click();
  await page.getByText('active', { exact: true }).waitFor();

  await page.goto(platform.url + webPaths.redirection(site.boltId, site.id));
  await page.getByLabel('Redirect to URL').fill('not a url');
  await button(page, 'Save redirect').click();
  await page.getByText('Please enter a valid URL').waitFor();
  await page.getByLabel('Redirect to URL').fill('a.plain.com');
  await button(page, 'Save redirect').click();
  await button(page, 'Delete redirect settings').waitFor();
  // What is saved stays the same, and the field shows it again.
  await page.getByLabel('Redirect to URL').fill('A.plain.com/');
  await button(page, 'Save redirect').click();
  await expect
    .poll(() => page.getByLabel('Redirect to URL').inputValue())
    .toBe('https://a.plain.com');
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByText('A redirection is set: visitors are sent to https://a.plain.com.').waitFor();
});
