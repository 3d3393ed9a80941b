import { lstat, mkdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isRoot } from '../host/identities.ts';
import { ensureFolder, errorCode } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import type { Environment } from '../terminal/io.ts';

/** A socket's path holds 107 bytes, and ours add up to 40 to this. */
const LONGEST_RUN_FOLDER = 64;

export function dataFolderOf(chosen: unknown, env: Environment, demo: boolean): string {
  if (typeof chosen === 'string') return resolve(chosen.replace(/^~(?=\/|$)/, homedir()));
  const parent = isRoot() ? '/var/lib' : env.XDG_DATA_HOME || join(homedir(), '.local/share');
  return join(parent, demo ? 'bolt-panel-demo' : 'bolt-panel');
}

/** Inside the data folder, unless that path is too long for sockets or would need quoting. */
export function runFolderOf(data: string): string {
  const inside = join(data, 'run');
  if (inside.length <= LONGEST_RUN_FOLDER && /^[\w./-]+$/.test(inside)) return inside;
  return `/var/tmp/bolt-panel-${sha256(data).slice(0, 16)}`;
}

export function agentSocketOf(data: string): string {
  return join(runFolderOf(data), 'api/agent.sock');
}

export async function prepareFolders(data: string): Promise<void> {
  for (const folder of [data, runFolderOf(data)]) {
    await mkdir(folder, { recursive: true, mode: 0o711 }).catch((error: unknown) => {
      throw new Error(
        `Cannot create ${folder} (${errorCode(error)}). Choose another folder with --data.`,
      );
    });
    // Whoever owns one of these could swap what we run. The data folder itself may be a link.
    const found = await lstat(folder === data ? `${data}/` : folder);
    if (!found.isDirectory() || found.uid !== (process.getuid?.() ?? found.uid)) {
      throw new Error(
        `${folder} belongs to another user. Run as that user, or choose another with --data.`,
      );
    }
    await ensureFolder(folder, { mode: isRoot() ? 0o711 : 0o700 });
  }
}
