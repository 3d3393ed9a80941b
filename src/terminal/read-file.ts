import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { decodeText } from '../core/rules/text.ts';
import { UsageError } from './errors.ts';

/** A text file, by its path as a person types it or drops it on the terminal. */
export async function readTextFile(typed: string, folder = process.cwd()): Promise<string> {
  const path = typed
    .trim()
    .replace(/^(['"])(.*)\1$/, '$2')
    .replace(/^~(?=\/)/, homedir());
  try {
    return decodeText(await readFile(resolve(folder, path)));
  } catch (error) {
    throw new UsageError(`Cannot read ${path} (${(error as NodeJS.ErrnoException).code}).`);
  }
}
