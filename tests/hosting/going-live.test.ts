import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { button, heading, useBrowser } from '../support/browser.ts';
import { usePlatformWithAuthorities } from '../support/pebble.ts';
import { textAt, visit } from '../support/visit.ts';

const { platform, dns } = usePlatformWithAuthorities();
const newPage = useBrowser();
let site;

beforeAll(async () => {
  site = await platform.createSite({ wordpress: true, files: { 'a.css': 'body {}' } });
  await platform.json(`cache mode all --site ${site.id}`);
});

const at = (path, options) => visit(site.internalUrl + path, options);
const inWordpress = (code) =>
  platform.shell(site, 'cat > ~/run.php; php ~/run.php', `<?php require 'wp-load.php'; ${code}`);
const checklist = async (of = site) =>
  Object.fromEntries(
    (await platform.json(`sites checklist ${of.id}`)).map((step) => [step.name, step]),
  );

describe('staging', () => {
  const PASSWORD = 'blå: "p@ss" word';
  const as = (login) => ({
    headers: { authorization: `Basic ${Buffer.from(login).toString('base64')}` },
  });

  it('tells search engines to stay away, from the cache too', async () => {
    expect((await at('/')).headers['x-robots-tag']).toBeUndefined();
    await platform.json(`sites update ${site.id} --state staging`);
    for (const path of ['/', '/a.css']) {
      await at(path);
      expect(await at(path)).toMatchObject({
        cache: 'HIT',
        headers: { 'x-robots-tag': 'noindex' },
      });
    }
  });

  it('asks for the password before any page or file, and still caches', async () => {
    await platform.json(`sites lock ${site.id} --user client --password-stdin`, {
      input: PASSWORD,
    });
    for (const path of ['/', '/a.css']) {
      await at(path, as(`client:${PASSWORD}`));
      const { status, cache, headers } = await at(path, as(`client:${PASSWORD}`));
      expect([status, cache, headers['cache-control']]).toEqual([
        200,
        'HIT',
        expect.stringContaining('private'),
      ]);
      for (const wrong of [
        {},
        as('client:wrong'),
        as(`guest:${PASSWORD}`),
        as(':'),
        { headers: { 'x-panel-pass': '' } },
      ])
        expect(await at(path, wrong)).toMatchObject({
          status: 401,
          headers: { 'www-authenticate': expect.stringContaining('Basic') },
        });
    }
    expect((await at('/wp-json/wp/v2/posts', as(`client:${PASSWORD}`))).status).toBe(200);
    expect((await platform.panel(`sites lock ${site.id} --user a:b`)).stderr).toContain('colon');
    const reader = await platform.json('tokens create reader --read-only');
    expect(
      (await platform.panelAs(reader, `sites show ${site.id} --json`)).json,
    ).not.toHaveProperty('lockPassword');
  });

  it('lets the probe, challenges and the site itself through, but not a neighbour', async () => {
    expect((await at('/.panel-probe')).status).toBe(204);
    await platform.writeFile(site, '.well-known/acme-challenge/own', 'answer');
    expect((await at('/.well-known/acme-challenge/own')).text).toBe('answer');
    expect(await at('/.well-known/acme-challenge/other')).toMatchObject({ status: 404, text: '' });
    for (const rest of ['own?p=1', '../../a.css'])
      expect((await at('/', { path: `/.well-known/acme-challenge/${rest}` })).status).toBe(401);

    expect(
      await inWordpress('echo wp_remote_retrieve_response_code(wp_remote_get(home_url()));'),
    ).toBe('200');
    const curl = `curl -so /dev/null -w '%{http_code}' ${site.internalUrl}`;
    expect(await platform.shell(site, curl)).toBe('200');
    expect(await platform.shell(await platform.createSite(), curl)).toBe('401');
    expect((await checklist()).preview.isDone).toBe(true);

    await dns.point('locked.example.com');
    const domain = await platform.json(
      `domains add locked.example.com --site ${site.id} --ssl lets-encrypt`,
    );
    expect((await checklist()).certificate.isDone).toBe(true);
    await platform.json(`domains delete ${domain.id} --confirm ${domain.name}`);
  });

  it('turns an address away after 20 wrong guesses, until there is a new password', async () => {
    const lock = (input) => platform.json(`sites lock ${site.id} --password-stdin`, { input });
    const status = async (options) => (await at('/a.css', options)).status;
    await lock('first password');
    for (let guess = 0; guess < 20; guess++) {
      expect([await status(as('guest:first password')), await status()]).toEqual([200, 401]);
      const byHeader = { headers: { 'x-panel-pass': `${guess}` } };
      expect(await status(guess % 2 ? byHeader : as(`guest:${guess}`))).toBe(401);
    }
    expect(await status(as('guest:first password'))).toBe(429);
    expect(await status({ ...as('guest:first password'), localAddress: '127.0.0.2' })).toBe(200);
    await lock('second password');
    expect(await status(as('guest:second password'))).toBe(200);
  });

  it('is open and indexed again once it is unlocked and live', async () => {
    await platform.json(`sites unlock ${site.id} --yes`);
    await platform.json(`sites update ${site.id} --state live`);
    const { status, headers } = await at('/');
    expect([status, headers['x-robots-tag']]).toEqual([200, undefined]);
  });
});

describe('the hold', () => {
  it('runs no cron and sends no mail until the site goes live', async () => {
    const everyMinute = ({ id }) =>
      platform.json([
        'cron',
        'create',
        '--site',
        `${id}`,
        '--schedule',
        '* * * * *',
        '--command',
        'true',
      ]);
    const runs = (job) => platform.json(`cron history ${job.id}`);
    await platform.json(`sites hold ${site.id} --yes`);
    const job = await everyMinute(site);
    expect(job.nextRunAt).toBeNull();
    const spec = JSON.parse(
      readFileSync(join(platform.data, `agent/sites/${site.id}.json`), 'utf8'),
    );
    expect(spec.cronjobs).toMatchObject([{ active: false }]);
    await platform.json(`cron run ${job.id}`);
    expect(await runs(job)).toMatchObject([{ manual: true }]);

    await platform.writeFile(
      site,
      'wp-content/mu-plugins/tick.php',
      `<?php add_action('tick', fn() => touch(ABSPATH . 'ticked'));`,
    );
    await inWordpress(
      'wp_schedule_single_event(time() - 9, "tick"); delete_transient("doing_cron");',
    );
    expect((await at('/wp-cron.php')).text).toContain('on hold');
    expect(await platform.shell(site, 'php wp-cron.php; ls')).not.toContain('ticked');
    expect(await platform.json(`mail test --site ${site.id}`)).toMatchObject({ status: 'held' });

    expect(await platform.json(`sites go-live ${site.id} --yes`)).toMatchObject({
      onHold: false,
      mailRoute: 'outbox',
    });
    expect((await platform.json(`cron show ${job.id}`)).nextRunAt).not.toBeNull();
    await at('/wp-cron.php');
    await expect.poll(() => platform.shell(site, 'ls')).toContain('ticked');
  });
});

describe('wp-login', () => {
  const link = async (more = '') =>
    (await platform.panel(`sites wp-login ${site.id}${more}`)).stdout.trim();
  const cookiesOf = ({ headers }) =>
    headers['set-cookie'].map((cookie) => cookie.split(';')[0]).join('; ');

  it('signs in once, is neither cached nor logged, and expires', async () => {
    const url = await link();
    expect((await visit(url, { method: 'HEAD' })).status).toBe(403);
    const answers = await Promise.all([visit(url), visit(url), visit(url)]);
    expect(answers.map(({ status, cache }) => `${status} ${cache}`).sort()).toEqual([
      '302 BYPASS',
      '403 BYPASS',
      '403 BYPASS',
    ]);
    const first = answers.find(({ status }) => status === 302);
    expect(
      await textAt(first.headers.location, { headers: { cookie: cookiesOf(first) } }),
    ).toContain('Dashboard');
    expect((await platform.panel(`logs --site ${site.id}`)).stdout).not.toContain('token=');

    const late = await link();
    const age = `foreach (glob(getenv("HOME") . "/../tmp/wp-sign-in/*") as $file) {
      $ticket = json_decode(file_get_contents($file)); $ticket->expires -= 121;
      file_put_contents($file, json_encode($ticket)); }`;
    await platform.shell(site, `php -r '${age}'`);
    expect((await visit(late)).status).toBe(403);
  });

  it('opens wp-admin from the web panel', async () => {
    const page = await newPage.as(
      platform.admin,
      platform.url + webPaths.site(site.boltId, site.id),
    );
    const [tab] = await Promise.all([
      page.context().waitForEvent('page'),
      button(page, 'Open wp-admin').click(),
    ]);
    await heading(tab, 'Dashboard');
  });

  it('works with a wp-config.php and a table prefix from elsewhere, and says what stands in the way', async () => {
    await inWordpress(`wp_insert_user(['user_login' => 'second', 'user_pass' => 'x', 'role' => 'administrator']);
      foreach ($wpdb->get_col('SHOW TABLES') as $table) $wpdb->query("RENAME TABLE $table TO shop7_" . substr($table, 3));
      $wpdb->query("UPDATE shop7_usermeta SET meta_key = REPLACE(meta_key, 'wp_', 'shop7_')");
      $wpdb->query("UPDATE shop7_options SET option_name = 'shop7_user_roles' WHERE option_name = 'wp_user_roles'");
      remove_all_actions('shutdown');`);
    await platform.shell(
      site,
      `sed -i "s/'wp_'/'shop7_'/; /define('WP_\\(HOME\\|SITEURL\\)/d" wp-config.php`,
    );
    expect(cookiesOf(await visit(await link(' --user second')))).toMatch(
      /wordpress_logged_in_\w+=second/,
    );

    const failure = async (words) => (await platform.panel(`sites wp-login ${words}`)).stderr;
    expect(await failure(`${site.id} --user nobody`)).toContain('no administrator named nobody');
    expect(await failure((await platform.createSite()).id)).toContain('No WordPress was found');
    await inWordpress('update_option("siteurl", "https://old.example.org");');
    expect(await failure(site.id)).toContain(
      "https://old.example.org, which is not one of this site's domains",
    );
    await inWordpress(`update_option("siteurl", "${site.internalUrl}");`);
  });
});

describe('the checklist', () => {
  it('says why a site cannot be previewed', async () => {
    const other = await platform.createSite();
    const found = async () => (await checklist(other)).preview;
    expect(await found()).toMatchObject({ isDone: false, detail: 'The site has no pages yet.' });
    const index = `<?php is_file('moved') ? header('Location: https://old.example.org/') : http_response_code(500);`;
    await platform.writeFile(other, 'index.php', index);
    expect((await found()).detail).toContain('status 500');
    await platform.writeFile(other, 'moved', '');
    expect((await found()).detail).toContain('redirects to https://old.example.org');
  });

  it('follows the domain, its certificate and DNS', async () => {
    const open = async () =>
      Object.values(await checklist()).flatMap(({ name, isDone }) => (isDone ? [] : name));
    expect(await open()).toEqual(['domain', 'certificate', 'dns']);
    await platform.json(`domains add shop.example.com --site ${site.id} --ssl none`);
    expect((await checklist()).domain.detail).toContain('Make shop.example.com the primary domain');
    await platform.json('sites make-primary shop.example.com --yes');
    expect(await open()).toEqual(['certificate', 'dns']);
    await platform.json(`certs order shop.example.com --site ${site.id} --type self-signed`);
    await dns.point('shop.example.com', '192.0.2.7');
    expect(await checklist()).toMatchObject({
      domain: { isDone: false, detail: expect.stringContaining('the primary domain again') },
      certificate: { isDone: false, detail: expect.stringContaining('self-signed') },
      dns: {
        isDone: false,
        detail: expect.stringContaining('is 192.0.2.7. It should be 127.0.0.1'),
      },
    });
    await dns.unpoint('shop.example.com');
    await dns.point('shop.example.com');
    await platform.json(`certs order shop.example.com --site ${site.id} --type lets-encrypt`);
    await platform.json('sites make-primary shop.example.com --yes');
    expect(await open()).toEqual([]);
    expect((await platform.json(`sites wp-login ${site.id}`)).url).toContain(
      platform.address('shop.example.com', 'https'),
    );
  });
});
