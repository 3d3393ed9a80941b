import type { FileHandle } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { encodingOf, messageOf } from '../../core/rules/text.ts';
import type { AgentInput, Report } from '../../host/operations.ts';
import { errorCode } from '../../system/files.ts';
import { asUtf8 } from '../../system/utf8.ts';
import { CustomerFault } from '../faults.ts';
import type { Stack } from '../stack.ts';
import { adaptDump } from './adapt-dump.ts';

async function* counted(
  file: FileHandle,
  onPercent: (percent: number) => void,
): AsyncGenerator<Buffer, void> {
  const { size } = await file.stat();
  let [read, told] = [0, -1];
  for await (const chunk of file.createReadStream({
    start: 0,
    autoClose: false,
  }) as AsyncIterable<Buffer>) {
    const percent = Math.floor((100 * read) / size);
    if (percent > told) onPercent((told = percent));
    read += chunk.length;
    yield chunk;
  }
}

async function* gunzipped(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer, void> {
  try {
    // Every failure also ends the reading below, and is dealt with there.
    yield* pipeline(chunks, createGunzip(), () => undefined);
  } catch (error) {
    throw errorCode(error)?.startsWith('Z_')
      ? new CustomerFault(`The gzip file is damaged or cut off (${messageOf(error)}).`)
      : error;
  }
}

/** By what the file holds, since its name may say anything. */
export async function* plainSql(chunks: AsyncGenerator<Buffer, void>): AsyncGenerator<Buffer> {
  const first = await chunks.next();
  if (first.done) return;
  const whole = (async function* () {
    yield first.value;
    yield* chunks;
  })();
  const start = first.value.toString('latin1', 0, 300);
  if (start.startsWith('\x1f\x8b')) yield* plainSql(gunzipped(whole));
  else if (encodingOf(first.value) !== 'utf-8') yield* asUtf8(whole);
  else if (start.includes('\0'))
    throw new CustomerFault(
      'This is not an SQL dump, plain or gzip. If it is an archive, unpack it first.',
    );
  else yield* whole;
}

export function importDump(
  stack: Stack,
  { name, upload, replace, siteIds }: AgentInput<'importDatabase'>,
  signal: AbortSignal,
  report: (report: Report) => void,
): Promise<void> {
  const { journal, uploads, databaseClients, cache, sites } = stack;
  return journal.inTurn(name, async () => {
    if (uploads.wasUsed(upload)) return;
    const file = await uploads.open(upload);
    const apply = (): Promise<void> => {
      const sql = plainSql(counted(file, (percent) => report({ percent })));
      return databaseClients.load(name, adaptDump(sql), signal);
    };
    await journal.change(name, { siteIds, replace }, signal, apply).finally(() => file.close());
    await uploads.markUsed(upload);
    for (const spec of siteIds.flatMap((id) => sites.get(id) ?? [])) await cache.purge(spec);
  });
}
