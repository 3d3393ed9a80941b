import { expect } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { button, expectAccessible, heading } from './browser.ts';
import { createUser, unique } from './people.ts';
import { KEYS, tuiAs } from './tui.tsx';

/** A customer's site with one domain that points nowhere yet. */
export async function siteWithDomain(platform, files) {
  const person = await createUser(platform);
  const site = await platform.createSite({ person, files });
  const domain = await person.client.call(api.domains.create, {
    siteId: site.id,
    name: `${unique('cdn')}.com`,
    www: false,
  });
  return { person, site, domain, name: domain.name };
}

/** Takes an order to its end from the CLI, setting each record that it asks for. Gives the order. */
export async function orderByCli({ platform, dns }, { person, name }) {
  let answer = await platform.panelAs(person, `cdn create ${name} --json`);
  for (const step of ['ownership', 'ssl', 'routing']) {
    expect(answer.code, answer.stderr).toBe(8);
    expect(answer.json.entries[0].steps[step].status, answer.stderr).toBe('action_required');
    await dns.answerOrder(answer.json);
    answer = await platform.panelAs(person, `cdn resume ${name} --json`);
  }
  expect(answer.code, answer.stderr).toBe(0);
  return answer.json;
}

/** The same in the TUI, with the records as the screen shows them. */
export async function orderByTui({ platform, dns }, { person, name }) {
  const tui = await tuiAs(platform, person);
  await tui.jump('cdn');
  await tui.sees('No CDN orders yet');
  await tui.press('n');
  await tui.sees(`[ ] ${name}`);
  await tui.press(' ', KEYS.enter);
  for (const step of ['Ownership', 'SSL']) {
    await tui.sees(new RegExp(`! ${step}[^]*TXT +\\S`));
    await dns.addText(.../Name +(\S+)\s+TXT +(\S+)/.exec(tui.screen()).slice(1));
    await tui.press('r');
  }
  await tui.sees('! Routing');
  await dns.alias(name, /ALIAS or ANAME +(\S+)/.exec(tui.screen())[1]);
  await tui.press('r');
  await tui.sees('The CDN is set up');
  await tui.press(KEYS.enter);
  await tui.sees(new RegExp(`${name} +CDN +complete`));
}

/** The same from the web wizard's Validation step, routing by the static addresses. */
export async function validateOnWeb({ dns }, page, name) {
  const record = async (label) =>
    (await page.getByRole('group', { name: label }).locator('dd').allInnerTexts()).map((text) =>
      text.trim(),
    );
  for (const label of [/^TXT record for _(bolt|cf)/, /^TXT record for _acme/]) {
    await page.getByRole('group', { name: label }).waitFor();
    const [host, , value] = await record(label);
    await dns.addText(host, value);
    await button(page, 'Retry').click();
  }
  await page.getByRole('group', { name: 'ALIAS or ANAME record for @' }).waitFor();
  await button(page, 'Use static IP addresses instead').click();
  await expectAccessible(page);
  await dns.point(name, (await record(/^A record for @/))[2]);
  await button(page, 'Retry').click();
  await heading(page, 'The CDN is set up');
}
