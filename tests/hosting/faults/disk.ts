import { execFileSync } from 'node:child_process';
import { closeSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { removeFolder, scratchFolder } from '../../support/folders.ts';

const PIECE = Buffer.alloc(2 ** 20);

/** A small file system of its own. */
export class Disk {
  folder = scratchFolder();

  constructor() {
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=384m,mode=711', 'tmpfs', this.folder]);
  }

  /** Runs `task` with no room, and meanwhile takes whatever the platform frees. */
  async whileFull(task, { isOnlyFault }) {
    const path = join(this.folder, 'ballast');
    const ballast = openSync(path, 'w');
    const fill = () => {
      try {
        for (;;) writeSync(ballast, PIECE);
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    };
    fill();
    const timer = setInterval(fill, 20);
    this.filling = { isOnlyFault };
    try {
      await task();
    } finally {
      this.filling = undefined;
      clearInterval(timer);
      closeSync(ballast);
      rmSync(path);
    }
  }

  remove() {
    execFileSync('umount', ['--lazy', this.folder]);
    removeFolder(this.folder);
  }
}
