import { link, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseJson } from '../core/client/transport.ts';
import { errorCode, readIfExists } from '../system/files.ts';
import { identify, isAlive, type ProcessId } from '../system/process-id.ts';

export type Part = 'server' | 'agent' | 'backup';

function lockPath(data: string, part: Part): string {
  return join(data, `${part}.lock`);
}

/** The live process that runs this part on this data folder. */
export async function lockHolder(data: string, part: Part): Promise<ProcessId | undefined> {
  const holder = parseJson((await readIfExists(lockPath(data, part))) ?? '') as
    ProcessId | undefined;
  return holder && isAlive(holder) ? holder : undefined;
}

export async function refuseIfRunning(data: string, part: Part): Promise<void> {
  const holder = await lockHolder(data, part);
  if (!holder) return;
  throw new Error(
    `Bolt Panel's ${part} is already running on ${data}, as process ${holder.pid}. Stop it, or choose another folder with --data.`,
  );
}

/** Gives the function that releases it. The lock of a process that was killed is taken over. */
export async function lockPart(data: string, part: Part): Promise<() => Promise<void>> {
  const path = lockPath(data, part);
  const aside = `${path}.${process.pid}`;
  await writeFile(aside, JSON.stringify(identify(process.pid)));
  try {
    // A link appears with its content whole, and only if the name is free.
    await link(aside, path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    await refuseIfRunning(data, part);
    await rm(path, { force: true });
    return await lockPart(data, part);
  } finally {
    await rm(aside, { force: true });
  }
  return () => rm(path, { force: true });
}
