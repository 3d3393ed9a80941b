import { expect, it } from 'vitest';
import { button, expectAccessible, heading, logIn, useBrowser } from '../support/browser.ts';
import { run } from '../support/commands.ts';
import { OLD_DUMP, packed, smallWordpress, WINDOWS_ZIP } from '../support/old-sites.ts';
import { createUser } from '../support/people.ts';
import { tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';

const platform = usePlatform({ PANEL_LOCATIONS: '[{id: oslo-no, name: Oslo}]' });
const newPage = useBrowser();

async function nameBolt(person, name) {
  const page = await logIn(await newPage(), platform.url, person, '/bolts/create');
  await page.getByLabel('Bolt name').fill(name);
  await button(page, 'Next').click();
  await heading(page, 'Choose a plan');
  return page;
}

it('makes a Bolt whose WordPress answers, with no violations or console errors', async () => {
  const page = await logIn(await newPage(), platform.url, await createUser(platform));
  await page.getByRole('link', { name: 'Create Bolt' }).click();
  const step = async (title, next) => {
    await heading(page, title);
    await expectAccessible(page);
    await button(page, next).click();
  };
  await step('Name your Bolt', 'Next');
  await page.getByText('The Bolt name cannot be empty').waitFor();
  await page.getByLabel('Bolt name').fill('my-shop');
  await step('Name your Bolt', 'Next');
  await page.getByText('Power your business growth', { exact: true }).waitFor();
  await step('Choose a plan', 'Next');
  await step('Choose a location', 'Next');
  await step('Choose what to start with', 'Create Bolt');

  await heading(page, 'Your Bolt has been created');
  await page.getByText('it is shown only once').waitFor();
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Go to the site' }).click();
  await heading(page, 'my-shop');
  const address = await page.getByRole('link', { name: 'Visit site' }).getAttribute('href');
  expect(await textAt(address)).toContain('<title>my-shop');
  expect(await page.locator('main').innerText()).toMatch(/🇳🇴\s*Oslo[^]*\/site\/public/);
  expect(page.errors).toEqual([]);
});

it('creates one Bolt though the page is reloaded while it works', async () => {
  const person = await createUser(platform);
  const page = await nameBolt(person, 'only-once');
  await button(page, 'Next').click();
  await heading(page, 'Choose a location');
  await button(page, 'Next').click();
  await button(page, 'Create Bolt').click();
  await page.getByText('Copy WordPress').waitFor();
  await page.reload();
  await heading(page, 'Your Bolt has been created');
  expect((await platform.panelAs(person, 'bolts list --json')).json).toHaveLength(1);
});

it('keeps its answers across a reload, and does not make a deleted Bolt again', async () => {
  const person = await createUser(platform);
  const page = await nameBolt(person, 'zombie');
  const saved = async () => (await platform.panelAs(person, 'api GET drafts/bolt')).json.data.state;
  await expect.poll(saved).toMatchObject({ step: 'basics' });
  await page.reload();
  await button(page, 'Next').click();
  await heading(page, 'Choose a location');
  await button(page, 'Next').click();
  await page.route('**/v1/jobs/*', (route) => route.abort());
  await button(page, 'Create Bolt').click();
  await expect.poll(saved).toHaveProperty('boltId');
  await page.goto(platform.url);
  await platform.panelAs(person, 'bolts delete zombie --confirm zombie');

  await page.goto(`${platform.url}/bolts/create`);
  await page.getByLabel('Bolt name').waitFor();
  expect((await platform.panelAs(person, 'bolts list --json')).json).toEqual([]);
});

it('is saved on quitting, and goes on in the TUI', async () => {
  const person = await createUser(platform);
  const page = await nameBolt(person, 'half-way');
  await button(page, 'Quit').click();
  await expectAccessible(page);
  await button(page, 'Save and quit').click();
  await heading(page, 'Bolts');

  const tui = await tuiAs(platform, person);
  await tui.press('n');
  await tui.sees(/Choose a plan[^]*half-way/);
});

it('starts afresh after "Quit and delete progress"', async () => {
  const page = await nameBolt(await createUser(platform), 'half-way');
  await button(page, 'Quit').click();
  await button(page, 'Quit and delete progress').click();
  await page.getByRole('link', { name: 'Create Bolt' }).click();
  expect(await page.getByLabel('Bolt name').inputValue()).toBe('');
});

it('moves an existing site in, with progress, and says what was not carried over', async () => {
  const page = await nameBolt(await createUser(platform), 'moved-in');
  await button(page, 'Next').click();
  await heading(page, 'Choose a location');
  await button(page, 'Next').click();
  await page.getByText('Move an existing site').click();
  await button(page, 'Create Bolt').click();
  await page.getByRole('link', { name: 'Upload your site' }).click();

  const files = smallWordpress('public_html', { '.htaccess': 'Redirect /a /b', 'a.sql': OLD_DUMP });
  await page.getByLabel('Files').setInputFiles(packed(platform, files, WINDOWS_ZIP));
  // The bar stays until the job is first heard of.
  const seen = page.getByRole('progressbar', { name: 'Upload' }).waitFor();
  await page.route('**/v1/jobs/*', (route) => seen.then(() => route.continue()));
  await button(page, 'Import site').click();
  await page.getByRole('listitem').filter({ hasText: 'The rules in .htaccess' }).waitFor();
  await expectAccessible(page);
  const address = await page.getByRole('link', { name: 'Preview the site' }).getAttribute('href');
  expect(JSON.parse(await textAt(address))[0]).toBe(address);

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Export site' }).click();
  const { stdout } = await run('tar', ['-tf', await (await download).path()]);
  expect(stdout).toMatch(/^databases\/\w+\.sql\.gz$[^]*^files\/site\/public\/index\.php$/m);
  expect(page.errors).toEqual([]);
});
