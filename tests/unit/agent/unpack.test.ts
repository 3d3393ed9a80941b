import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { folderWith, removeFolder, ROOT, scratchFolder } from '../../support/folders.ts';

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
  const files = readdirSync(release).map((name) => [
    name,
    readFileSync(join(release, name), 'utf8'),
  ]);
  return { status, said: `${stderr}`, files: Object.fromEntries(files) };
}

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
