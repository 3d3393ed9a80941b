import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { runSql } from '../parity/scenes.ts';
import { createBolt } from '../support/api-server.ts';
import {
  button,
  expectAccessible,
  fillLogin,
  heading,
  logIn,
  useBrowser,
} from '../support/browser.ts';
import { createUser } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { useStripe } from '../support/stripe.ts';
import { openTui, tuiAs } from '../support/tui.tsx';
import { runningForFile } from '../support/use-platform.ts';

const platform = new Platform({ PANEL_BANK_DETAILS: 'IBAN NO93 8601 1117 947' });
const stripe = useStripe(platform.env, () => platform);
runningForFile(platform);
const newPage = useBrowser();

async function regular() {
  const person = await createUser(platform);
  runSql(platform, 'update customers set had_trial = 1 where id = ?', person.user.account_id);
  return person;
}

/** Pays in the popup, which Stripe then sends back to the panel. */
async function payInPopup(page) {
  const [popup] = await Promise.all([
    page.waitForEvent('popup'),
    button(page, 'Pay by card').click(),
  ]);
  await button(popup, 'Pay').click();
  await heading(popup, 'Checkout');
  return popup;
}

async function blockedPerson() {
  const person = await regular();
  const customerId = person.user.account_id;
  await platform.admin.client.call(api.invoices.updateAccount, { customerId, use_checkout: false });
  await createBolt(person, { plan: 'pro', site: false });
  runSql(platform, "update invoices set blocks_at = '2000' where customer_id = ?", customerId);
  const [invoice] = (await person.client.call(api.invoices.list, {})).rows;
  return { person, invoice };
}

it('makes a paid Bolt when Stripe says that it is paid, and not when the browser comes back', async () => {
  const person = await regular();
  const page = await logIn(await newPage(), platform.url, person, webPaths.createBolt);
  await page.getByLabel('Bolt name').fill('paid-shop');
  await button(page, 'Next').click();
  await page.getByText('$29.00 a month').click();
  await button(page, 'Next').click();
  await heading(page, 'Choose a location');
  await button(page, 'Next').click();
  await page.getByText('Only the Bolt.').click();
  await button(page, 'Create Bolt').click();
  await page.getByText('IBAN NO93').waitFor();
  await expectAccessible(page);

  const popup = await payInPopup(page);
  await popup.getByText('is being confirmed').waitFor();
  const bolts = async () => (await person.client.call(api.bolts.list, {})).rows;
  expect(await bolts()).toEqual([]);

  await stripe.deliver();
  await heading(page, 'Your Bolt has been created');
  expect(await bolts()).toMatchObject([{ name: 'paid-shop', plan: 'pro' }]);
  await expect.poll(() => popup.isClosed()).toBe(true);

  await page.goto(platform.url + webPaths.billing);
  await page.getByText('with a saved card').waitFor();
  const [portal] = await Promise.all([
    page.waitForEvent('popup'),
    button(page, 'Manage card').click(),
  ]);
  await portal.waitForURL(`${stripe.url}/portal/*`);
  expect(
    (
      await platform.panel('billing portal', {
        env: { PANEL_URL: platform.url, PANEL_TOKEN: person.token },
      })
    ).stdout,
  ).toContain(portal.url());

  const tui = await tuiAs(platform, person);
  await tui.jump('billing');
  await tui.sees('C card');
  await tui.press('C');
  await tui.sees(portal.url());
});

it('gives a new invoice for an order whose first has lapsed, and takes the card for that', async () => {
  const person = await regular();
  const { id: siteId } = await platform.createSite({ person });
  await person.client.call(api.domains.create, { siteId, name: 'lapsed.example.com' });
  const { checkoutId } = await person.client.call(api.cdn.orderFor, {
    domain: 'lapsed.example.com',
  });
  await platform.admin.client.call(api.invoices.void, { invoiceId: checkoutId });
  const page = await newPage.as(person, platform.url + webPaths.checkout(checkoutId));
  await button(page, 'Get a new invoice').click();
  await payInPopup(page);
  await stripe.deliver();
  await page.getByText('is paid. Thank you.').waitFor();
  expect((await person.client.call(api.cdn.list, {})).rows).toMatchObject([{ checkoutId: null }]);
});

it('leads a blocked customer to the invoice, says when the popup is stopped, and opens the panel once it is paid', async () => {
  const { person, invoice } = await blockedPerson();
  const page = await newPage();
  await page.goto(platform.url + webPaths.login);
  await fillLogin(page, person);
  await heading(page, 'Your account is blocked');
  await page.getByRole('link', { name: 'Pay now' }).click();
  await heading(page, 'Billing');
  await page.getByRole('link', { name: 'Pay now' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download PDF' }).click(),
  ]);
  expect(download.suggestedFilename()).toBe(`${invoice.number}.pdf`);

  await page.evaluate('window.open = () => null');
  await button(page, 'Pay by card').click();
  await page.getByText('The checkout popup could not be opened').waitFor();
  stripe.pay(await page.getByRole('link', { name: 'Open the page' }).getAttribute('href'));
  await stripe.deliver();
  await page.getByText('Pay by card').waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'Bolts' }).first().click();
  await heading(page, 'Bolts');
});

it('gives the ways to pay in the CLI, which exits 8 until it is paid', async () => {
  const person = await regular();
  const panel = (words) =>
    platform.panel(words, { env: { PANEL_URL: platform.url, PANEL_TOKEN: person.token } });
  const ordered = await panel('bolts create scripted --plan pro --no-site --json');
  expect([ordered.code, ordered.json.amountDue]).toEqual([8, 2900]);
  const again = await panel(`billing pay ${ordered.json.number}`);
  expect([again.code, again.stdout]).toEqual([8, expect.stringContaining(ordered.json.url)]);
  stripe.pay(ordered.json.url);
  await stripe.deliver();
  expect((await panel('bolts plan show scripted --json')).json).toMatchObject({
    status: 'active',
    plan_price: 2900,
  });
  expect((await panel(`billing invoices pdf ${ordered.json.id} -o -`)).stdout).toMatch(/^%PDF/);
});

it('opens the TUI of a blocked customer at the invoices, where p pays', async () => {
  const { person, invoice } = await blockedPerson();
  const tui = await openTui(platform.env, { url: platform.url, token: person.token });
  await tui.sees(`blocked until ${invoice.number} is paid`);
  await tui.press('p');
  await tui.sees(`${stripe.url}/pay/`);
});

it('takes a cart of security add-ons through Stripe, and shows success only once it is paid', async () => {
  const person = await regular();
  const { site } = await createBolt(person);
  const [domain] = (await person.client.call(api.domains.list, { siteId: site.id })).rows;
  const page = await logIn(await newPage(), platform.url, person, webPaths.securityCheckout);
  const addon = (name) => page.getByRole('checkbox', { name });
  await page.getByLabel('Domain').selectOption(`${domain.id}`);
  await addon('Web firewall').check();
  await button(page, 'Empty the cart').click();
  await button(page, 'Show the add-ons').click();
  await page.getByText('Choose at least one add-on.').waitFor();
  for (const name of ['Web firewall', 'Malware scan', 'Vulnerability protection'])
    await addon(name).check();
  await button(page, 'Remove Web firewall').click();
  await page.getByText('Total: $15.00 a month').waitFor();
  await expectAccessible(page);
  await button(page, 'Order add-ons').click();

  await payInPopup(page);
  const early = await page.context().newPage();
  await early.goto(`${platform.url}${webPaths.securityPaid}?domain=${domain.id}`);
  await heading(early, 'No add-on is on yet');
  await early.close();
  await stripe.deliver();
  await heading(page, 'Your add-ons are on');
  const { addons } = await person.client.call(api.security.addons, { domainId: domain.id });
  expect(addons.map(({ enabled }) => enabled)).toEqual([false, true, true]);
  expect((await person.client.call(api.invoices.list, {})).rows).toMatchObject([
    { total: 1500, status: 'paid' },
  ]);
});
