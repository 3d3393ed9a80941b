import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { folderWith, removeFolder, ROOT, scratchFolder } from '../../support/folders.ts';
import { forAll } from '../../support/odd-input.ts';

const folder = scratchFolder();
afterAll(() => removeFolder(folder));

const scriptOf = (name) => readFileSync(join(ROOT, 'src/agent/deploy', name), 'utf8');
const FILES = { 'a.txt': 'one\r\n', 'café b.txt': 'two' };
const [TOO_LARGE, TOO_MANY] = [14, 15];

function unpacked(input, mostBytes = 8, mostFiles = 2) {
  const release = folderWith(folder, {});
  const names = scriptOf('zip-names.php').replace('<?php', '');
  const args = [`${release}.upload`, release, 'php', names, `${mostBytes}`, `${mostFiles}`];
  const env = { PATH: process.env.PATH, LANG: 'C.UTF-8' };
  const { status, stderr } = spawnSync('bash', ['-c', scriptOf('unpack.sh'), 'unpack', ...args], {
    input,
    env,
  });
  const files = readdirSync(release, 'buffer').map((name) => [
    `${name}`,
    readFileSync(Buffer.concat([Buffer.from(`${release}/`), name]), 'utf8'),
  ]);
  return { status, said: `${stderr}`, files: Object.fromEntries(files) };
}

it('a zip with a byte changed is unpacked with its true contents, or refused with a cause', () => {
  const zip = spawnSync('sh', ['-c', 'zip -qX - *'], { cwd: folderWith(folder, FILES) }).stdout;
  const change = fc.tuple(fc.nat(zip.length - 1), fc.integer({ min: 1, max: 255 }));
  const check = ([at, bits]) => {
    const { status, said, files } = unpacked(Buffer.from(zip).fill(zip[at] ^ bits, at, at + 1));
    if (status === 0) expect(Object.values(files).sort()).toEqual(Object.values(FILES));
    else if (![TOO_LARGE, TOO_MANY].includes(status)) expect(said).toMatch(/^(?!PHP )\W*\w/);
  };
  const compressionOfSecond = zip.indexOf('PK\x03\x04', 1) + 8;
  check([compressionOfSecond, 5]);
  return forAll(change, check, 5);
});

describe.each(['zip -q - *', 'tar -c *', 'tar -cz *', 'tar -cJ *'])(
  'an archive from `%s`',
  (command) => {
    const archive = spawnSync('sh', ['-c', command], { cwd: folderWith(folder, FILES) }).stdout;

    it('is unpacked up to its limits, and past one nothing of it is', () => {
      expect(unpacked(archive)).toMatchObject({ status: 0, files: FILES });
      expect([unpacked(archive, 7), unpacked(archive, 8, 1)]).toEqual([
        expect.objectContaining({ status: TOO_LARGE, files: {} }),
        expect.objectContaining({ status: TOO_MANY, files: {} }),
      ]);
    });

    it('is refused with a cause when it is cut off', () => {
      const { status, said } = unpacked(archive.subarray(0, Math.min(1024, archive.length - 30)));
      expect([status === 0, said]).toEqual([false, expect.stringMatching(/cut off|Unexpected/i)]);
    });
  },
);
