import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { siteWithDomain } from '../support/cdn.ts';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { createUser } from '../support/people.ts';
import { KEYS, openDomainWizard } from '../support/tui.tsx';
import { textAt } from '../support/visit.ts';

const world = usePlatformWithAuthorities();
const { platform, dns } = world;
const secure = (name) => textAt(platform.address(name, 'https'), { ca: world.free.root });

async function reachDns(name) {
  const person = await createUser(platform);
  await platform.createSite({ person, files: { 'index.html': 'Hello' } });
  const tui = await openDomainWizard(platform, person);
  await tui.sees('Domain name');
  await tui.press(name, KEYS.enter);
  await tui.sees(/Before you go on[^]*127\.0\.0\.1/);
  await tui.press(KEYS.enter);
  await tui.sees(/Inactive[^]*TTL minimum 3600/);
  return { tui, person };
}

async function orderFree(tui) {
  await tui.sees('✓ Adding');
  await tui.press(KEYS.enter);
  await tui.sees('No certificate found for this domain.');
  await tui.press(KEYS.enter);
  await tui.sees('1-year positive wildcard SSL, $299/year');
  await tui.press(KEYS.enter);
  await tui.sees('Ordering a new certificate');
  await tui.press(KEYS.enter);
}

it("goes through all eight steps, and a client that trusts only Pebble's root loads the site", async () => {
  const { tui } = await reachDns('Example.com');
  await dns.point('example.com');
  await tui.press('t');
  await tui.sees(/Active +example\.com.*\n.*Inactive +www[^]*www\.example\.com has no A record/);
  await dns.point('www.example.com');
  await tui.press(KEYS.enter, 't');
  await tui.sees('enter continue');
  await tui.press(KEYS.enter);
  await tui.sees('✓ Verifying correct DNS setup');
  await orderFree(tui);
  await tui.sees('✓ The certificate is active');
  await tui.press(KEYS.enter);
  await tui.sees(/www\.example\.com has been set up![^]*Let's Encrypt/);
  expect(await secure('www.example.com')).toBe('Hello');

  await tui.press(KEYS.enter);
  await tui.sees(/example\.com +Let's Encrypt, valid until/);
  await tui.sees(/\$ panel domains add example.com --site \d+ --ssl lets-encrypt/);
});

it('lists the challenge records of a domain that points elsewhere', async () => {
  const { tui } = await reachDns('a.later.com');
  await tui.press('s');
  await orderFree(tui);
  await tui.sees(/TXT name +_acme-challenge\.a\.later\.com/);
  await tui.press('d');
  await tui.sees('record not found');
  await dns.addText('_acme-challenge.a.later.com', /Value +(\S+)/.exec(tui.screen())[1]);
  await tui.press('d');
  await tui.sees('✓ The certificate is active');
  expect(await secure('a.later.com')).toBe('Hello');
});

it("lists the record that proves a domain is one's own, and offers to pay for its certificate", async () => {
  const { name } = await siteWithDomain(platform);
  const { tui, person } = await reachDns(`a.${name}`);
  const payFirst = { customerId: person.user.account_id, use_checkout: true };
  await platform.admin.client.call(api.invoices.updateAccount, payFirst);
  await tui.press('s');
  await tui.sees(/TXT name +_bolt-panel/);
  expect(tui.screen()).not.toContain('takes a moment');
  await dns.addText(.../TXT name +(\S+)\s+Value +(\S+)/.exec(tui.screen()).slice(1));
  await tui.press('r');
  await tui.sees('✓ Adding');
  await tui.press(KEYS.enter);
  await tui.sees('No certificate found');
  await tui.press(KEYS.enter);
  await tui.sees('$99/year');
  await tui.press('j', KEYS.enter, KEYS.enter);
  await tui.sees('p pay');
  expect(tui.screen()).not.toMatch(/minutes|Issuing/);
  await tui.press('p');
  await tui.sees(/\$99\.00 is to be paid[^]*Reference +INV-[^]*c copy/);
});

it('removes the pending order, and keeps the domain, when progress is deleted', async () => {
  const { tui, person } = await reachDns('a.quitter.com');
  await tui.press('s');
  await orderFree(tui);
  await tui.sees('TXT name');
  await tui.press(KEYS.esc, 'j', KEYS.enter);
  await tui.sees('The domain a.quitter.com stays.');
  expect((await platform.panelAs(person, 'certs list --json')).json).toEqual([]);
});
