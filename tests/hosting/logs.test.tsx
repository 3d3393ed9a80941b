import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { webPaths } from '../../src/core/rules/web-paths.ts';
import { expectAccessible, logIn, useBrowser } from '../support/browser.ts';
import { PANEL, start } from '../support/commands.ts';
import { createUser } from '../support/people.ts';
import { KEYS, tuiAs } from '../support/tui.tsx';
import { usePlatform } from '../support/use-platform.ts';
import { visit } from '../support/visit.ts';

const platform = usePlatform();
const newPage = useBrowser();
let person, site;

beforeAll(async () => {
  person = await createUser(platform);
  site = await platform.createSite({
    person,
    files: { 'index.php': '<?php error_log("asked for " . $_GET["q"]);', 'a.css': '' },
  });
});

const ask = (q, options) => visit(`${site.internalUrl}/?q=${encodeURIComponent(q)}`, options);
const logs = async (flags, of = site) =>
  (await platform.panel(`logs --site ${of.id} ${flags}`)).stdout;

it("the access log has every request of its own site, cached ones too, and a visitor's text stays on its line", async () => {
  const neighbour = await platform.createSite();
  const headers = { 'user-agent': 'Say "hi"', referer: 'http://example.com/' };
  for (let n = 0; n < 2; n++) await visit(`${site.internalUrl}/a.css`, { headers });
  const line = (cache) =>
    expect.stringMatching(
      new RegExp(
        `^127\\.0\\.0\\.1 - - \\[.+\\] "GET /a.css HTTP/1.1" 200 \\d+ "http://example.com/" "Say \\\\"hi\\\\"" ${site.hostname} ${cache} \\d+ ms$`,
      ),
    );
  await expect
    .poll(async () => (await logs('--search A.CSS')).trim().split('\n'))
    .toEqual([line('MISS'), line('HIT')]);
  expect(await logs('-n 5', neighbour)).toBe('');
});

it('the access log keeps a line whole, however much of it has to be escaped', async () => {
  const odd = '"'.repeat(1500);
  const headers = { 'user-agent': odd, referer: odd };
  await visit(site.internalUrl, { headers, path: `/a.css?longest=${odd}` });
  await expect.poll(() => logs('--search longest=')).not.toBe('');
  const written = readFileSync(join(platform.data, `logs/sites/${site.id}/access.log`), 'utf8');
  expect(written).toMatch(/longest=.{3000,} 200 \d+ ".{1000}" ".{600}" .* \d+ ms$/m);
});

it("the PHP log is read inside the sandbox, and cannot act on the reader's terminal", async () => {
  await ask('\u001b[2Jred');
  expect(await logs('--type php -n 1')).toMatch(/\] asked for red\n$/);
  const sly = await platform.createSite();
  await platform.shell(sly, `ln -s '${join(platform.data, 'secret.key')}' ~/../logs/php-error.log`);
  expect(await logs('--type php', sly)).toBe('');
});

it('the CLI follows, with a filter', async () => {
  await ask('wanted-0');
  const { child, output } = start(
    process.execPath,
    [PANEL, ...`logs --site ${site.id} --type php -f --search wanted`.split(' ')],
    { env: platform.env },
  );
  onTestFinished(() => void child.kill());
  await expect.poll(() => output.stdout).toContain('wanted-0');
  for (const q of ['other', 'wanted-1']) await ask(q);
  await expect
    .poll(() => output.stdout.match(/asked for \S+/g))
    .toEqual(['asked for wanted-0', 'asked for wanted-1']);
});

it('the TUI follows, with a filter', async () => {
  const tui = await tuiAs(platform, person);
  await tui.jump('sites');
  await tui.sees('Sites 1');
  await tui.press('l', 't');
  await tui.sees('PHP errors following');
  for (const q of ['noise', 'in-the-tui']) await ask(q);
  await tui.sees(/noise[^]*in-the-tui/);
  await tui.press('/in-the', KEYS.enter);
  await tui.sees(/matching "in-the"\n.*in-the-tui/);
});

it('the web follows, with a filter, and shows markup as text', async () => {
  const page = await logIn(
    await newPage(),
    platform.url,
    person,
    webPaths.logs(site.boltId, site.id),
  );
  await page.getByRole('radio', { name: 'PHP errors' }).check();
  await page.getByRole('searchbox').fill('<b>');
  await page.getByText('nothing matches').waitFor();
  await ask('<b>bold</b>');
  await expect
    .poll(() => page.getByRole('log').innerText())
    .toMatch(/^\[.*\] asked for <b>bold<\/b>$/);
  await expectAccessible(page);
});
