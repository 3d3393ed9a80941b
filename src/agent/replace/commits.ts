import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DAY } from '../../core/rules/dates.ts';
import { PRIVATE_FILE, writeWhole } from '../../system/files.ts';

/** Long enough for any job to come back and ask. */
const KEPT = 30 * DAY;

/** One file for each replacement that stands. Its appearance is the commit, for files and databases alike. */
export class Commits {
  constructor(private readonly folder: string) {}

  add(key: string): Promise<void> {
    return writeWhole(join(this.folder, key), '', PRIVATE_FILE);
  }

  has(key: string): boolean {
    return existsSync(join(this.folder, key));
  }

  async sweep(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const path = join(this.folder, name);
      if ((await stat(path)).mtimeMs < Date.now() - KEPT) await rm(path);
    }
  }
}
