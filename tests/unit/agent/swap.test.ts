import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith, removeFolder, ROOT, scratchFolder } from '../../support/folders.ts';

const SCRIPT = join(ROOT, 'src/agent/replace/swap.sh');
const PATHS = ['site', 'home', 'deploy'];
/** The real mv, for as many calls as the file `left` allows. */
const MORTAL_MV =
  '#!/bin/sh\nleft=$(cat left); [ "$left" -gt 0 ] || exit 137; echo $((left - 1)) > left; exec /bin/mv "$@"';

function siteFolder() {
  const parent = scratchFolder();
  onTestFinished(() => removeFolder(parent));
  const staged = Object.fromEntries(PATHS.map((path) => [`stage/new/${path}/version`, 'new']));
  const folder = folderWith(parent, {
    'site/version': 'old',
    'home/version': 'old',
    ...staged,
    'bin/mv': MORTAL_MV,
    'bin/sync': '#!/bin/sh',
  });
  for (const program of ['mv', 'sync']) chmodSync(join(folder, 'bin', program), 0o755);
  const env = { PATH: `${folder}/bin:/usr/bin:/bin` };
  const swap = (direction, moves) =>
    spawnSync(
      'bash',
      [
        '-c',
        `echo ${moves} > left; exec bash "$@"`,
        'swap',
        SCRIPT,
        direction,
        folder,
        `${folder}/stage`,
        ...PATHS,
      ],
      { cwd: folder, env },
    ).status;
  const versions = () =>
    PATHS.map((path) => join(folder, path, 'version')).map(
      (file) => existsSync(file) && readFileSync(file, 'utf8'),
    );
  return { swap, versions };
}

test.each([0, 1, 2, 3, 4, 5])(
  'a swap that dies after %i moves is undone, however often the undoing dies, and can be made again',
  (moves) => {
    const { swap, versions } = siteFolder();
    expect(swap('in', moves) === 0).toBe(moves === 5);
    for (let tries = 0; swap('out', 1) !== 0; tries++) expect(tries).toBeLessThan(5);
    expect(versions()).toEqual(['old', 'old', false]);
    expect([swap('out', 0), swap('in', 5), versions()]).toEqual([0, 0, ['new', 'new', 'new']]);
  },
);
