import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { decodeText } from '../core/rules/text.ts';
import { UsageError } from './errors.ts';

/** A path as a person types it or drops it on the terminal. */
export function typedPath(typed: string, folder = process.cwd()): string {
  const path = typed
    .trim()
    .replace(/^(['"])(.*)\1$/, '$2')
    .replace(/^~(?=\/)/, homedir());
  return resolve(folder, path);
}

export function unreadable(path: string, error: unknown): UsageError {
  return new UsageError(`Cannot read ${path} (${(error as NodeJS.ErrnoException).code}).`);
}

export async function readTextFile(typed: string, folder?: string): Promise<string> {
  try {
    return decodeText(await readFile(typedPath(typed, folder)));
  } catch (error) {
    throw unreadable(typed.trim(), error);
  }
}
