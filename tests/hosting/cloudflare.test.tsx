import { beforeAll, describe, expect, it } from 'vitest';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { waitUntil } from '../../src/system/waiting.ts';
import { button, useBrowser } from '../support/browser.ts';
import { orderByCli, orderByTui, siteWithDomain, validateOnWeb } from '../support/cdn.ts';
import { useCloudflare } from '../support/cloudflare.ts';
import { useDns } from '../support/dns.ts';
import { Platform } from '../support/platform.ts';
import { runningForFile } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const PROXY = '127.0.0.2';
const platform = new Platform({
  PANEL_PROXIES: PROXY,
  PANEL_CDN_ADDRESSES: '192.0.2.1,192.0.2.2,2001:db8::1,2001:db8::2',
  PANEL_CLOUDFLARE_PURGES_PER_MINUTE: '100',
});
const dns = useDns(platform.env);
const cloudflare = useCloudflare(platform.env);
const world = { platform: runningForFile(platform), dns };
const newPage = useBrowser();

describe('a domain at Cloudflare', () => {
  let site, name;
  const purged = async (words, expected) => {
    cloudflare.purges.length = 0;
    await platform.json(`purge --site ${site.id} ${words}`);
    await expect.poll(() => cloudflare.purges).toEqual(expected);
  };

  beforeAll(async () => {
    const scene = await siteWithDomain(platform, {
      'index.php': '<?php header("Cache-Tag: Post-1"); echo $_SERVER["REMOTE_ADDR"];',
    });
    ({ site, name } = scene);
    cloudflare.failNext(/POST custom_hostnames/, 429);
    cloudflare.failNext(/GET custom_hostnames/, 502);
    await platform.json(`cache mode all --site ${site.id}`);
    await orderByCli(world, scene);
    await waitUntil(() => cloudflare.purges.length > 0, 30_000);
  });

  it('was set up through a 429 and an error, which the edge log shows without the token', async () => {
    expect(cloudflare.purges).toEqual([{ hosts: [name] }]);
    expect(cloudflare.origin).toBe('origin.provider.com');
    expect(cloudflare.hostnames.get(name)).toMatchObject({
      status: 'active',
      ssl: { status: 'active' },
    });
    const log = await platform.json('staff edge-logs');
    expect(log.filter(({ error }) => error).map(({ httpStatus }) => httpStatus)).toEqual([
      429, 502,
    ]);
    expect(JSON.stringify(log)).not.toContain(platform.env.PANEL_CLOUDFLARE_TOKEN);
  });

  it("has its purges forwarded, by the tags that its pages carry and never beyond the site's names", async () => {
    const tag = `${site.id}:t:post-1`;
    expect((await visit(platform.address(name))).headers['cache-tag']).toContain(tag);
    await purged('--tag post-1', [{ tags: [tag, `${site.id}:many`] }]);
    await purged('--url /a', [{ files: [`https://${name}/a`, `http://${name}/a`] }]);
    cloudflare.failNext(/purge/, 429);
    await purged('--prefix /blog/', [{ prefixes: [`${name}/blog/`] }]);
    await purged(`--tag ${Array.from({ length: 150 }, (_, n) => n).join(' ')}`, [
      { tags: expect.objectContaining({ length: 100 }) },
      { tags: expect.objectContaining({ length: 51 }) },
    ]);
    cloudflare.failNext(/purge/, 400);
    await purged('--prefix /refused', [{ hosts: [name] }]);
    // As when another site's host in the same call is at fault.
    cloudflare.failNext(/purge/, 400);
    await purged('--all', [{ hosts: [name] }]);
  });

  it('has its pages purged and no longer stored once the site has a block list', async () => {
    const stored = async () => (await visit(platform.address(name))).headers['cdn-cache-control'];
    expect(await stored()).toBeUndefined();
    cloudflare.purges.length = 0;
    await platform.json(`security ip-blocks create 192.0.2.77 --site ${site.id}`);
    await expect.poll(() => cloudflare.purges).toEqual([{ hosts: [name] }]);
    expect(await stored()).toBe('no-store');
  });

  it("takes the visitor's address from the proxy alone, and with the lock answers nobody else", async () => {
    const get = (localAddress, visitor = '198.51.100.7') =>
      textAt(platform.address(name), {
        localAddress,
        headers: { 'cf-connecting-ip': visitor, cookie: 'a=1' },
      });
    expect(await get(PROXY, '::ffff:198.51.100.7')).toBe('198.51.100.7');
    expect(await get(PROXY, '2001:db8::ffff:7')).toBe('2001:db8::ffff:7');
    expect([await get(PROXY), await get('127.0.0.1')]).toEqual(['198.51.100.7', '127.0.0.1']);
    await platform.json(`cdn set --site ${site.id} --lock`);
    expect([await get(PROXY), await get('127.0.0.1')]).toEqual([
      '198.51.100.7',
      expect.stringContaining('403'),
    ]);
    expect((await visit(site.internalUrl)).status).toBe(200);
  });

  it('is removed there when its site is deleted', async () => {
    await platform.json(`sites delete ${site.id} --confirm ${site.title}`);
    await expect.poll(() => cloudflare.hostnames.has(name)).toBe(false);
  });
});

it('says what Cloudflare refuses, leaves a hostname that is not ours alone, and restarts a validation that timed out', async () => {
  const { site, name } = await siteWithDomain(platform);
  await platform.json(`domains add a.example.com --site ${site.id}`);
  expect(await platform.panel('cdn create a.example.com')).toMatchObject({
    code: 8,
    stderr: expect.stringContaining('prohibited. (1411)'),
  });

  const foreign = {
    id: 'theirs',
    hostname: name,
    status: 'active',
    ownership_verification: { name, value: 'x' },
    ssl: { status: 'active' },
  };
  cloudflare.failNext(new RegExp(`POST custom_hostnames ${name}`), 403);
  await platform.panel(`cdn create ${name}`);
  cloudflare.hostnames.set(name, foreign);
  expect((await platform.panel(`cdn resume ${name}`)).stderr).toContain('is at Cloudflare already');
  await platform.json(`cdn delete ${name} --confirm DELETE`);
  await platform.panel(`cdn create ${name}`);
  expect(cloudflare.hostnames.get(name)).toBe(foreign);

  cloudflare.hostnames.delete(name);
  await dns.answerOrder((await platform.panel(`cdn resume ${name} --json`)).json);
  cloudflare.hostnames.get(name).ssl.status = 'validation_timed_out';
  expect((await platform.panel(`cdn resume ${name}`)).stdout).toContain(
    `TXT _acme-challenge.${name}`,
  );
});

it('an order runs to its end in the TUI', async () => {
  const scene = await siteWithDomain(platform);
  await orderByTui(world, scene);
  expect(cloudflare.hostnames.get(scene.name).ssl.status).toBe('active');
});

it("an order runs to its end on the web, from the site's overview and back", async () => {
  const { person, site, name } = await siteWithDomain(platform);
  const page = await newPage.as(person, platform.url + webPaths.site(site.boltId, site.id));
  await page.getByRole('link', { name: 'Setup Cdn' }).click();
  await page.getByText("It serves from Cloudflare's network.").waitFor();
  await button(page, 'Next').click();
  await validateOnWeb(world, page, name);
  await page.getByRole('link', { name: 'Quit and finish' }).click();
  await page.getByText('CDN Enabled').waitFor();
  expect(page.errors).toEqual([]);
});
