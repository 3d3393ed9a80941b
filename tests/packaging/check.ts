// `npm run test:package`: installs the committed project outside the checkout, from a packed
// tarball and from a git URL, and has each copy host WordPress. It takes minutes, since each
// install may compile SQLite.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { removeFolder, ROOT, scratchFolder } from '../support/folders.ts';
import { Platform } from '../support/platform.ts';
import { textAt } from '../support/visit.ts';

const folder = scratchFolder();
const env = { ...process.env, CFLAGS: '-O0', CXXFLAGS: '-O0', JOBS: 'max' };
const npm = (cwd, ...args) =>
  execFileSync('npm', args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function packTarball() {
  const name = npm(ROOT, 'pack', '--silent', '--pack-destination', folder)
    .trim()
    .split('\n')
    .at(-1);
  return join(folder, name);
}

async function checkInstall(name, ...source) {
  const prefix = join(folder, name);
  npm(folder, 'install', '--global', '--prefix', prefix, ...source);
  const platform = new Platform({}, { bin: join(prefix, 'bin/panel'), cwd: folder });
  try {
    await platform.serve();
    const { json } = await platform.panel('bolts create my-shop --wordpress --json');
    assert.match(await textAt(json.internalUrl), /<title>my-shop/);
    assert.match(await textAt(platform.url), /<script type="module"/);
    console.log(`Installed from ${name}, it hosts WordPress.`);
  } finally {
    await platform.remove();
  }
}

try {
  await checkInstall('tarball', packTarball());
  await checkInstall('git', '--install-links', `git+file://${ROOT}`);
} finally {
  removeFolder(folder);
}
