import { randomBytes } from 'node:crypto';
import { chmod, chown, mkdir, open, readFile, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';

export interface Ownership {
  readonly mode: number;
  /** Left out when we are not root, and so own everything ourselves. */
  readonly uid?: number;
  readonly gid?: number;
}

export const PRIVATE_FILE: Ownership = { mode: 0o600 };

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export async function own(path: string, { mode, uid, gid }: Ownership): Promise<void> {
  if ((uid ?? gid) !== undefined) await chown(path, uid ?? -1, gid ?? -1);
  await chmod(path, mode);
}

export async function ensureFolder(path: string, ownership: Ownership): Promise<void> {
  await mkdir(path, { recursive: true, mode: 0o711 });
  await own(path, ownership);
}

async function sync(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** These two still hold after a power cut. */
export async function renameForGood(from: string, to: string): Promise<void> {
  await rename(from, to);
  await sync(dirname(to));
}

export async function removeForGood(path: string): Promise<void> {
  await rm(path, { force: true });
  await sync(dirname(path));
}

export interface StagedFile {
  commit(): Promise<void>;
  discard(): Promise<void>;
}

/** Writes aside and syncs. Until `commit`, and after any failure, the old file is as it was. */
export async function stageFile(
  path: string,
  content: string,
  ownership: Ownership,
): Promise<StagedFile> {
  const aside = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  const discard = (): Promise<void> => rm(aside, { force: true });
  const handle = await open(aside, 'wx', 0o600);
  try {
    await handle.writeFile(content);
    await own(aside, ownership);
    await handle.sync();
  } catch (error) {
    await discard();
    throw error;
  } finally {
    await handle.close();
  }
  return { discard, commit: () => renameForGood(aside, path) };
}

export async function writeWhole(path: string, content: string, owner: Ownership): Promise<void> {
  await (await stageFile(path, content, owner)).commit();
}

export async function readIfExists(path: string): Promise<string | undefined> {
  try {
    return await readFile(path, 'utf8');
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** The secret kept in this file, made on first use. */
export async function readOrCreateSecret(path: string): Promise<string> {
  const kept = await readIfExists(path);
  if (kept !== undefined) return kept.trim();
  const secret = randomBytes(32).toString('hex');
  await writeWhole(path, `${secret}\n`, PRIVATE_FILE);
  return secret;
}
