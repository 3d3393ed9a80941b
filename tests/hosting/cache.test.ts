import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { usePlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';

const platform = usePlatform();
const FILES = {
  'index.php': '<?php echo uniqid("", true);',
  'cart.php': '<?php setcookie("cart", "1"); echo uniqid("", true);',
  'private.php': '<?php header("Cache-Control: private"); echo uniqid("", true);',
  'style.css': 'body {}',
};

async function siteIn(mode) {
  const site = await platform.createSite({ files: FILES });
  expect((await platform.panel(`cache mode ${mode} --site ${site.id}`)).code).toBe(0);
  return {
    ...site,
    get: (path = '', headers = {}) => visit(`${site.internalUrl}/${path}`, { headers }),
  };
}

const secondAnswer = async (site, path) => (await site.get(path)) && (await site.get(path)).cache;

it.each([
  ['none', 'BYPASS', 'BYPASS'],
  ['static', 'HIT', 'BYPASS'],
  ['all', 'HIT', 'HIT'],
])(
  'in mode %s the second request for a file is a %s, and for a page a %s',
  async (mode, file, page) => {
    const site = await siteIn(mode);
    expect([await secondAnswer(site, 'style.css'), await secondAnswer(site, '')]).toEqual([
      file,
      page,
    ]);
  },
);

it('a file of 10 MB is cached, and a larger one is served whole without', async () => {
  const site = await siteIn('static');
  const most = 10 * 1024 ** 2;
  await platform.shell(site, `truncate -s ${most} most.pdf; truncate -s ${most + 1} more.pdf`);
  expect(await secondAnswer(site, 'most.pdf')).toBe('HIT');
  expect(await secondAnswer(site, 'more.pdf')).not.toBe('HIT');
  expect((await site.get('more.pdf')).bytes.length).toBe(most + 1);
});

describe('in full-page mode', () => {
  it('a page may have 64 kB of tags, and with more it is an error page', async () => {
    const site = await siteIn('all');
    const script = `<?php foreach (str_split(str_repeat('a', $_GET['size']), 1000) as $tag) header("Cache-Tag: $tag", false); echo 'page';`;
    await platform.writeFile(site, 'tags.php', script);
    expect(await secondAnswer(site, 'tags.php?size=64000')).toBe('HIT');
    expect((await site.get('tags.php?size=65536')).status).toBe(503);
  });

  it('a hit turns into a miss after `panel purge --all`, for that site alone', async () => {
    const [site, neighbour] = [await siteIn('all'), await siteIn('all')];
    const first = await site.get();
    await neighbour.get();
    expect(first.cache).toBe('MISS');
    expect(await site.get()).toMatchObject({ cache: 'HIT', text: first.text });

    expect((await platform.panel(`purge --all --site ${site.id}`)).code).toBe(0);
    const fresh = await site.get();
    expect(fresh.cache).toBe('MISS');
    expect(fresh.text).not.toBe(first.text);
    expect((await neighbour.get()).cache).toBe('HIT');
  });

  it("a signed-in visitor's page is neither stored in the cache nor served from it", async () => {
    const site = await siteIn('all');
    const signedIn = { cookie: 'wordpress_logged_in_abc=1' };
    const texts = [await site.get('', signedIn), await site.get(), await site.get('', signedIn)];
    expect(new Set(texts.map(({ text }) => text)).size).toBe(3);
    expect((await site.get('', { cookie: '_ga=1; _gid=2' })).text).toBe(texts[1].text);
  });

  it('a page that sets a cookie or says private is not stored', async () => {
    const site = await siteIn('all');
    for (const path of ['cart.php', 'private.php']) {
      expect((await site.get(path)).text).not.toBe((await site.get(path)).text);
    }
  });

  it("visitors with carts or logins never see each other's page, even all at once", async () => {
    const site = await siteIn('all');
    await platform.writeFile(
      site,
      'index.php',
      '<?php echo $_SERVER["HTTP_COOKIE"] ?? $_SERVER["HTTP_AUTHORIZATION"] ?? "nobody";',
    );
    const visitors = [
      ...[
        'woocommerce_items_in_cart',
        'wordpress_logged_in_abc',
        'PHPSESSID',
        'my_ga',
        '_gallery',
      ].flatMap((name) => [1, 2].map((n) => ({ cookie: `_ga=1; ${name}=${n}` }))),
      { authorization: 'Basic YTpi' },
      {},
    ];
    // A script can answer under the name of a file, too.
    for (const path of ['', 'shop/', 'shop/', 'avatar.png', 'avatar.png']) {
      const pages = await Promise.all(visitors.map((headers) => site.get(path, headers)));
      expect(pages.map(({ text }) => text)).toEqual(
        visitors.map((headers) => Object.values(headers)[0] ?? 'nobody'),
      );
    }
    for (const path of ['cart/', 'checkout', 'my-account/orders/', 'wp-admin/', '?add-to-cart=1'])
      expect(await secondAnswer(site, path), path).toBe('BYPASS');
  });

  it('a page is stored compressed, whatever the campaign, and is served stale while PHP is down', async () => {
    const site = await siteIn('all');
    await platform.writeFile(
      site,
      'index.php',
      '<?php if (is_file("down")) posix_kill(getmypid(), 9); header("Cache-Control: s-maxage=" . ($_GET["for"] ?? 600)); echo str_repeat(uniqid(), 100);',
    );
    const { text } = await site.get('?utm_source=a');
    const packed = await site.get('?gclid=1&utm_medium=b', { 'accept-encoding': 'gzip' });
    expect([packed.cache, gunzipSync(packed.bytes).toString()]).toEqual(['HIT', text]);

    const brief = await site.get('?for=1');
    await platform.writeFile(site, 'down', '');
    await expect
      .poll(async () => Number((await site.get('?for=1')).headers.age), { interval: 1000 })
      .toBeGreaterThan(12);
    expect(await site.get('?for=1')).toMatchObject({ status: 200, text: brief.text });
    expect((await site.get('never-seen')).status).toBe(503);
  });

  it('a link that works once does so with a campaign too, which redirects carry on', async () => {
    const site = await siteIn('all');
    await platform.writeFile(
      site,
      'go.php',
      `<?php if (isset($_GET['token'])) header('Location: ' . (@mkdir($_GET['token']) ? $_GET['to'] : '/expired'));
        else header('Location: /moved?' . $_SERVER['QUERY_STRING'], true, 301);`,
    );
    const target = async (query) => (await site.get(`go.php?${query}`)).headers.location;
    expect(await target('utm_source=mail&token=a&gclid=1&to=/in')).toBe(
      '/in?utm_source=mail&gclid=1',
    );
    expect(await target('token=b&to=/file%3Fsigned&gclid=1')).toBe('/file?signed');
    for (const query of ['a=1&gclid=1', 'a=1&gclid=2', 'a=1'])
      expect(await target(query)).toBe(`/moved?${query}`);
  });

  it('leaving the mode drops the pages that it stored', async () => {
    const site = await siteIn('all');
    const { text } = await site.get();
    await platform.panel(`cache mode static --site ${site.id}`);
    await platform.panel(`cache mode all --site ${site.id}`);
    expect((await site.get()).text).not.toBe(text);
  });
});
