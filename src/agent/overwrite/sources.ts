import { type Readable, type Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { printable } from '../../core/rules/text.ts';
import type { StoredBackup } from '../../host/backups.ts';
import type { AgentInput, Report } from '../../host/operations.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, tailOf } from '../../system/launch.ts';
import { dumpPath, FILES, readStored } from '../backups/snapshots.ts';
import { CustomerFault } from '../faults.ts';
import { wholeDump } from '../mariadb/whole-dump.ts';
import { chore } from '../replace/stage.ts';
import { requireSite } from '../require-site.ts';
import { readOnly, writable } from '../sandbox/bubblewrap.ts';
import type { Stack } from '../stack.ts';
import { fileBytes } from './inspect.ts';
const STAGED = '/run/staged';
/** tar's code for files that changed while it read them, as a live site's do. */
const CHANGED_MEANWHILE = 1;
const NO_ROOM = /Wrote only|No space left/;

// Moving a folder takes the right to write in it.
const LIFT = `set -e; cd "$1"
for path in ${FILES}/{site,home,deploy}; do
  if [ -d $path -a ! -L $path ]; then chmod u+w ${FILES} $path; fi
  if [ -e $path -o -L $path ]; then mv $path .; fi
done`;

/** Where the new files and databases come from. */
export interface Source {
  /** Fills a staged folder of `target` with the source's `site`, `deploy` and, from a backup, `home`. With `path`, with that one alone. */
  fetch(target: SiteSpec, folder: string, path?: string): Promise<void>;
  dump(database: string): AsyncIterable<Buffer>;
}

/** Each end runs in its own site's sandbox, and the source's only reads. */
function siteSource(
  stack: Stack,
  source: SiteSpec,
  signal: AbortSignal,
  report: (report: Report) => void,
): Source {
  const { sandboxes, machine } = stack;
  if (stack.maintenance.isClosed(source.id))
    throw new CustomerFault('The source is closed for maintenance, so it may not be whole.');
  const { root } = sitePaths(source.key);
  const pack = chore(
    'cd "$1" && exec tar -c --sparse --warning=none --anchored --exclude=deploy/repository -- site $(ls -d deploy 2>/dev/null)',
    root,
  );
  return {
    async fetch(target, folder) {
      const total = await fileBytes(stack, source, signal);
      const reader = sandboxes.start(
        source,
        { ...pack, options: readOnly(sandboxes.hostFolder(source), root) },
        signal,
      );
      const writer = sandboxes.start(
        target,
        { chore: true, program: machine.programs.tar, args: ['-xp', '-C', folder] },
        signal,
      );
      const piped = pipeline(
        reader.stdout as Readable,
        withPercent(total, report),
        writer.stdin as Writable,
      ).catch(() => undefined);
      const [read, unread, written, unwritten] = await Promise.all([
        exitCode(reader),
        tailOf(reader.stderr),
        exitCode(writer),
        tailOf(writer.stderr),
        tailOf(writer.stdout),
        piped,
      ]);
      signal.throwIfAborted();
      const reason = (said: string): string => printable(said.trim().split('\n')[0] ?? '');
      if (written !== 0 && NO_ROOM.test(unwritten))
        throw new CustomerFault("The files cannot be written: the server's disk is full.");
      if (written !== 0 && (unwritten || !unread))
        throw new CustomerFault(`The files cannot be written. ${reason(unwritten)}`);
      if (written !== 0 || read > CHANGED_MEANWHILE)
        throw new CustomerFault(`The source's files cannot all be read. ${reason(unread)}`);
    },
    dump: (database) => wholeDump(stack, database, signal, (line) => report({ line })),
  };
}

function withPercent(
  total: number,
  report: (report: Report) => void,
): (bytes: AsyncIterable<Buffer>) => AsyncGenerator<Buffer> {
  return async function* (bytes) {
    let [passed, told] = [0, 0];
    for await (const piece of bytes) {
      const percent = Math.min(99, Math.floor((100 * (passed += piece.length)) / total));
      if (percent >= told + 5) report({ percent: (told = percent) });
      yield piece;
    }
  };
}

/** restic writes as the target site, so that no link in a backup can lead it further than the site could go. */
function backupSource(
  { restic, sandboxes, machine }: Stack,
  stored: StoredBackup,
  signal: AbortSignal,
): Source {
  return {
    async fetch(target, folder, path) {
      const { root } = sitePaths(target.key);
      const wanted =
        path === undefined ? [`/${FILES}`] : [`/${FILES}/site/${path.replace(/[\\*?[]/g, '\\$&')}`];
      const args = [
        'restore',
        stored.snapshot,
        '--target',
        folder.replace(root, STAGED),
        ...wanted.flatMap((each) => ['--include', each]),
      ];
      const options = writable(sandboxes.hostFolder(target), STAGED);
      await buffer(
        restic.read(stored.repository, { args, options, uid: machine.ids.site(target.id), signal }),
      );
      await sandboxes.run(target, chore(LIFT, folder));
    },
    dump: (database) => readStored(restic, stored, dumpPath(database), signal),
  };
}

export function sourceOf(
  stack: Stack,
  source: AgentInput<'stageFiles'>['source'],
  signal: AbortSignal,
  report: (report: Report) => void,
): Source {
  return 'siteId' in source
    ? siteSource(stack, requireSite(stack, source.siteId), signal, report)
    : backupSource(stack, source, signal);
}
