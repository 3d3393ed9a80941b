// The limits of docs/limits.md that other tests lower or only name. This takes an hour: see CONTRIBUTING.md.
import { createWriteStream, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import { Header } from 'tar';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Platform } from '../support/platform.ts';
import { visit } from '../support/visit.ts';

const MINUTE = 60_000;
const BLOCK = 512;
const UPLOAD_BYTES = 2048 * 2 ** 20;

function headerOf(path, size) {
  const header = new Header({ path, size, type: 'File', mode: 0o644, mtime: new Date() });
  header.encode();
  return header.block;
}

const photo = (n) =>
  `wp-content/uploads/${Math.floor(n / 1000)}/the-harbour-at-dawn-${n}-1024x768.jpg`;

function* emptyFiles(count) {
  yield headerOf('index.html', 0);
  for (let first = 1; first < count; first += 1000) {
    const length = Math.min(1000, count - first);
    yield Buffer.concat(Array.from({ length }, (_none, n) => headerOf(photo(first + n), 0)));
  }
  yield Buffer.alloc(2 * BLOCK);
}

describe.runIf(process.env.TEST_HOUR === '1')('at full size', { timeout: 70 * MINUTE }, () => {
  let platform;
  beforeAll(async () => (platform = await new Platform({}, { fromNothing: true }).serve()));
  afterAll(() => platform.remove(), 10 * MINUTE);

  const deploy = (site, path) => platform.panel(`deploy ${path} --site ${site.id}`);

  it.concurrent('lets a cron run last an hour, and no longer', async () => {
    const site = await platform.createSite();
    const run = async (seconds) => {
      const { id } = await platform.json([
        ...['cron', 'create', '--site', `${site.id}`],
        ...['--schedule', '0 0 1 7 *', '--command', `sleep ${seconds}`],
      ]);
      return platform.panel(`cron run ${id}`);
    };
    const [within, past] = await Promise.all([run(3590), run(3610)]);
    expect(within.code, within.stderr).toBe(0);
    expect(past).toMatchObject({ code: 1, stderr: expect.stringContaining('limit of 3600') });
  });

  it.concurrent('lets a PHP request last 300 seconds, and no longer', async () => {
    const files = { 'index.php': '<?php sleep((int) $_GET["s"]); echo "done";' };
    const { internalUrl } = await platform.createSite({ files });
    const [within, past] = await Promise.all(
      [295, 305].map((s) => visit(`${internalUrl}/?s=${s}`)),
    );
    expect([within.status, within.text]).toEqual([200, 'done']);
    expect(past.status).toBeGreaterThanOrEqual(502);
  });

  it.concurrent("turns a guesser of the visitors' password away for 15 minutes", async () => {
    const site = await platform.createSite({ files: { 'a.txt': 'open' } });
    await platform.json(`sites lock ${site.id} --password-stdin`, { input: 'the password' });
    const status = async (password) =>
      (await visit(`${site.internalUrl}/a.txt`, { auth: `guest:${password}` })).status;
    for (let guess = 0; guess < 20; guess++) expect(await status(guess)).toBe(401);
    await sleep(14.5 * MINUTE);
    expect(await status('the password')).toBe(429);
    await sleep(MINUTE);
    expect(await status('the password')).toBe(200);
  });

  it.concurrent('takes an upload of 2048 MB, and no more', async () => {
    const site = await platform.createSite({ plan: 'pro' });
    const large = join(platform.folder, 'large.tar');
    await pipeline([headerOf('large.bin', UPLOAD_BYTES - 3 * BLOCK)], createWriteStream(large));
    truncateSync(large, UPLOAD_BYTES + 1);
    expect((await deploy(site, large)).stderr).toContain('larger than 2048 MB');
    truncateSync(large, UPLOAD_BYTES);
    expect(await deploy(site, large)).toMatchObject({ code: 0 });
    const arrived = join(platform.data, site.webRoot, 'large.bin');
    expect(statSync(arrived).size).toBe(UPLOAD_BYTES - 3 * BLOCK);
  });

  it.concurrent('deploys and imports 1,000,000 files, and no more', async () => {
    const [site, other] = [await platform.createSite(), await platform.createSite()];
    const many = join(platform.folder, 'many.tgz');
    const pack = (count) =>
      pipeline(emptyFiles(count), createGzip({ level: 1 }), createWriteStream(many));
    await pack(1_000_001);
    expect((await deploy(site, many)).stderr).toContain('more than 1,000,000 files');

    await pack(1_000_000);
    await platform.json(`deploy ${many} --site ${site.id}`);
    // The second holds the list of the first beside its own.
    await platform.json(`deploy ${many} --site ${site.id}`);
    await platform.json(`sites import ${many} --site ${other.id} --yes`);
    for (const each of [site, other]) {
      expect(await platform.shell(each, 'find . -type f | wc -l')).toBe('1000000\n');
      expect((await visit(`${each.internalUrl}/${photo(999_999)}`)).status).toBe(200);
    }
  });
});
