import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const isRoot = process.getuid() === 0;

/** Under /var/tmp and open to pass through, since sites and daemons run under other uids. */
export function scratchFolder() {
  const folder = mkdtempSync('/var/tmp/panel-test-');
  chmodSync(folder, 0o711);
  return folder;
}

export function removeFolder(folder) {
  if (!isRoot) execFileSync('chmod', ['-R', 'u+rwX', folder]);
  rmSync(folder, { recursive: true, force: true });
}
