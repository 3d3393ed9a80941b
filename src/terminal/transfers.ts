import { createReadStream, createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Upload } from '../core/actions/action.ts';
import type { Bytes, Download } from '../core/api/output.ts';
import { UsageError } from './errors.ts';
import { typedPath, unreadable } from './read-file.ts';

async function* contentOf(path: string, isFolder: boolean): AsyncGenerator<Uint8Array> {
  try {
    const filter = (name: string): boolean => basename(name) !== '.git';
    yield* isFolder
      ? (await import('tar')).create(
          { cwd: await realpath(path), gzip: true, portable: true, strict: true, filter },
          ['.'],
        )
      : createReadStream(path);
  } catch (error) {
    const { path: failed = path, code } = error as NodeJS.ErrnoException;
    // Node reads such a name with U+FFFD in it, and then finds no file of that name.
    if (code === 'ENOENT' && failed.includes('\ufffd'))
      throw new UsageError(`The name of ${failed} is not UTF-8. Rename it, or send a tar archive.`);
    throw unreadable(failed, error);
  }
}

/** A file as it is, or a folder as a tar archive. Nothing is read until it is sent. */
export async function openUpload(
  typed: string,
  takesFolder = false,
  folder?: string,
): Promise<Upload> {
  // It would mean the current folder.
  if (typed.trim() === '') throw new UsageError('The path is empty.');
  const path = typedPath(typed, folder);
  const found = await stat(path).catch((error: unknown) =>
    Promise.reject(unreadable(typed.trim(), error)),
  );
  if (found.isDirectory() && !takesFolder)
    throw new UsageError(`${typed} is a folder. Name a file.`);
  const size = found.isFile() ? found.size : undefined;
  return { name: basename(path), body: contentOf(path, found.isDirectory()), size };
}

export async function* unbroken({ bytes }: Download): AsyncGenerator<Uint8Array> {
  try {
    yield* bytes;
  } catch (error) {
    throw new Error('The download broke off, so it is not whole. Try again.', { cause: error });
  }
}

/** The file appears only once it is whole, and only its owner can read it. */
export async function saveDownload(bytes: Bytes, path: string): Promise<void> {
  const aside = `${path}.${process.pid}.part`;
  try {
    await pipeline(bytes, createWriteStream(aside, { mode: 0o600 }));
    await rename(aside, path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw code ? new Error(`Cannot write ${path} (${code}).`) : error;
  } finally {
    await rm(aside, { force: true });
  }
}
