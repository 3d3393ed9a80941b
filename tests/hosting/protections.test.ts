import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { TEST_STRING } from '../support/firewall.ts';
import { commandOf, recorded } from '../support/processes.ts';
import { giveAddons } from '../support/security.ts';
import { usePlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';

// A visitor's address comes in the proxy's header. Nothing is ever sent to these addresses.
const platform = usePlatform({ PANEL_PROXIES: '127.0.0.0/8' });
const [NORWAY, NORWAY_6, SWEDEN, NOWHERE] = [
  '129.240.0.1',
  '2001:700:100::1',
  '130.237.0.1',
  '203.0.113.9',
];
const PASSWORD = 'correct horse battery';
let site, neighbour, client;

beforeAll(async () => {
  const files = {
    'a.css': 'body {}',
    'pay/done.php': '<?php echo "paid";',
    'payments.php': '<?php echo "all";',
  };
  site = await platform.createSite({ wordpress: true, files });
  neighbour = await platform.createSite({ files });
  client = platform.admin.client;
  await platform.json(`cache mode all --site ${site.id}`);
});

const at = (path, from, { headers, of = site, ...options } = {}) =>
  visit(of.internalUrl, {
    ...options,
    path,
    headers: { ...(from && { 'cf-connecting-ip': from }), ...headers },
  });
const statusAt = async (...args) => (await at(...args)).status;
const security = (line) => platform.json(`security ${line} --site ${site.id}`);

/** The look-up must say what the edge does. */
async function expectBlocked(expected, path = '/a.css', host = site.hostname) {
  const [seen, said] = [{}, {}];
  for (const address of Object.keys(expected)) {
    seen[address] = (await statusAt(path, address, { headers: { host } })) === 403;
    const { domains } = await client.call(api.protections.lookUp, {
      siteId: site.id,
      address,
      path,
    });
    said[address] = domains.find(({ domain }) => domain === host).blocked;
  }
  expect({ path, seen, said }).toEqual({ path, seen: expected, said: expected });
}

describe('IP blocks', () => {
  it('hold exactly their range, for cached pages too, and on this site alone', async () => {
    await at('/');
    expect(await at('/', '198.51.100.127')).toMatchObject({ status: 200, cache: 'HIT' });
    for (const range of ['198.51.100.0/25', '2001:DB8:5::/64', '192.0.2.7'])
      await security(`ip-blocks create ${range}`);

    await expectBlocked(
      {
        '198.51.100.0': true,
        '198.51.100.127': true,
        '198.51.100.128': false,
        '2001:db8:5:0:ffff:ffff:ffff:ffff': true,
        '2001:db8:5:1::': false,
        '::ffff:192.0.2.7': true,
        '192.0.2.70': false,
        'c633:6400::': false,
      },
      '/',
    );
    expect(await statusAt('/a.css', '192.0.2.7', { of: neighbour })).toBe(200);
    expect((await security('lookup 198.51.100.9')).domains).toMatchObject([
      { rule: 'ip', detail: expect.stringContaining('198.51.100.0/25') },
    ]);
  });

  it('leave exempt paths and certificate challenges open, and nothing beside them', async () => {
    await security('exempt-paths create pay');
    await security('exempt-paths create https://example.com/?wc-api=wc_stripe');
    for (const path of ['/pay/done.php?order=1', '/?wc-api=wc_stripe'])
      await expectBlocked({ '192.0.2.7': false }, path);
    for (const path of [
      '/payments.php',
      '/pay/../payments.php',
      '/pay/%2E%2e/payments.php',
      '/?wc-api=wc_stripe&p=1',
      '/?wc-api=wc_stripe|&p=1',
    ])
      await expectBlocked({ '192.0.2.7': true }, path);

    await platform.shell(
      site,
      'mkdir -p .well-known/acme-challenge; echo proof > .well-known/acme-challenge/token',
    );
    expect((await at('/.well-known/acme-challenge/token', '192.0.2.7')).text).toBe('proof\n');
    await expectBlocked({ '192.0.2.7': false }, '/.well-known/acme-challenge/token');
    // WordPress would answer a form's `rest_route` at any address.
    expect(await statusAt('/.well-known/acme-challenge/x', '192.0.2.7', { method: 'POST' })).toBe(
      403,
    );
    await security('exempt-paths delete /pay');
    await expectBlocked({ '192.0.2.7': true }, '/pay/done.php');
  });

  it('end when deleted, though another range shares their digits', async () => {
    await security('ip-blocks create 198.51.100.16/28');
    await security('ip-blocks delete 198.51.100.0/25');
    await expectBlocked({ '198.51.100.15': false, '198.51.100.16': true });
  });

  it("are told apart from staff's, whose reason stays with staff", async () => {
    await platform.json('staff ip-blocks create 192.0.2.200 --reason secret');
    await expectBlocked({ '192.0.2.200': true }, '/?wc-api=wc_stripe');
    expect((await security('lookup 192.0.2.200')).domains).toMatchObject([
      { rule: 'staff', detail: expect.not.stringContaining('secret') },
    ]);
  });

  it.each([
    [api.protections.blockIp, { ipAddress: '192.0.2.7/32' }, '192.0.2.7 is blocked already'],
    [api.protections.blockIp, { ipAddress: '0.0.0.0/0' }, 'ordinary visitors'],
    [api.protections.blockIp, { ipAddress: '300.1.1.1' }, 'Please enter an IP address'],
    [api.protections.exemptPath, { path: 'https://example.com' }, 'the whole site'],
    [api.protections.exemptPath, { path: '/??' }, 'the whole site'],
    [api.protections.exemptPath, { path: '//' }, 'the whole site'],
    [api.protections.exemptPath, { path: 'å'.repeat(60) }, 'longer than 255'],
    [api.protections.exemptPath, { path: '/a b\n/c' }, 'Give a path'],
    [api.protections.lookUp, { address: '192.0.2.0/24' }, 'not a range'],
  ])('refuse bad input, case %#', (op, input, message) =>
    expect(client.call(op, { siteId: site.id, ...input })).rejects.toThrow(message),
  );
});

describe('country lists', () => {
  const SHOP = 'shop.example.com';
  const onShop = (expected, path) => expectBlocked(expected, path, SHOP);

  it('block the listed countries on one domain, for cached pages too', async () => {
    await platform.json(`domains add ${SHOP} --site ${site.id}`);
    await at('/a.css', NORWAY, { headers: { host: SHOP } });
    expect(await security(`countries set ${SHOP} block --countries no,Uk no`)).toMatchObject({
      countries: ['GB', 'NO'],
    });

    await onShop({ [NORWAY]: true, [NORWAY_6]: true, [SWEDEN]: false, [NOWHERE]: false });
    await expectBlocked({ [NORWAY]: false });
    expect(await security(`lookup ${NORWAY}`)).toMatchObject({
      country: 'NO',
      domains: [{ rule: 'country' }, { rule: null }],
    });
  });

  it('allow the listed countries alone, and the site itself', async () => {
    await security(`countries set ${SHOP} allow --countries se`);
    await onShop({ [NORWAY]: true, [SWEDEN]: false, [NOWHERE]: true, '127.0.0.1': false });
    await onShop({ [NORWAY]: false }, '/?wc-api=wc_stripe');
    expect(
      await statusAt('/.well-known/acme-challenge/token', NORWAY, { headers: { host: SHOP } }),
    ).toBe(200);
  });

  it('hold after a restart, with only their own countries loaded, and have no drift', async () => {
    await platform.server.end('SIGTERM');
    await platform.serve();
    await onShop({ [NORWAY]: true, [SWEDEN]: false, '192.0.2.7': true });
    const config = commandOf(recorded(platform.data).haproxy.main.pid).match(/-f (\S+)/)[1];
    const loaded = readFileSync(join(config, '../countries.map'), 'utf8');
    expect(new Set(loaded.match(/[A-Z]{2}$/gm))).toEqual(new Set(['SE']));

    await security(`countries set ${SHOP} block --countries SE NO`);
    expect((await platform.json('staff rebuild-config')).drift).toEqual([]);
    await security(`countries set ${SHOP} off`);
    await onShop({ [NORWAY]: false, [SWEDEN]: false });
  });

  it("are part of the domain's security settings", async () => {
    const domain = { siteId: site.id, domain: SHOP };
    await client.call(api.firewall.update, { ...domain, countryMode: 'block', countries: 'no' });
    expect(
      await client.call(api.firewall.update, { ...domain, countryMode: 'allow' }),
    ).toMatchObject({ countryMode: 'allow', countries: ['NO'] });
    await platform.json(`security firewall reset ${SHOP} --yes`);
    await onShop({ [NORWAY]: false, [SWEDEN]: true });
    await client.call(api.firewall.reset, { domain: SHOP });
    await onShop({ [SWEDEN]: false });
  });

  it.each([
    [[], 'at least one country'],
    [['Norway'], '"Norway" is not a country code'],
    [['EU'], '"EU" is not a country code'],
  ])('refuse %j', async (countries, message) => {
    const [{ id: domainId }] = await security('countries list');
    await expect(
      client.call(api.protections.setCountries, {
        siteId: site.id,
        domainId,
        mode: 'allow',
        countries,
      }),
    ).rejects.toThrow(message);
  });
});

describe('modules', () => {
  const logIn = (log, pwd, from) =>
    at('/wp-login.php', from, {
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: `${new URLSearchParams({ log, pwd })}`,
    });

  /** Each of these is open before the module is on, and refused afterwards. */
  async function expectCloses(module, paths, options) {
    for (const path of paths)
      expect(await statusAt(path, undefined, options), path).toBeLessThan(400);
    await security(`modules on ${module}`);
    for (const path of paths)
      expect([403, 404], path).toContain(await statusAt(path, undefined, options));
  }

  it('need the add-on', async () => {
    await expect(security('modules on xmlrpc')).rejects.toThrow('Vulnerability protection is off');
    await giveAddons(client, site, 'vulnerabilities');
  });

  it('block XML-RPC however it is spelled', () =>
    expectCloses('xmlrpc', ['/xmlrpc.php', '//xmlrpc.php/x', '/%78mlrpc.php?a'], {
      method: 'POST',
    }));

  it('block PHP in uploads, and serve pictures', async () => {
    await platform.shell(
      site,
      `mkdir -p wp-content/uploads/a; cd wp-content/uploads/a; echo '<?php echo 1;' > index.php; echo 1 > b.png`,
    );
    const ways = [
      'uploads/a/index.php',
      'uploads/a/index.php%0a',
      'uploads/a/',
      'uploads/a/x/..',
      './uploads/a/index.ph%70/b.png',
      'x/..%2fuploads/a/',
    ];
    await expectCloses(
      'uploads-php',
      ways.map((way) => `/wp-content/${way}`),
    );
    expect(await statusAt('/wp-content/uploads/a/b.png')).toBe(200);
  });

  it('keep user names from visitors, and not from the editor', async () => {
    await platform.shell(
      site,
      'php',
      `<?php require 'wp-load.php'; wp_create_user('kim', '${PASSWORD}');`,
    );
    const embed = `/wp-json/oembed/1.0/embed?url=${encodeURIComponent(`${site.internalUrl}/?p=1`)}`;
    expect((await at(embed)).text).toContain('author_name');
    expect((await logIn('nobody', 'x')).text).toContain('is not registered');

    // A made-up cookie gets past the edge, and then WordPress refuses.
    const ways = [
      '/wp-json/wp/v2/users',
      '/?rest_route=/wp/v2/Users/1',
      '/?author=1',
      '/?%61uthor=1',
      '/?author=1&rest_route=',
      '/wp-sitemap-users-1.xml',
    ];
    await expectCloses('user-enumeration', ways, {
      headers: { cookie: 'wordpress_logged_in_x=1' },
    });
    expect(await statusAt('/wp-json/wp/v2/users')).toBe(403);
    expect(await statusAt('/wp-json/wp/v2/users/me', undefined, { method: 'OPTIONS' })).toBe(200);
    expect((await at(embed)).text).not.toContain('author_name');
    for (const name of ['nobody', 'kim'])
      expect((await logIn(name, 'x')).text).toContain(
        'Invalid username, email address or incorrect password',
      );
    expect(await statusAt('/wp-json/wp/v2/posts?author=1')).toBe(200);

    const cookie = (await logIn('kim', PASSWORD)).headers['set-cookie']
      .map((line) => line.split(';')[0])
      .join('; ');
    const nonce = (
      await at('/wp-admin/admin-ajax.php?action=rest-nonce', undefined, { headers: { cookie } })
    ).text;
    expect(
      (await at('/wp-json/wp/v2/users/me', undefined, { headers: { cookie, 'x-wp-nonce': nonce } }))
        .text,
    ).toContain('"slug":"kim"');
  });

  it('turn a network away after ten failed logins, which a success does not wipe', async () => {
    await security('modules on login-attempts');
    const statuses = [];
    for (let attempt = 1; attempt <= 12; attempt++)
      statuses.push(
        (
          await logIn(
            'kim',
            [5, 12].includes(attempt) ? PASSWORD : 'wrong',
            `2001:db8:9::${attempt}`,
          )
        ).status,
      );

    expect(statuses).toEqual([200, 200, 200, 200, 302, 200, 200, 200, 200, 200, 200, 429]);
    expect((await logIn('kim', PASSWORD, '2001:db8:9:1::1')).status).toBe(302);
    expect(await statusAt('/', '2001:db8:9::1')).toBe(200);
  });

  it("count no post's password as a failed login", async () => {
    for (let reader = 0; reader <= 10; reader++)
      expect(
        await statusAt('/wp-login.php?action=postpass', '192.0.2.9', {
          method: 'POST',
          headers: {
            'content-type': 'application/x-www-form-urlencoded',
            referer: site.internalUrl,
          },
          body: 'post_password=open',
        }),
      ).toBe(302);
  });

  it('add headers to cached pages too, and HSTS only where HTTPS is forced', async () => {
    const overHttps = async () =>
      (await visit(site.internalHttpsUrl, { rejectUnauthorized: false })).headers;
    expect((await at('/')).headers['x-frame-options']).toBeUndefined();
    await security('modules on headers');
    await at('/');
    expect(await at('/')).toMatchObject({
      cache: 'HIT',
      headers: {
        'x-frame-options': 'SAMEORIGIN',
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'strict-origin-when-cross-origin',
      },
    });
    const post = new URL((await at('/?p=1')).headers.location).pathname;
    expect((await at(`${post}embed/`)).headers['x-frame-options']).toBeUndefined();
    expect((await overHttps())['strict-transport-security']).toBeUndefined();
    await client.call(api.sites.update, { siteId: site.id, forceHTTPS: true });
    expect((await overHttps())['strict-transport-security']).toBe('max-age=15552000');
    await client.call(api.sites.update, { siteId: site.id, forceHTTPS: false });
  });

  it('hold beside the firewall, as the lists do', async () => {
    await giveAddons(client, site, 'firewall');
    expect(await statusAt(`/?${TEST_STRING}`)).toBe(403);
    await expectBlocked({ '192.0.2.7': true, '192.0.2.8': false });
    expect((await at('/xmlrpc.php')).text).toContain('XML-RPC is blocked');
    expect((await at('/')).headers['x-frame-options']).toBe('SAMEORIGIN');
  });

  it('end one by one, and all with the add-on', async () => {
    await security('modules off xmlrpc');
    expect(await security('status')).toMatchObject({
      isApplied: true,
      modules: expect.not.arrayContaining(['xmlrpc']),
    });
    expect(await statusAt('/xmlrpc.php', undefined, { method: 'POST' })).toBe(200);
    await platform.json(`security cancel ${site.hostname} vulnerabilities --yes`);
    expect(await statusAt('/wp-json/wp/v2/users')).toBe(200);
    expect((await security('modules list')).filter(({ enabled }) => enabled)).toEqual([]);
  });
});
