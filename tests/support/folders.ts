import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statfsSync,
  writeFileSync,
} from 'node:fs';
import { freemem } from 'node:os';
import { dirname, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const isRoot = process.getuid() === 0;

export const ON_DISK = '/var/tmp';

/** Varnish loads its compiled config from the data folder, and a container's is often 64 MB. */
function suitsPlatforms(folder) {
  const mounts = readFileSync('/proc/mounts', 'utf8').split('\n');
  const mount = mounts.findLast((line) => line.split(' ')[1] === folder);
  if (!mount || mount.includes('noexec')) return false;
  const { bavail, bsize } = statfsSync(folder);
  return Math.min(bavail * bsize, freemem()) > 4 * 2 ** 30;
}

/** In memory where there is room, since MariaDB and the agent sync every change. Benchmarks stay on the disk. */
const SCRATCH = process.env.VITEST && suitsPlatforms('/dev/shm') ? '/dev/shm' : ON_DISK;

/** Open to pass through, since sites and daemons run under other uids. */
export function scratchFolder(parent = SCRATCH) {
  const folder = mkdtempSync(join(parent, 'panel-test-'));
  chmodSync(folder, 0o711);
  return folder;
}

export function removeFolder(folder) {
  if (!isRoot) execFileSync('chmod', ['-R', 'u+rwX', folder]);
  rmSync(folder, { recursive: true, force: true });
}

/** A new folder below `parent` that holds these files. */
export function folderWith(parent, files) {
  const folder = mkdtempSync(join(parent, 'files-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Only root can mount. `folder` keeps what it holds, on a disk with no room for a megabyte more. */
export async function onFullDisk(folder, task) {
  const run = (script) => execFileSync('sh', ['-ec', script, 'sh', folder, `${folder}.kept`]);
  run('cp -a "$1" "$2"; mount -t tmpfs -o size=$(($(du -sk "$1" | cut -f1) + 300))k none "$1"');
  try {
    run('cp -a "$2/." "$1"; rm -r "$2"');
    await task();
  } finally {
    run('cp -a "$1" "$2"; umount -l "$1"; rm -r "$1"; mv "$2" "$1"');
  }
}
