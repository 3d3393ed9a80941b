import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { removeFolder, scratchFolder } from '../support/folders.ts';
import { ownPlatform } from '../support/use-platform.ts';
import { textAt } from '../support/visit.ts';
import { wordpressOrg } from '../support/wordpress-org.ts';

const folder = scratchFolder();
const MARK = 'from the chosen source';
const ZIP = `$zip = new ZipArchive(); $zip->open("wordpress.zip", ZipArchive::CREATE);
  $files = new RecursiveDirectoryIterator("wordpress", FilesystemIterator::SKIP_DOTS);
  foreach (new RecursiveIteratorIterator($files) as $path => $_) {
    $zip->addFile($path); $zip->setCompressionName($path, ZipArchive::CM_STORE);
  }`;

// Debian's WordPress, marked and packed as wordpress.org packs its own.
beforeAll(() => {
  execFileSync('cp', ['-RL', '/usr/share/wordpress', folder]);
  writeFileSync(join(folder, 'wordpress/mark.txt'), MARK);
  execFileSync('tar', ['-I', 'gzip -1', '-cf', 'wordpress.tar.gz', 'wordpress'], { cwd: folder });
  execFileSync('php', ['-r', ZIP], { cwd: folder });
});
afterAll(() => removeFolder(folder));

const standIn = () => wordpressOrg('6.1.9', readFileSync(join(folder, 'wordpress.zip')));

async function isFromSource(platform) {
  const site = await platform.createSite({ wordpress: true });
  expect(await textAt(site.internalUrl)).toContain(`<title>${site.title}`);
  return (await textAt(`${site.internalUrl}/mark.txt`)) === MARK;
}

it.each(['wordpress', 'wordpress.tar.gz'])('installs from the local %s', async (name) => {
  const platform = await ownPlatform({ PANEL_WORDPRESS_SOURCE: join(folder, name) }).serve();
  expect(await isFromSource(platform)).toBe(true);
});

it('installs from a URL', async () => {
  const { archiveUrl } = await standIn();
  expect(
    await isFromSource(await ownPlatform({ PANEL_WORDPRESS_SOURCE: archiveUrl }).serve()),
  ).toBe(true);
});

it('takes the latest release only if its checksum is right, and then keeps it', async () => {
  const service = await standIn();
  const { md5 } = service;
  const platform = await ownPlatform({
    PANEL_WORDPRESS_SOURCE: 'latest',
    PANEL_WORDPRESS_API: service.url,
  }).serve();

  service.md5 = '0'.repeat(32);
  expect(await isFromSource(platform)).toBe(false);
  service.md5 = md5;
  expect([await isFromSource(platform), await isFromSource(platform)]).toEqual([true, true]);
  expect(service.downloads).toBe(2);
  service.stop();
  expect(await isFromSource(platform)).toBe(true);
});

it('names a source that is not WordPress, and a retry works once it is', async () => {
  const source = join(folder, 'later.tar.gz');
  const platform = await ownPlatform({ PANEL_WORDPRESS_SOURCE: source }).serve();
  const failed = await platform.panel('bolts create my-shop --wordpress');
  expect(failed).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/later\.tar\.gz does not exist/),
  });
  expect((await platform.panel('db list --bolt my-shop --json')).json).toEqual([]);

  execFileSync('cp', [join(folder, 'wordpress.tar.gz'), source]);
  expect((await platform.panel('jobs retry 1')).code).toBe(0);
  expect((await platform.panel('sites show my-shop --json')).json.cms).toBe('wordpress');
});
