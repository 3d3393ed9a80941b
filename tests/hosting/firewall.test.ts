import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { layoutOf } from '../../src/agent/layout.ts';
import { api } from '../../src/core/api/registry.ts';
import { FIREWALL_LIMITS } from '../../src/core/rules/firewall.ts';
import { MEBIBYTE } from '../../src/core/rules/units.ts';
import { runFolderOf } from '../../src/platform/folders.ts';
import { sendSignal } from '../../src/system/process-id.ts';
import { repeat } from '../../src/system/waiting.ts';
import { PNG } from '../support/accounts.ts';
import { useBrowser } from '../support/browser.ts';
import { run } from '../support/commands.ts';
import { eventAt, TEST_STRING, TEST_STRINGS } from '../support/firewall.ts';
import { itWhenLong } from '../support/long.ts';
import { createUser } from '../support/people.ts';
import { Platform } from '../support/platform.ts';
import { recorded } from '../support/processes.ts';
import { giveAddons } from '../support/security.ts';
import { asAdmin } from '../support/staff.ts';
import { runningForFile } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = new Platform();
const rules = (platform.env.PANEL_FIREWALL_RULES = join(platform.folder, 'rules'));
runningForFile(platform);
const newPage = useBrowser();

const ECHO = `<?php echo json_encode([
  'address' => $_SERVER['REMOTE_ADDR'], 'uri' => $_SERVER['REQUEST_URI'], 'post' => $_POST,
  'file' => isset($_FILES['f']) ? filesize($_FILES['f']['tmp_name']) : null,
  'ours' => array_values(preg_grep('/FIREWALL/', array_keys($_SERVER))),
]);`;
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
const MULTIPART = { 'content-type': 'multipart/form-data; boundary=b' };
const OTHER = 'other.example.com';

let made, site;
const call = (op, input) =>
  platform.admin.client.call(op, { siteId: site.id, domain: site.hostname, ...input });
const setMode = (mode) => platform.json(`security firewall mode ${site.hostname} ${mode}`);
const ask = (path, options) => visit(site.internalUrl + path, options);
const statusOf = async (path, options) => (await ask(path, options)).status;
const post = (path, fields, headers) =>
  ask(path, {
    method: 'POST',
    headers: { ...FORM, ...headers },
    body: `${new URLSearchParams(fields)}`,
  });
const daemon = () => recorded(platform.data).firewall;
const doctor = async () => (await platform.panel(`doctor --data ${platform.data}`)).stdout;
const generated = (name) =>
  join(
    layoutOf({ dataFolder: platform.data, runFolder: runFolderOf(platform.data) }).firewallConfig,
    name,
  );

function upload(path, megabytes) {
  const head = '--b\r\nContent-Disposition: form-data; name="f"; filename="film.mp4"\r\n\r\n';
  const body = Buffer.concat([
    Buffer.from(head),
    randomBytes(megabytes * MEBIBYTE),
    Buffer.from('\r\n--b--\r\n'),
  ]);
  return ask(path, {
    method: 'POST',
    headers: MULTIPART,
    body,
  });
}

beforeAll(async () => {
  made = await platform.json('bolts create my-shop --wordpress');
  site = await platform.show(made.environments[0]);
  await platform.writeFile(site, 'echo.php', ECHO);
});

it('is refused with the remedy on a machine without the rules, and then runs on demand', async () => {
  await expect(giveAddons(platform.admin.client, site, 'firewall')).rejects.toMatchObject({
    fields: { addons: expect.stringMatching(/lacks version 3 .*panel setup/) },
  });
  expect(await doctor()).toMatch(/^warn {2}Firewall: .*panel setup/m);

  cpSync('/usr/share/modsecurity-crs/rules', rules, { recursive: true });
  expect(await doctor()).toMatch(/^ok {4}Firewall: ModSecurity, with \d+ rules/m);
  expect([daemon(), await statusOf(`/echo.php?${TEST_STRING}`)]).toEqual([undefined, 200]);
  await giveAddons(platform.admin.client, site, 'firewall');
  expect(await statusOf(`/?${TEST_STRING}`)).toBe(403);
  await call(api.domains.create, { name: OTHER, www: false });
});

it('blocks and lists the test strings, while Chromium publishes a post with a picture', async () => {
  for (const [query, rule] of TEST_STRINGS) {
    const { status, text } = await ask(`/${rule}?${query}&token=hunter2`, {
      headers: { cookie: 'session=hunter2' },
    });
    expect([status, text]).toEqual([403, expect.stringContaining('Request blocked')]);
  }
  expect((await post('/form', { password: 'hunter2', a: '/bin/bash' })).status).toBe(403);

  const page = await newPage();
  const refused = [];
  page.on('response', (answer) => answer.status() === 403 && refused.push(answer.url()));
  await page.goto(made.wordpressUrl);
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
  await page.keyboard.press('Enter');
  await page.keyboard.insertText('Our scripts start with #!/bin/bash');
  await page.keyboard.press('Enter');
  await page.keyboard.type('/image');
  await page.getByRole('option', { name: 'Image', exact: true }).click();
  await page
    .locator('.wp-block-image input[type=file]')
    .setInputFiles({ name: "Ann's shop.png", mimeType: 'image/png', buffer: PNG });
  await page.locator('.wp-block-image img[src*="/uploads/"]').waitFor();
  await page.getByRole('button', { name: 'Publish', exact: true }).click();
  const panel = page.getByRole('region', { name: 'Editor publish' });
  await panel.getByRole('button', { name: 'Publish', exact: true }).click();
  const published = await textAt(
    await panel.getByRole('link', { name: 'View Post' }).getAttribute('href'),
  );
  expect(published).toContain('#!/bin/bash');
  expect((await visit(/src="([^"]*uploads[^"]*)"/.exec(published)[1])).bytes).toEqual(PNG);
  const pattern =
    await page.evaluate(`wp.apiFetch({ path: '/wp/v2/blocks', method: 'POST', data: { status: 'publish', content: '<script>alert(1)</script>' } })
    .then(({ id }) => wp.apiFetch({ path: '/wp/v2/blocks/' + id + '?force=true', method: 'DELETE' })).catch((error) => error)`);
  expect(pattern).toMatchObject({ deleted: true });
  expect(refused).toEqual([]);

  await eventAt(platform.admin, site, '/form');
  const events = await platform.json(`security firewall events --site ${site.id}`);
  expect(events).toHaveLength(TEST_STRINGS.length + 2);
  for (const [, id] of TEST_STRINGS) {
    const event = events.find(({ path }) => path === `/${id}`);
    expect(event).toMatchObject({
      outcome: 'blocked',
      method: 'GET',
      address: '127.0.0.1',
      domain: site.hostname,
    });
    expect(event.rules).toContainEqual({ id, message: expect.stringMatching(/Attack|Execution/) });
  }
  // The site's own access log has each query, with or without the firewall.
  const places = ['server', 'agent', 'logs/firewall.log'].map((name) => join(platform.data, name));
  expect(await run('grep', ['-rl', 'hunter2', ...places])).toMatchObject({ code: 1, stdout: '' });
});

it("spares the editor's routes only where WordPress asks for rights", async () => {
  const body = JSON.stringify({ title: '<script>alert(1)</script>' });
  const headers = { 'content-type': 'application/json', cookie: 'wordpress_logged_in_a=forged' };
  const send = (path) => statusOf(path, { method: 'POST', headers, body });
  expect(await send('/wp-json/wp/v2/posts')).toBe(401);
  expect(await send('/?rest_route=/wp/v2/posts')).toBe(401);
  for (const path of [
    '/wp-json/wp/v2/comments',
    '/wp-json/wp/v2/posts?rest_route=/shop/v1/search',
    '/wp-json/wp/v2/posts?rest.route=/shop/v1/search',
    '/wp-json/wp/v2/posts?_method=GET',
    '/echo.php/wp-json/wp/v2/posts',
  ])
    expect(await send(path), path).toBe(403);
});

it('passes checkouts, passwords, large uploads and cached pages on unchanged', async () => {
  const order = {
    billing_last_name: "O'Brien",
    order_comments: 'Позвоните, пожалуйста. ありがとう (call 555-0100; thanks!)',
    account_password: "1' OR '1'='1",
    wc_order_attribution_user_agent: 'Mozilla/5.0 (Windows NT 10.0; Win64; x64)',
  };
  const cookie = `sbjs_current=${encodeURIComponent('typ=typein|||src=(direct)|||id=(none)')}`;
  const uri = '/echo.php/a%2Fb//c?wc-ajax=checkout';
  expect(JSON.parse((await post(uri, order, { cookie })).text)).toEqual({
    address: '127.0.0.1',
    uri,
    post: order,
    file: null,
    ours: [],
  });
  const post_data = `${new URLSearchParams({ ...order, account_password: '' })}`;
  expect((await post('/echo.php?wc-ajax=update_order_review', { post_data })).status).toBe(200);

  const large = FIREWALL_LIMITS.bodyMegabytes + 4;
  for (const megabytes of [3, large])
    expect(JSON.parse((await upload('/echo.php', megabytes)).text).file).toBe(megabytes * MEBIBYTE);
  expect((await upload(`/echo.php?${TEST_STRING}`, large)).status).toBe(403);
  for (const megabytes of [2, large])
    expect((await post('/echo.php', { a: 'a'.repeat(megabytes * MEBIBYTE) })).status).toBe(403);

  const fields = (length) => Array.from({ length }, (_none, n) => [`f${n}`, '']);
  const withFields = async (count) => (await post('/echo.php', fields(count))).status;
  expect([await withFields(4999), await withFields(5000)]).toEqual([200, 403]);

  const file = '/wp-includes/css/dashicons.css';
  expect([(await ask(file)).cache, (await ask(file)).cache]).toEqual(['MISS', 'HIT']);
  expect(await statusOf(file, { headers: { 'user-agent': 'Nikto' } })).toBe(403);
  await platform.writeFile(site, '.well-known/acme-challenge/a--b_c', 'answer');
  expect((await ask('/.well-known/acme-challenge/a--b_c')).text).toBe('answer');
  expect(await statusOf('/.panel-probe')).toBe(204);
});

itWhenLong('inspects a body of up to 16 MB, with 1 MB besides files', async () => {
  const part = (more) => `--b\r\nContent-Disposition: form-data; name=${more}\r\n\r\n`;
  const start = `${part('"a"')}1' OR '1'='1\r\n${part('"f"; filename="film.mp4"')}`;
  const end = '\r\n--b--\r\n';
  const withAttack = (bytes) => {
    const body = start.padEnd(bytes - end.length, 'a') + end;
    return statusOf('/echo.php', { method: 'POST', headers: MULTIPART, body });
  };
  expect([await withAttack(16 * MEBIBYTE), await withAttack(16 * MEBIBYTE + 1)]).toEqual([
    403, 200,
  ]);
  const harmless = async (bytes) => (await post('/echo.php', { a: 'a'.repeat(bytes - 2) })).status;
  expect([await harmless(MEBIBYTE), await harmless(MEBIBYTE + 1)]).toEqual([200, 403]);
});

it("lets no header choose the mode, and leaves the site's other domains alone", async () => {
  const headers = {
    'x-firewall-mode': 'log',
    'x-firewall-verdict': '/',
    'x-firewall-allowed': ',932160,',
    'x-firewall-large': '1',
    x_firewall_large: '1',
  };
  const body = '--b\r\nContent-Disposition: form-data; name="a"\r\n\r\n/bin/bash\r\n--b--\r\n';
  expect(
    await statusOf('/echo.php', { method: 'POST', headers: { ...headers, ...MULTIPART }, body }),
  ).toBe(403);
  const host = `${site.hostname.toUpperCase()}.:80`;
  expect(await statusOf(`/echo.php?${TEST_STRING}`, { headers: { host } })).toBe(403);
  expect((await visit(`${platform.address(OTHER)}/echo.php?${TEST_STRING}`)).status).toBe(200);
  const { stderr } = await platform.panel(`security firewall list --site ${site.id}`);
  expect(stderr).toContain(`Not protected: ${OTHER}.`);
});

it('allows one rule on one path, and changes modes, with no restart and no failed request', async () => {
  const pids = () => ['haproxy', 'firewall'].map((name) => recorded(platform.data)[name].main);
  const [before, statuses] = [pids(), new Set()];
  const traffic = repeat(
    10,
    async () => void statuses.add(await statusOf('/readme.html')),
    (error) => statuses.add(error),
  );
  const path = '/echo.php/a;b';

  await setMode('log');
  expect(await statusOf(`${path}?${TEST_STRING}`)).toBe(200);
  await setMode('block');
  const event = await eventAt(platform.admin, site, path);
  expect(event.outcome).toBe('logged');
  await platform.json(`security firewall allow ${event.id} --site ${site.id} --yes`);
  expect(await statusOf(`${path}?${TEST_STRING}`)).toBe(200);
  expect(await statusOf(`${path}?${TEST_STRINGS[1][0]}`)).toBe(403);
  expect(await statusOf(`${path}/c?${TEST_STRING}`)).toBe(403);

  const [exception] = await platform.json(`security firewall exceptions --site ${site.id}`);
  await platform.json(`security firewall disallow ${exception.id} --site ${site.id}`);
  expect(await statusOf(`${path}?${TEST_STRING}`)).toBe(403);
  await traffic.stop();
  expect([pids(), [...statuses]]).toEqual([before, [200]]);
});

it('counts all of a flood, and lists a part of it', async () => {
  await ask(`/before?${TEST_STRING}`);
  await eventAt(platform.admin, site, '/before');
  const blocked = async () =>
    (await platform.json(`security firewall history ${site.hostname}`)).totals.blocked;
  const before = await blocked();
  for (let round = 0; round < 10; round++)
    await Promise.all(
      Array.from({ length: 50 }, (_none, n) => ask(`/flood/${round}/${n}?${TEST_STRING}`)),
    );
  await expect.poll(blocked, { timeout: 30_000 }).toBe(before + 500);
  expect((await call(api.firewall.events, { q: '/flood/' })).meta.total).toBeLessThan(500);
});

it('stands in front of a reverse proxy', async () => {
  const target = createServer((request, response) => response.end(`elsewhere ${request.url}`));
  await once(target.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => target.close());
  const proxy = (reverseProxy) =>
    asAdmin(platform)(api.sites.update, { siteId: site.id, reverseProxy });
  await proxy(`http://127.0.0.1:${target.address().port}`);
  expect([(await ask('/a?b')).text, await statusOf(`/?${TEST_STRING}`)]).toEqual([
    'elsewhere /a?b',
    403,
  ]);
  await proxy('');
});

it('has its config mended by a rebuild, and is started again when it dies', async () => {
  writeFileSync(generated('rules.conf'), 'nonsense');
  const { drift } = await platform.json('staff rebuild-config');
  expect(drift).toEqual([expect.stringContaining('rules.conf of firewall had been changed.')]);
  const { main } = daemon();
  sendSignal(main, 'SIGKILL');
  await expect.poll(() => daemon()?.main ?? main).not.toEqual(main);
  await expect.poll(() => statusOf('/echo.php')).toBe(200);
  expect(await statusOf(`/echo.php?${TEST_STRING}`)).toBe(403);
});

it('when it cannot start, says so, closes a blocking domain and leaves a logging one open', async () => {
  await call(api.security.checkout, {
    domainId: (await call(api.firewall.show, { domain: OTHER })).id,
    addons: ['firewall'],
  });
  const person = await createUser(platform);
  const { id: siteId } = await platform.createSite({ person });
  const [{ id: domainId }] = (await person.client.call(api.domains.list, { siteId })).rows;
  const order = { domainId, addons: ['firewall'], useCheckout: true };
  const [{ checkoutId }] = (await person.client.call(api.security.checkout, order)).addons;
  renameSync(rules, `${rules}.away`);
  sendSignal(daemon().main, 'SIGKILL');
  await expect.poll(() => platform.loggedErrors().join()).toContain('firewall did not start');
  await expect
    .poll(async () => (await call(api.firewall.show)).firewallProblem)
    .toContain('panel setup');
  expect(await doctor()).toContain('Not running: firewall.');
  await call(api.firewall.update, { domain: OTHER, firewallMode: 'log' });

  // An order that is paid now would leave its site with a spec that the agent refuses.
  await platform.admin.client.call(api.invoices.recordPayment, { invoiceId: checkoutId });
  expect((await person.client.call(api.security.addons, { domainId })).addons[0].enabled).toBe(
    false,
  );
  expect((await person.client.call(api.invoices.listNotes, {})).rows).toMatchObject([
    { availableAmount: 1500 },
  ]);
  expect((await visit(`${platform.address(OTHER)}/echo.php`)).status).toBe(200);
  expect(await statusOf('/echo.php')).toBe(503);

  await setMode('off');
  expect(await statusOf('/echo.php')).toBe(200);
  const both = { firewallMode: 'block', countryMode: 'block', countries: ['SE'] };
  await expect(call(api.firewall.update, both)).rejects.toThrow('panel setup');
  expect(await call(api.firewall.show)).toMatchObject({ firewallMode: 'off', countryMode: 'off' });
  await call(api.firewall.update, { ...both, firewallMode: undefined });
  await expect(call(api.firewall.reset)).rejects.toThrow('panel setup');
  expect((await call(api.firewall.show)).countries).toEqual(['SE']);
  await call(api.firewall.update, { domain: OTHER, firewallMode: 'off' });
  expect(platform.loggedErrors()).toContainEqual(expect.stringContaining('firewall did not start'));
  platform.server.output.stderr = '';
});

it('stops once no domain uses it', async () => {
  renameSync(`${rules}.away`, rules);

  await platform.json(`security firewall reset ${site.hostname} --yes`);
  expect(await statusOf(`/?${TEST_STRING}`)).toBe(403);
  await setMode('off');
  await expect.poll(daemon).toBeUndefined();
});
