import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { backupOperations, type StoredBackup } from '../../host/backups.ts';
import type { StackHandlers } from '../handlers.ts';
import { requireSite } from '../require-site.ts';
import type { Streams } from '../sandbox/exec.ts';
import type { Stack } from '../stack.ts';
import { describeHoldings } from './holdings.ts';
import { expireBackups, readStored } from './snapshots.ts';
import { listBackups, takeBackup } from './take.ts';

export function backupHandlers(
  stack: Stack,
): Pick<StackHandlers, keyof typeof backupOperations | 'describeHoldings'> {
  return {
    describeHoldings: describeHoldings(stack),
    takeBackup: (input, signal, report) =>
      takeBackup(stack, requireSite(stack, input.siteId), input, signal, report),
    listBackups: (input, signal) => listBackups(stack, input, signal),
    expireBackups: (input, signal) => expireBackups(stack.restic, input, signal),
    endReplacement: ({ siteId, key }) =>
      stack.replacements.end(siteId, key).finally(() => stack.uploads.discardParts(key)),
  };
}

export async function downloadBackup(
  { restic }: Stack,
  stored: StoredBackup,
  { output, signal }: Streams,
): Promise<void> {
  const archive = readStored(restic, stored, '', signal);
  // Once bytes flow, a failure can only break the download off, and its reason is lost.
  const first = await archive.next();
  const gzip = createGzip({ level: 3 });
  if (!first.done) gzip.write(first.value);
  await pipeline(archive, gzip, output);
}
