import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { runSql } from '../parity/scenes.ts';
import { usePlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';

const platform = usePlatform();
const call = (op, input) => platform.admin.client.call(op, input);

describe('a purge', () => {
  const PATHS = ['/', '/blog/a', '/blog/b', '/blog/a?page=2', '/caf%C3%A9'];
  const files = {
    'index.php': `<?php $tags = ['/blog/a' => 'Post-1, blog', '/blog/b' => 'post-10,blog', '/many' => implode(',', array_map(fn($n) => "product-$n", range(1, 1000)))];
      header('Cache-Tag: ' . ($tags[$_SERVER['REQUEST_URI']] ?? 'other')); echo 'page';`,
    'apart.php':
      '<?php foreach (range(1, 1000) as $n) header("Cache-Tag: product-$n", false); echo "page";',
    'slow.php': `<?php header('Cache-Tag: slow'); $text = is_file('edited') ? 'new' : 'old';
      touch('begun'); while (!is_file('purged')) usleep(10000); echo $text;`,
    // As WordPress does for a feed, whose 304 has no tags.
    'feed.php': `<?php header('ETag: "1"'); header('Cache-Control: s-maxage=' . (@mkdir('seen') ? 1 : 600));
      isset($_SERVER['HTTP_IF_NONE_MATCH']) ? http_response_code(304) : header('Cache-Tag: feed');`,
  };
  let site, pages;

  beforeAll(async () => {
    const neighbour = await platform.createSite({ files });
    site = await platform.createSite({ files });
    for (const { id } of [site, neighbour])
      await call(api.sites.update, { siteId: id, cacheMode: 'all' });
    await call(api.domains.create, { siteId: site.id, name: 'shop.com', www: false });
    const origins = {
      shop: platform.address('shop.com'),
      internal: site.internalUrl,
      neighbour: neighbour.internalUrl,
    };
    pages = Object.entries(origins).flatMap(([name, origin]) =>
      PATHS.map((path) => [name + path, origin + path]),
    );
  });

  async function missing() {
    const answers = await Promise.all(pages.map(([, url]) => visit(url)));
    return pages.filter((_, index) => answers[index].cache !== 'HIT').map(([name]) => name);
  }
  const on = (hosts, ...paths) => hosts.flatMap((host) => paths.map((path) => host + path));
  const BOTH = ['shop', 'internal'];

  it.each([
    [{ tags: ['post-1'] }, on(BOTH, '/blog/a')],
    [{ tags: ' POST-10 \r\n\r\n post-1\r\n' }, on(BOTH, '/blog/a', '/blog/b')],
    [{ tags: { 3: 'blog' } }, on(BOTH, '/blog/a', '/blog/b')],
    [{ files: ['https://Shop.com/blog/a?utm_source=x'] }, ['shop/blog/a']],
    [{ files: ['/café'] }, on(BOTH, '/caf%C3%A9')],
    [{ prefixes: ['shop.com/blog/'] }, on(['shop'], '/blog/a', '/blog/b', '/blog/a?page=2')],
    [{ prefixes: ['shop.com/blog.a'] }, []],
    [{ prefixes: ['shop.com'] }, on(['shop'], ...PATHS)],
    [{ hosts: ['shop.com'] }, on(['shop'], ...PATHS)],
    [{ type: 'acd' }, on(BOTH, ...PATHS)],
    [[], []],
  ])("of %j evicts exactly its pages, and none of the neighbour's", async (body, evicted) => {
    await missing();
    const { status } = await fetch(`${platform.url}/v1/environments/${site.id}/purge_cache`, {
      method: 'POST',
      headers: { authorization: `Bearer ${site.apikey}` },
      body: JSON.stringify(body),
    });
    expect([status, await missing()]).toEqual([200, evicted]);
  });

  it('of a host that the site does not hold is refused', async () => {
    for (const flag of ['--host other.com', '--url https://other.com/a', '--prefix other.com/a']) {
      expect(await platform.panel(`purge --site ${site.id} ${flag}`)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('other.com is not a domain of this site'),
      });
    }
  });

  it('of an address that is too long is refused', async () => {
    await expect(
      call(api.cache.purge, { siteId: site.id, files: [`/${'語'.repeat(1900)}`] }),
    ).rejects.toThrow('at most 2000 bytes');
  });

  it.each(['many', 'apart.php'])('finds /%s by the last of its 1,000 tags', async (path) => {
    const get = () => visit(`${site.internalUrl}/${path}`);
    expect([await get(), await get()]).toMatchObject([{ text: 'page' }, { cache: 'HIT' }]);
    await platform.json(`purge --site ${site.id} --tag product-1000`);
    expect((await get()).cache).toBe('MISS');
  });

  it('also holds for a page that PHP was building meanwhile', async () => {
    const get = () => visit(`${site.internalUrl}/slow.php`);
    const file = (name) => join(platform.data, site.webRoot, name);
    const building = get();
    await expect.poll(() => existsSync(file('begun'))).toBe(true);
    writeFileSync(file('edited'), '');
    await call(api.cache.purge, { siteId: site.id, tags: ['slow'] });
    writeFileSync(file('purged'), '');
    expect([await building, await get(), await get()]).toMatchObject([
      { text: 'old' },
      { text: 'new', cache: 'MISS' },
      { text: 'new', cache: 'HIT' },
    ]);
  });

  it('finds a page with an ETag after its copy was renewed', async () => {
    const get = () => visit(`${site.internalUrl}/feed.php`);
    await expect.poll(async () => (await get()).headers['cache-control']).toBe('s-maxage=600');
    await call(api.cache.purge, { siteId: site.id, tags: ['feed'] });
    expect((await get()).cache).toBe('MISS');
  });

  it('is not needed in dev mode, which ends by itself', async () => {
    const { devModeUntil } = await platform.json(`cache dev-mode on --site ${site.id}`);
    expect(Math.round((Date.parse(devModeUntil) - Date.now()) / 3_600_000)).toBe(3);
    const cache = async () => (await visit(site.internalUrl)).cache;
    expect([await cache(), await cache()]).toEqual(['BYPASS', 'BYPASS']);
    runSql(
      platform,
      'update sites set dev_mode_until = ? where id = ?',
      new Date(Date.now() + 2000).toISOString(),
      site.id,
    );
    await call(api.php.reload, { siteId: site.id, 'sync-crons-ssh': true });
    await expect.poll(cache).toBe('HIT');
    expect((await platform.show(site)).devMode).toBe(false);
  });
});

it("optimizing Bedrock does not claim to have turned off wp-cron, which Bedrock's own config decides", async () => {
  const site = await platform.createSite();
  await platform.shell(
    site,
    'mkdir -p app wp/wp-includes; touch wp/wp-includes/version.php; cat > wp-config.php',
    "<?php\nrequire_once '../config/application.php';\nrequire_once ABSPATH . 'wp-settings.php';\n",
  );
  const { steps } = await call(api.sites.optimizeWordpress, { siteId: site.id });
  expect(steps.map(({ outcome }) => outcome)).toEqual(['done', 'done', 'done', 'not possible']);
});

describe('WordPress', () => {
  let site;
  const inWordpress = (code) =>
    platform.shell(
      site,
      `cat > /tmp/a.php; php /tmp/a.php`,
      `<?php $_SERVER['HTTP_HOST'] = '${site.hostname}'; require getenv('HOME') . '/site/public/wp-load.php'; ${code}`,
    );
  const PAGES = ['/hello-world/', '/', '/sample-page/'];
  const getAll = () => Promise.all(PAGES.map((path) => visit(site.internalUrl + path)));

  beforeAll(async () => void (site = await platform.createSite({ wordpress: true })));

  it('is optimized once, and says what was done', async () => {
    const outcomes = async () =>
      (await platform.json(`sites optimize-wordpress ${site.id}`)).steps.map(
        ({ outcome }) => outcome,
      );
    expect(await outcomes()).toEqual(['already so', 'done', 'done', 'done']);
    expect(new Set(await outcomes())).toEqual(new Set(['already so']));
    expect(await inWordpress('var_export(DISABLE_WP_CRON);')).toBe('true');
    const [job] = await platform.json(`cron list --site ${site.id}`);
    expect((await platform.json(`cron run ${job.id}`)).status).toBe('completed');
  });

  it.each([
    [
      'an edit',
      "wp_update_post(['ID' => 1, 'post_title' => 'Fresh words']);",
      ['MISS', 'MISS', 'HIT'],
    ],
    [
      'a comment',
      "wp_insert_comment(['comment_post_ID' => 1, 'comment_content' => 'Nice']);",
      ['MISS', 'HIT', 'HIT'],
    ],
    [
      "WooCommerce's stock hook",
      "do_action('woocommerce_product_set_stock_status', 1);",
      ['MISS', 'MISS', 'HIT'],
    ],
  ])(
    '%s refreshes what shows the post, and an unrelated page stays a hit',
    async (_what, code, expected) => {
      await getAll();
      await inWordpress(code);
      const pages = await getAll();
      expect(pages.map(({ cache }) => cache)).toEqual(expected);
      for (const { text } of pages.slice(0, 2)) expect(text).toContain('Fresh words');
    },
  );
});
