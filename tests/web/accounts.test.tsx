import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { findTarget } from '../../src/terminal/session.ts';
import { codeOf, joinBolt } from '../support/accounts.ts';
import { createBolt } from '../support/api-server.ts';
import { button, expectAccessible, fillLogin, heading, useBrowser } from '../support/browser.ts';
import { createUser, PASSWORD } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { useSmtp } from '../support/smtp.ts';
import { KEYS, openTui, tuiAs } from '../support/tui.tsx';
import { useTwilio } from '../support/twilio.ts';
import { runningForFile } from '../support/use-platform.ts';

const platform = new Platform({
  PANEL_CHATWOOT_WEBSITE_TOKEN: 'inbox',
  PANEL_CHATWOOT_IDENTITY_TOKEN: 'identity',
});
const smtp = useSmtp(platform.env);
const twilio = useTwilio(platform.env);

// Stands in for Chatwoot's script, and notes what it is told.
const SDK = `window.chatwootSDK = { run({ websiteToken }) {
  window.$chatwoot = { setUser: (id, user) => (localStorage.chat = [websiteToken, user.identifier_hash]), toggle: (state) => (localStorage.chat = state), reset: () => (localStorage.chat = 'reset') };
  dispatchEvent(new Event('chatwoot:ready')); } };`;
const chat = createServer(({ url }, response) =>
  response
    .writeHead(url === '/packs/js/sdk.js' ? 200 : 404, { 'content-type': 'text/javascript' })
    .end(SDK),
);
beforeAll(async () => {
  await once(chat.listen(0, '127.0.0.1'), 'listening');
  platform.env.PANEL_CHATWOOT_URL = `http://127.0.0.1:${chat.address().port}`;
});
afterAll(() => void chat.close().closeAllConnections());

runningForFile(platform);
const newPage = useBrowser();

async function mailedLink(address) {
  const linkIn = ({ raw }) =>
    /http\S+token=\w+/.exec(raw.replaceAll('=\r\n', '').replaceAll('=3D', '='))?.[0];
  const mail = () => smtp.received.findLast((each) => each.to.includes(address) && linkIn(each));
  await expect.poll(mail).toBeDefined();
  const [taken] = smtp.received.splice(smtp.received.indexOf(mail()), 1);
  return linkIn(taken);
}

async function fill(page, values) {
  for (const [label, value] of Object.entries(values))
    await page.getByLabel(label, { exact: true }).fill(value);
}

it('a stranger signs up, turns on MFA, and signs in with it on the web, in the CLI and in the TUI', async () => {
  const person = { email: 'stranger@example.com', password: PASSWORD };
  const page = await newPage();
  await page.goto(platform.url);
  await page.getByRole('link', { name: 'Sign up' }).click();
  await fill(page, {
    'First name': 'Åse',
    'Last name': 'Example',
    'Email address': person.email,
    'Mobile number': '40612345',
    Password: PASSWORD,
    'Confirm password': PASSWORD,
  });
  await page.getByLabel('Country').selectOption('Norway');
  await button(page, 'Sign up').click();
  await page.getByText('You must accept the terms.').waitFor();
  await expectAccessible(page);
  await page.getByLabel('I accept the terms').check();
  await button(page, 'Sign up').click();
  await page.getByText(`We have sent a link to ${person.email}`).waitFor();

  await page.goto(await mailedLink(person.email));
  await heading(page, 'Verify your mobile number');
  await page.goto(platform.url + webPaths.bolts);
  await fill(page, { Code: twilio.lastCode() });
  await expectAccessible(page);
  await button(page, 'Next').click();
  await heading(page, 'Set up your account');
  await button(page, 'Next').click();
  await button(page, 'Go to the panel').click();
  await heading(page, /Good \w+, Åse/);
  await expect.poll(() => page.evaluate('localStorage.chat')).toMatch(/^inbox,[0-9a-f]{64}$/);

  await page.goto(platform.url + webPaths.security);
  await button(page, 'Set up authenticator app').click();
  await page.getByLabel('Current password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByRole('img', { name: 'QR code' }).waitFor();
  const secret = await page.getByText(/^[A-Z2-7]{32}$/).innerText();
  await button(page, 'Done').click();
  await fill(page, { 'Code from the app': codeOf(secret) });
  await button(page, 'Confirm code').click();
  await page.getByText('Save the recovery codes now').waitFor();
  const codes = (await page.getByRole('dialog').innerText()).match(/(\w{4}-){3}\w{4}/g);
  expect(codes).toHaveLength(10);
  expect(await button(page, 'Copy recovery codes').count()).toBe(1);
  await button(page, 'Done').click();

  await button(page, 'Profile menu').click();
  await page.getByRole('menuitem', { name: 'Logout' }).click();
  await button(page, 'Log out').click();
  await heading(page, 'Sign in');
  expect(await page.evaluate('localStorage.chat')).toBe('reset');
  await fillLogin(page, person);
  await fill(page, { Code: codeOf(secret, 1) });
  await button(page, 'Sign in').click();
  await heading(page, /Good \w+, Åse/);

  const login = (more) =>
    platform.panel(
      `login --url ${platform.url} --email ${person.email} --password-stdin --context mfa${more}`,
      { input: PASSWORD, env: { PANEL_CONFIG_DIR: `${platform.folder}/mfa` } },
    );
  expect(await login('')).toMatchObject({ code: 2, stderr: expect.stringContaining('--otp') });
  expect((await login(` --otp ${codes[0]}`)).code).toBe(0);

  const tui = await openTui(
    { PANEL_CONFIG_DIR: `${platform.folder}/mfa` },
    { url: platform.url, email: person.email },
  );
  await tui.press(PASSWORD, KEYS.enter);
  await tui.sees('› Code');
  await tui.press(codes[0], KEYS.enter);
  await tui.sees('has been used');
  await tui.press(codes[1], KEYS.enter);
  await tui.sees('Bolts 0');
});

it('signs up from the CLI, finishes in the TUI, and resets the password on the web', async () => {
  const env = { PANEL_CONFIG_DIR: `${platform.folder}/cli` };
  const email = 'terminal@example.com';
  const panel = (words, input) => platform.panel(words, { env, input });
  const flags =
    '--first-name Test --last-name Person --country SE --mobile 0701234567 --accept-terms --password-stdin';
  expect(await panel(`signup ${email} --url ${platform.url} ${flags}`, PASSWORD)).toMatchObject({
    code: 0,
  });
  expect((await panel(`account verify ${await mailedLink(email)}`)).code).toBe(0);
  expect(await panel(`account setup --code ${twilio.lastCode()}`)).toMatchObject({
    code: 8,
    stderr: expect.stringContaining('--type'),
  });

  const tui = await openTui(env, await findTarget(env));
  await tui.sees('› Account type');
  await tui.press(KEYS.enter, KEYS.enter);
  await tui.sees('Your account is ready');
  await tui.press(KEYS.enter);
  await tui.sees('Bolts 0');

  expect((await panel(`account forgot-password ${email}`)).code).toBe(0);
  const page = await newPage();
  await page.goto(await mailedLink(email));
  await fill(page, { 'New password': 'a brand new password' });
  await button(page, 'Set password').click();
  await page.getByText('Your password has been set').waitFor();
  await fillLogin(page, { email, password: 'a brand new password' });
  await heading(page, /Good \w+, Test/);
});

it("a transfer is shown to the Bolt's users, and its link leads through the sign-in to the Bolt", async () => {
  const [owner, recipient] = [await createUser(platform), await createUser(platform)];
  const { bolt } = await createBolt(owner, { site: false });
  const tui = await tuiAs(platform, await joinBolt(platform, owner, bolt.id));
  await tui.sees(bolt.name);
  await tui.press('T');
  await tui.sees(`${bolt.name} has had no transfer.`);
  await owner.client.call(api.transfers.request, { boltId: bolt.id, email: recipient.email });
  await tui.press('T');
  await tui.sees(new RegExp(`To +${recipient.email}\\s+Status +pending`));

  const page = await newPage();
  await page.goto(await mailedLink(recipient.email));
  await fillLogin(page, recipient);
  await button(page, 'Accept transfer').waitFor();
  await expectAccessible(page);
  await button(page, 'Accept transfer').click();
  const question = page.getByRole('dialog').filter({ hasText: 'Its plan costs you nothing.' });
  await button(question, 'Accept transfer').click();
  await heading(page, bolt.name);
  expect(page.errors).toEqual([]);
});

it('whoever signs in after a deleted account gets neither its page nor its chat', async () => {
  const [leaver, next] = [await createUser(platform), await createUser(platform)];
  const page = await newPage();
  await page.goto(platform.url + webPaths.deleteAccount);
  await fillLogin(page, leaver);
  await fill(page, { 'Current password': PASSWORD });
  await button(page, 'Delete account').click();
  await page.getByLabel('to confirm').fill('DELETE');
  await button(page.getByRole('dialog'), 'Delete account').click();
  await heading(page, 'Sign in');
  expect(await page.evaluate('localStorage.chat')).toBe('reset');
  await fillLogin(page, next);
  await expect
    .poll(() => page.evaluate('localStorage.chat'))
    .toBe(`inbox,${next.user.chat.userHash}`);
  await heading(page, /Good/);
});

it("a disabled site's redirection page opens the chat", async () => {
  const person = await createUser(platform);
  const { bolt, site } = await createBolt(person);
  const off = { siteId: site.id, enabled: false, disabledReason: 'Phishing' };
  await platform.admin.client.call(api.sites.update, off);
  const page = await newPage.as(person, platform.url + webPaths.redirection(bolt.id, site.id));
  await expect.poll(() => page.evaluate('localStorage.chat')).toContain('inbox');
  await button(page, 'Chat with support').click();
  expect(await page.evaluate('localStorage.chat')).toBe('open');
});

it("finds by Ctrl-K on the web and in the TUI, by the dropdown, and by a site's own link", async () => {
  const person = await createUser(platform);
  const [first, second] = [
    await platform.createSite({ person, name: 'alpha-shop' }),
    await platform.createSite({ person, name: 'omega-shop' }),
  ];
  const page = await newPage.as(person, `${platform.url}/siteredirect/?site=${first.id}`);
  await button(page, 'See the overview').click();
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').fill('o');
  await page.getByRole('option', { name: 'omega-shop Bolt' }).waitFor();
  await expectAccessible(page);
  await page.getByRole('option', { name: 'omega-shop site' }).click();
  await page.waitForURL(platform.url + webPaths.site(second.boltId, second.id));

  await page.goto(platform.url + webPaths.bolt(second.boltId));
  await page.getByRole('button', { name: 'switch' }).click();
  await page.getByRole('combobox').fill('l');
  await page.getByRole('option', { name: 'alpha-shop' }).waitFor();
  expect(await button(page, 'Search').isDisabled()).toBe(true);
  await page.getByRole('combobox').pressSequentially('p');
  await page.keyboard.press('Enter');
  await page.waitForURL(`${platform.url}/bolts?q=lp`);
  await page.goto(`${platform.url}/siteredirect?site=${first.id}&page=cache`);
  await heading(page, 'Caching');
  await page.goto(`${platform.url}/siteredirect?site=${first.id}&page=site-copy`);
  await page.waitForURL(platform.url + webPaths.siteCopy(first.boltId, first.id));

  expect((await platform.panelAs(person, 'search OMEGA --json')).json).toMatchObject([
    { kind: 'bolts' },
    { kind: 'sites' },
  ]);
  const tui = await tuiAs(platform, person);
  await tui.press('\u000b', 'omega');
  await tui.sees(/› omega-shop +Bolt/);
  await tui.press('\u001b[B', KEYS.enter);
  await tui.sees(second.internalUrl);
});

it('signs in silently by the cookie, obeys the refusals that concern the session, and offers a new version', async () => {
  const page = await newPage();
  await page.clock.install();
  await page.goto(platform.url + webPaths.auth);
  await page.getByText('Authentication failed. Please log in again.').waitFor();
  await fillLogin(page, platform.admin);
  await heading(page, /Good/);
  await page.evaluate('localStorage.clear()');
  await page.goto(platform.url + webPaths.auth);
  await heading(page, /Good/);

  await page.route('**/version.json?time=*', (route) =>
    route.fulfill({ json: { built: Date.now() } }),
  );
  await page.clock.fastForward('06:00:01');
  await page.getByRole('link', { name: 'Domains' }).click();
  await button(page, 'A new version is available. Click here to reload.').waitFor();
  expect(await page.evaluate('localStorage.chat')).toBeUndefined();

  for (const [status, error, text] of [
    [403, { code: 403001 }, 'Your account is locked.'],
    [403, { code: 403002 }, 'Please add a new credit card'],
    [404, { title: 'Invalid URI' }, 'The newest Bolts and sites'],
  ]) {
    await page.route('**/v1/admin/jobs?*', (route) =>
      route.fulfill({ status, json: { errors: [error] } }),
    );
    await page.goto(platform.url + webPaths.jobs);
    await page.getByText(text).waitFor();
    // The account is free by now, so a reload must not keep the refusal.
    await page.reload();
    await heading(page, /Good/);
  }
});
