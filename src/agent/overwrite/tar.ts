import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { printable } from '../../core/rules/text.ts';
import type { Report } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, tailOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import { chore } from '../replace/stage.ts';
import { readOnly } from '../sandbox/bubblewrap.ts';
import type { Stack } from '../stack.ts';

/** tar's code for files that changed while it read them, as a live site's do. */
const CHANGED_MEANWHILE = 1;
const NO_ROOM = /Wrote only|No space left/;
const PACK =
  'cd "$1" && exec tar -c --sparse --warning=none --anchored --exclude=deploy/repository -- site $(ls -d deploy 2>/dev/null)';

function reason(said: string): string {
  return printable(said.trim().split('\n')[0] ?? '');
}

/** A site's `site` and `deploy`, read in its own sandbox. Throws after the last piece if it is not whole. */
export async function* packSite(
  { sandboxes }: Stack,
  source: SiteSpec,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const { root } = sitePaths(source.key);
  const left = new AbortController();
  const reader = sandboxes.start(
    source,
    { ...chore(PACK, root), options: readOnly(sandboxes.hostFolder(source), root) },
    AbortSignal.any([signal, left.signal]),
  );
  const ended = Promise.all([exitCode(reader), tailOf(reader.stderr)]);
  try {
    yield* reader.stdout as AsyncIterable<Buffer>;
    const [code, said] = await ended;
    signal.throwIfAborted();
    if (code > CHANGED_MEANWHILE)
      throw new CustomerFault(`The source's files cannot all be read. ${reason(said)}`);
  } finally {
    left.abort();
    await ended.catch(() => undefined);
  }
}

/** Into a staged folder, as the site. tar accepts an archive that ends between two files, so `archive` must throw if it is cut off. */
export async function unpackInto(
  { sandboxes, machine }: Stack,
  target: SiteSpec,
  folder: string,
  archive: AsyncIterable<Buffer>,
  signal: AbortSignal,
): Promise<void> {
  // With these zeros ignored, tar reads on until the archive has said whether it is whole.
  const args = ['-xp', '--ignore-zeros', '-C', folder];
  const writer = sandboxes.start(
    target,
    { chore: true, program: machine.programs.tar, args },
    signal,
  );
  let unread: Error | undefined;
  async function* pieces(): AsyncGenerator<Buffer> {
    try {
      yield* archive;
    } catch (error) {
      unread = error as Error;
    }
  }
  const [code, said, isPassed] = await Promise.all([
    exitCode(writer),
    tailOf(writer.stderr),
    pipeline(pieces(), writer.stdin as Writable).then(
      () => true,
      () => false,
    ),
    tailOf(writer.stdout),
  ]);
  signal.throwIfAborted();
  if (code !== 0 && NO_ROOM.test(said))
    throw new CustomerFault("The files cannot be written: the server's disk is full.");
  if (unread) throw unread;
  if (code !== 0 || !isPassed)
    throw new CustomerFault(`The files cannot be written. ${reason(said)}`);
}

export async function* withPercent(
  bytes: AsyncIterable<Buffer>,
  total: number,
  report: (report: Report) => void,
): AsyncGenerator<Buffer> {
  let [passed, told] = [0, 0];
  for await (const piece of bytes) {
    const percent = Math.min(99, Math.floor((100 * (passed += piece.length)) / total));
    if (percent >= told + 5) report({ percent: (told = percent) });
    yield piece;
  }
}
