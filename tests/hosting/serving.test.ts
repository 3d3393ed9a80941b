import { randomBytes } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { api } from '../../src/core/api/registry.ts';
import { itWhenLong } from '../support/long.ts';
import { recorded } from '../support/processes.ts';
import { usePlatform } from '../support/use-platform.ts';
import { textAt, visit } from '../support/visit.ts';

const platform = usePlatform({ PANEL_PHP_IDLE_SECONDS: '2' });

const isAwake = (site) =>
  Object.keys(recorded(platform.data)).some((name) => name.startsWith(`php-${site.id}-`));

describe('a site', () => {
  it('shows a placeholder until it has files', async () => {
    const site = await platform.createSite();
    expect(await textAt(site.internalUrl)).toContain('This site is ready');
    await platform.writeFile(site, 'index.html', 'Hello');
    expect(await textAt(site.internalUrl)).toBe('Hello');
  });

  it('answers only to its own name, in any letter case', async () => {
    const site = await platform.createSite({ files: { 'index.html': 'Hello' } });
    const as = (host) => visit(site.internalUrl, { headers: { host } });
    expect((await as(site.hostname.toUpperCase())).text).toBe('Hello');
    expect(await as('nobody.localhost')).toMatchObject({
      status: 404,
      text: expect.stringMatching(/No site here/),
    });
  });

  it("is not chosen by a visitor's own routing headers", async () => {
    const mine = await platform.createSite({ files: { 'index.html': 'mine' } });
    const other = await platform.createSite({ files: { 'index.html': 'other' } });
    const key = `${other.boltInternalName}/${other.internalName.replace('-', '_')}`;
    expect(await textAt(mine.internalUrl, { headers: { 'x-site': key } })).toBe('mine');
  });

  it("tells PHP the visitor's address and scheme, not what the visitor claims", async () => {
    const script = '<?php echo $_SERVER["REMOTE_ADDR"], " ", $_SERVER["HTTPS"] ?? "off";';
    const site = await platform.createSite({ files: { 'index.php': script } });
    const headers = { 'x-forwarded-for': '198.51.100.7', 'x-forwarded-proto': 'https' };
    expect(await textAt(site.internalUrl, { headers })).toMatch(/^127\.0\.0\.1 (off)?$/);
    const ca = (await platform.panel('local-ca')).stdout;
    expect(await textAt(site.internalHttpsUrl, { ca })).toBe('127.0.0.1 on');
  });

  it('takes a large upload, and serves a large file whole', async () => {
    const script = '<?php copy("php://input", "upload.pdf");';
    const site = await platform.createSite({ files: { 'put.php': script } });
    const body = randomBytes(20 * 1024 ** 2);
    await visit(`${site.internalUrl}/put.php`, { method: 'PUT', body });
    expect((await visit(`${site.internalUrl}/upload.pdf`)).bytes.equals(body)).toBe(true);
  });
});

itWhenLong('a site has 128 MB for an upload, 1 GB for /tmp and 48 workers', async () => {
  const script = `<?php touch('at-' . $_GET['n']); while (!file_exists('go')) usleep(100000);
    echo getmypid();`;
  const site = await platform.createSite({ plan: 'business', files: { 'wait.php': script } });
  // Each second PHP starts at most as many workers as it keeps ready.
  const ready = { siteId: site.id, phpMaxWorkersSystem: 32 };
  await platform.admin.client.call(api.php.workers, ready);
  const ask = (n, options) => visit(`${site.internalUrl}/wait.php?n=${n}`, options);
  const begun = async () => Number(await platform.shell(site, 'ls | grep -c ^at- || true'));

  const answers = Array.from({ length: 49 }, (_none, n) => ask(n));
  await expect.poll(begun, { timeout: 90_000, interval: 500 }).toBe(48);
  await platform.writeFile(site, 'go', '');
  expect(new Set((await Promise.all(answers)).map(({ text }) => text)).size).toBe(48);

  const most = 128 * 1024 ** 2;
  expect((await ask(0, { method: 'PUT', body: Buffer.alloc(most) })).status).toBe(200);
  const headers = { 'content-length': most + 1 };
  expect((await ask(0, { method: 'PUT', headers })).status).toBe(413);

  const fill = 'fallocate -l 1G /tmp/a; echo a 2>/dev/null >/tmp/b || echo full';
  expect(await platform.shell(site, fill)).toBe('full\n');
});

describe("a site's PHP", () => {
  it('starts on the first request, stops when idle, and starts again', async () => {
    const site = await platform.createSite({ files: { 'index.php': '<?php echo 6 * 7;' } });
    expect(isAwake(site)).toBe(false);
    const answers = await Promise.all([1, 2, 3, 4, 5].map(() => textAt(site.internalUrl)));
    expect(answers).toEqual(['42', '42', '42', '42', '42']);
    await expect.poll(() => isAwake(site)).toBe(false);
    expect(await textAt(site.internalUrl)).toBe('42');
  });

  it('keeps the body of the request that wakes it, and runs that request once', async () => {
    const script = '<?php file_put_contents("log", $_POST["word"], FILE_APPEND); readfile("log");';
    const site = await platform.createSite({ files: { 'index.php': script } });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect(await textAt(site.internalUrl, { method: 'POST', headers, body: 'word=hi' })).toBe('hi');
  });

  it('is not put to sleep during a long request, which may compute for 300 seconds', async () => {
    const site = await platform.createSite({
      files: { 'index.php': '<?php sleep(5); echo ini_get("max_execution_time");' },
    });
    expect(await textAt(site.internalUrl)).toBe('300');
  });
});

it("adding and changing sites fails no neighbour's request and restarts no daemon", async () => {
  const site = await platform.createSite({ files: { 'index.php': '<?php echo "up";' } });
  const daemons = () => ['haproxy', 'varnish', 'nginx'].map((n) => recorded(platform.data)[n].main);
  const before = daemons();
  let changing = true;
  const changes = (async () => {
    const other = await platform.createSite();
    await platform.panel(`cache mode all --site ${other.id}`);
    await platform.panel(['sites', 'delete', `${other.id}`, '--confirm', other.title]);
  })().finally(() => (changing = false));

  const answers = new Set();
  while (changing) answers.add(await textAt(site.internalUrl));
  await changes;
  expect([...answers]).toEqual(['up']);
  expect(daemons()).toEqual(before);
});
