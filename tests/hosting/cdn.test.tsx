import { expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { runSql } from '../parity/scenes.ts';
import { button, heading, useBrowser } from '../support/browser.ts';
import { orderByCli, orderByTui, siteWithDomain, validateOnWeb } from '../support/cdn.ts';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { KEYS, openDomainWizard, pressUntil } from '../support/tui.tsx';
import { visit } from '../support/visit.ts';

const world = usePlatformWithAuthorities();
const { platform, dns } = world;
const newPage = useBrowser();
const secure = (name, path = '') =>
  visit(`${platform.address(name, 'https')}/${path}`, { ca: world.free.root });
const cdnOf = async (name) => (await platform.json(`domains show ${name}`)).cdn;

it('an order from the CLI ends in HTTPS, longer caching and metered bandwidth, until it is deleted', async () => {
  const scene = await siteWithDomain(platform, {
    'index.php':
      '<?php header("Cache-Control: no-cache"); header("CDN-Cache-Control: max-age=600"); echo str_repeat("x", 5000);',
  });
  const { site, name } = scene;
  await platform.json(`cache mode all --site ${site.id}`);
  const order = await orderByCli(world, scene);
  expect(order).toMatchObject({ provider: 'own', success: true, includedBytes: 100e9 });
  expect(await cdnOf(name)).toEqual({ enabled: true, orderStatus: 'complete', orderId: order.id });

  const twice = async (get) => (await get()) && (await get()).cache;
  expect(await twice(() => secure(name))).toBe('HIT');
  expect(await twice(() => visit(site.internalUrl))).toBe('BYPASS');
  const used = async () => (await platform.json(`cdn show ${name}`)).usedBytes;
  await expect.poll(used).toBeGreaterThan(10_000);
  expect(await used()).toBeLessThan(12_000);

  // It renews with no new TXT record.
  await dns.point(site.hostname);
  expect((await platform.json(`certs renew ${name}`)).status).toBe('ACTIVE');

  await platform.json(`cdn delete ${name} --confirm DELETE`);
  expect(await cdnOf(name)).toEqual({ enabled: false, orderStatus: null, orderId: null });
  expect(await twice(() => secure(name))).toBe('BYPASS');
});

it('an order advances with nobody watching, has HTTPS before the move, and stops at a CAA record that would block renewal', async () => {
  const { person, domain, name } = await siteWithDomain(platform);
  const { id: orderId } = await person.client.call(api.cdn.create, { domainIds: [domain.id] });
  const order = () => person.client.call(api.cdn.show, { orderId });
  const asks = (step) =>
    expect.poll(async () => (await order()).entries[0].steps[step].status).toBe('action_required');
  await dns.allowIssuer(name, 'other-authority.com');
  for (const step of ['ownership', 'ssl', 'routing']) {
    await asks(step);
    if (step === 'routing') expect((await secure(name)).status).toBe(200);
    await (step === 'routing' ? dns.point(name) : dns.answerOrder(await order()));
  }
  await person.client.call(api.cdn.verifyRouting, { orderId });
  await asks('extra');
  expect((await platform.panel(`cdn show ${name}`)).stdout).toContain(
    `CAA ${name}\t0 issue "letsencrypt.org"`,
  );
  await dns.allowIssuer(name, 'letsencrypt.org');
  expect((await person.client.call(api.cdn.nextStep, { orderId }))[name]).toMatchObject({
    status: 'complete',
    retry_at: null,
  });
  expect(await platform.json(`staff outbox --search ${name}`)).toMatchObject([
    { subject: `${name} is on the CDN` },
  ]);
});

it('refuses a fourth domain, an internal one, a second order and a mix of customers', async () => {
  const [{ person, site, domain, name }, other] = [
    await siteWithDomain(platform),
    await siteWithDomain(platform),
  ];
  const order = (who, domainIds) => who.client.call(api.cdn.create, { domainIds });
  await expect(order(person, [1, 2, 3, 4])).rejects.toThrow('at most 3 domains');
  await expect(order(person, [domain.id, other.domain.id])).rejects.toMatchObject({ status: 404 });
  await expect(order(platform.admin, [domain.id, other.domain.id])).rejects.toThrow(
    'belong to its customer',
  );
  expect((await platform.panel(`cdn create ${site.hostname}`)).stderr).toContain(
    'internal address',
  );
  await order(person, [domain.id]);
  await expect(order(person, [domain.id])).rejects.toThrow('has a CDN order already');
  await platform.json(`domains delete ${name} --confirm ${name}`);
  expect(await platform.json(`cdn list --search ${name}`)).toEqual([]);
});

it('a domain can come to our edge after the operator has left Cloudflare', async () => {
  const { person, domain, name } = await siteWithDomain(platform);
  const place = async () =>
    (await person.client.call(api.cdn.create, { domainIds: [domain.id] })).id;
  const ownership = async (orderId) =>
    (await person.client.call(api.cdn.resume, { orderId }))[name].steps.ownership;
  const orderId = await place();
  runSql(
    platform,
    "update cdn_entries set provider = 'cloudflare', claimed = 1 where name = ?",
    name,
  );
  expect(await ownership(orderId)).toMatchObject({
    status: 'action_required',
    message: expect.stringContaining('order again'),
  });
  await person.client.call(api.cdn.delete, { orderId });
  expect((await ownership(await place())).validation).toMatchObject({ record_type: 'TXT' });
});

it('an order runs to its end in the TUI', async () => {
  const scene = await siteWithDomain(platform);
  await orderByTui(world, scene);
  expect((await secure(scene.name)).status).toBe(200);
});

it('staff choose the customer on the web, and the saved wizard resumes at its order', async () => {
  const { person, name } = await siteWithDomain(platform);
  const page = await newPage.as(platform.admin, platform.url + webPaths.cdnWizard);
  await button(page, 'Next').click();
  await page.getByText('Please select customer').waitFor();
  await page.getByLabel('Customer').selectOption(`${person.user.account_id}`);
  await button(page, 'Next').click();
  await page.getByLabel(name).waitFor();
  expect(await page.getByRole('checkbox').count()).toBe(1);
  expect(await button(page, 'Next').isDisabled()).toBe(true);
  await page.getByLabel(name).check();
  await button(page, 'Next').click();
  await heading(page, 'Validation');
  await button(page, 'Quit').click();
  await button(page, 'Save and quit').click();
  await page.getByRole('link', { name: 'Setup Cdn' }).click();
  await validateOnWeb(world, page, name);
  await page.getByRole('link', { name: 'Test Person' }).waitFor();
  await page.getByRole('link', { name }).click();
  await page.getByRole('link', { name: 'Setup Complete' }).waitFor();
  expect(page.errors).toEqual([]);
});

it.each([
  ['Accelerated Domains, $299/month', 'the delivery team will be in touch', 'acd'],
  ['CDN, Free', '! Ownership', 'sbcdn'],
])('the add-domain wizard offers %s for the domain and its www', async (offer, end, type) => {
  const { person, site } = await siteWithDomain(platform);
  const name = `offer-${type}.com`;
  const domain = await person.client.call(api.domains.create, { siteId: site.id, name });
  const state = { key: 'k', siteId: site.id, step: 'new_certificate', name, domainId: domain.id };
  await person.client.call(api.drafts.save, { flow: `domain-${site.id}`, state });
  const tui = await openDomainWizard(platform, person);
  await tui.sees(offer);
  await pressUntil(tui, 'j', new RegExp(`› *${offer.replace('$', '.')}`));
  await tui.press(KEYS.enter);
  await tui.sees('Ordering a new certificate');
  await tui.press(KEYS.enter);
  await tui.sees(end);
  expect(await platform.json(`cdn show ${name}`)).toMatchObject({
    type,
    title: `${name}, www.${name}`,
  });
});
