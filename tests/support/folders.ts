import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const isRoot = process.getuid() === 0;

/** Under /var/tmp and open to pass through, since sites and daemons run under other uids. */
export function scratchFolder(parent = '/var/tmp') {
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
