import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { open, readdir, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { DAY } from '../core/rules/dates.ts';
import { errorCode, PRIVATE_FILE, writeWhole } from '../system/files.ts';
import { CustomerFault } from './faults.ts';
import type { Machine } from './machine.ts';

/** Files that wait for their job. No site can see them. */
export class Uploads {
  constructor(private readonly machine: Machine) {}

  async receive(key: string, body: Readable): Promise<void> {
    // A transfer that was cut off may still be open when the next one begins.
    const aside = this.pathOf(`${key}.${randomUUID()}.part`);
    const file = createWriteStream(aside, { mode: 0o600, flush: true });
    try {
      // Piped by hand, since a full disk must leave the connection open for the answer.
      await finished(body.on('error', (error) => file.destroy(error)).pipe(file));
      await rename(aside, this.pathOf(key));
    } finally {
      await rm(aside, { force: true });
    }
  }

  open(key: string): Promise<FileHandle> {
    return open(this.pathOf(key)).catch((error: unknown) => {
      throw errorCode(error) === 'ENOENT'
        ? new CustomerFault('The uploaded file is no longer kept. Send it again.')
        : error;
    });
  }

  /** A job that is resumed can then tell that this work is done. */
  async markUsed(key: string): Promise<void> {
    await writeWhole(this.pathOf(`${key}.used`), '', PRIVATE_FILE);
    await this.discard(key);
  }

  wasUsed(key: string): boolean {
    return existsSync(this.pathOf(`${key}.used`));
  }

  discard(key: string): Promise<void> {
    return rm(this.pathOf(key), { force: true });
  }

  /** Those whose keys are this one, a dash and more. */
  async discardParts(key: string): Promise<void> {
    for (const name of await readdir(this.machine.layout.uploads))
      if (name.startsWith(`${key}-`)) await this.discard(name);
  }

  /** Removes what no job came for. */
  async sweep(): Promise<void> {
    for (const name of await readdir(this.machine.layout.uploads)) {
      const file = await stat(this.pathOf(name)).catch(() => undefined);
      if (file && file.mtimeMs < Date.now() - DAY) await this.discard(name);
    }
  }

  private pathOf(name: string): string {
    return join(this.machine.layout.uploads, name);
  }
}
