import { beforeAll, describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform();
const newPage = useBrowser();

describe('panel bolts create my-shop --wordpress', () => {
  let made, steps, site;
  beforeAll(async () => {
    const { code, json, stderr } = await platform.panel('bolts create my-shop --wordpress --json');
    expect(code).toBe(0);
    [made, steps] = [json, stderr];
    site = await platform.show(made.environments[0]);
  });

  it('shows the steps, and the admin password once', async () => {
    expect(steps).toContain('✓ Install WordPress');
    expect(made.wordpressPassword).toMatch(/^\S{16,}$/);
    expect((await platform.panel('sites wordpress-password my-shop')).code).toBe(1);
    expect(platform.server.output.stderr).not.toContain(made.wordpressPassword);
  });

  it('answers over HTTP, and over HTTPS with a certificate from the local CA', async () => {
    const ca = (await platform.panel('local-ca')).stdout;
    for (const address of [site.internalUrl, site.internalHttpsUrl]) {
      const { status, text } = await visit(address, { ca });
      expect(status).toBe(200);
      expect(text).toContain('<title>my-shop');
      expect(text).toContain(`${address}/wp-includes/`);
    }
    await expect(visit(site.internalHttpsUrl)).rejects.toThrow(/certificate/);
  });

  it('lets the admin sign in and publish a post with a pretty address', async () => {
    const page = await newPage();
    await page.goto(made.wordpressUrl);
    // WordPress moves the focus, and empties the password, a moment after loading.
    await page.locator('#user_login:focus').waitFor();
    await page.locator('#user_login').fill(made.wordpressUser);
    await page.locator('#user_pass').fill(made.wordpressPassword);
    await page.getByRole('button', { name: 'Log In' }).click();
    await page.getByRole('heading', { name: 'Dashboard', level: 1 }).waitFor();

    await page.goto(`${site.internalUrl}/wp-admin/post-new.php`);
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Close/ })
      .click();
    await page.getByRole('textbox', { name: 'Add title' }).fill('Opening day');
    await page.getByRole('button', { name: 'Publish', exact: true }).click();
    const panel = page.getByRole('region', { name: 'Editor publish' });
    await panel.getByRole('button', { name: 'Publish', exact: true }).click();

    const address = await panel.getByRole('link', { name: 'View Post' }).getAttribute('href');
    expect(address).toBe(`${site.internalUrl}/opening-day/`);
    expect(await textAt(address)).toContain('Opening day');
  });

  it('keeps its settings file and hidden files from visitors', async () => {
    await platform.writeFile(site, '.git/config', 'private');
    await platform.writeFile(site, '.env', 'private');
    for (const path of ['.git/config', '.env', 'wp-config.php']) {
      expect(await textAt(`${site.internalUrl}/${path}`)).not.toMatch(/private|DB_PASSWORD/);
    }
  });
});

describe('installing into an existing site', () => {
  it('keeps a title with quotes and markup as text', async () => {
    const { boltId } = await platform.createSite();
    const title = `Café "O'Neil" <b>& $co`;
    const words = ['sites', 'create', title, '--bolt', `${boltId}`, '--wordpress', '--json'];
    const { json: site } = await platform.panel(words);
    const page = await newPage();
    await page.goto(site.internalUrl);
    expect((await page.title()).replace(/[“”]/g, '"').replace('’', "'")).toContain(title);
  });

  it('never overwrites files, and leaves no database behind', async () => {
    const site = await platform.createSite({ files: { 'index.html': 'mine' } });
    const { code, stderr } = await platform.panel(`sites install-wordpress ${site.id}`);
    expect(code).toBe(1);
    expect(stderr).toContain('already has files');
    expect(await textAt(site.internalUrl)).toBe('mine');
    expect((await platform.panel(`db list --bolt ${site.boltId} --json`)).json).toEqual([]);
  });
});
