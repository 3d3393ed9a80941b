import { lstat, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeWhole, type Ownership } from '../system/files.ts';

/** A file that the agent writes, and that nobody else should change. */
export interface Generated extends Ownership {
  readonly path: string;
  readonly text: string;
}

export type Damage = 'was missing' | 'had been changed' | 'had the wrong owner or mode';

export interface Drift {
  readonly path: string;
  readonly damage: Damage;
}

async function damageOf({ path, text, mode, uid, gid }: Generated): Promise<Damage | undefined> {
  const found = await lstat(path).catch(() => undefined);
  if (!found) return 'was missing';
  if (!found.isFile() || (await readFile(path, 'utf8').catch(() => undefined)) !== text)
    return 'had been changed';
  const isOwned = (uid ?? found.uid) === found.uid && (gid ?? found.gid) === found.gid;
  return isOwned && (found.mode & 0o7777) === mode ? undefined : 'had the wrong owner or mode';
}

/** Writes those that are not as they should be, and says which they were. */
export async function ensureFiles(files: readonly Generated[]): Promise<Drift[]> {
  const drift: Drift[] = [];
  for (const file of files) {
    const damage = await damageOf(file);
    if (!damage) continue;
    await writeWhole(file.path, file.text, file);
    drift.push({ path: file.path, damage });
  }
  return drift;
}

export function filesIn(
  folder: string,
  texts: Readonly<Record<string, string>>,
  ownership: Ownership,
): Generated[] {
  return Object.entries(texts).map(([name, text]) => ({
    ...ownership,
    path: join(folder, name),
    text,
  }));
}

export function driftLines(owner: string, drift: readonly Drift[]): string[] {
  return drift.map(({ path, damage }) => `${basename(path)} of ${owner} ${damage}.`);
}
