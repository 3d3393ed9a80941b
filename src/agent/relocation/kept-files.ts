import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { KeptFile } from '../../host/relocation.ts';
import { ensureFolder, PRIVATE_FILE, renameForGood } from '../../system/files.ts';
import type { Machine } from '../machine.ts';
import { requireSite } from '../require-site.ts';
import type { Stack } from '../stack.ts';
import { requireArriving } from './residents.ts';

function folderOf({ layout }: Machine, { siteId, kind }: Omit<KeptFile, 'name'>): string {
  return join(kind === 'logs' ? layout.siteLogs : layout.quarantine, `${siteId}`);
}

/** A log stands for its older part too. */
export async function listKeptFiles(
  { machine, logs }: Stack,
  place: Omit<KeptFile, 'name'>,
): Promise<KeptFile[]> {
  await logs.flush();
  const folder = folderOf(machine, place);
  const names = existsSync(folder) ? await readdir(folder) : [];
  const whole = names.filter((name) => !/\.(part|tmp)$/.test(name));
  return [...new Set(whole.map((name) => name.replace(/\.log\.1$/, '.log')))].map((name) => ({
    ...place,
    name,
  }));
}

export async function* readKeptFile({ machine }: Stack, file: KeptFile): AsyncGenerator<Buffer> {
  const path = join(folderOf(machine, file), file.name);
  for (const part of [`${path}.1`, path].filter((each) => existsSync(each)))
    yield* createReadStream(part) as AsyncIterable<Buffer>;
}

/** A log comes after the switch, and becomes the older part of the one that has begun here. */
export async function writeKeptFile(
  stack: Stack,
  file: KeptFile,
  content: AsyncIterable<Buffer>,
): Promise<void> {
  const spec = requireSite(stack, file.siteId);
  if (file.kind === 'quarantine') requireArriving(spec);
  const folder = folderOf(stack.machine, file);
  const path = join(folder, file.kind === 'logs' ? `${file.name}.1` : file.name);
  const aside = `${path}.part`;
  await ensureFolder(folder, { mode: 0o700 });
  try {
    await pipeline(content, createWriteStream(aside, { mode: PRIVATE_FILE.mode, flush: true }));
    await renameForGood(aside, path);
  } finally {
    await rm(aside, { force: true });
  }
}
