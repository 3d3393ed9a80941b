import { buffer } from 'node:stream/consumers';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { StoredBackup } from '../../host/backups.ts';
import type { Report } from '../../host/operations.ts';
import type { SourceName } from '../../host/overwrite.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { dumpPath, FILES, readStored } from '../backups/snapshots.ts';
import { CustomerFault } from '../faults.ts';
import { wholeDump } from '../mariadb/whole-dump.ts';
import { chore } from '../replace/stage.ts';
import { requireSite } from '../require-site.ts';
import { writable } from '../sandbox/bubblewrap.ts';
import type { Stack } from '../stack.ts';
import { fileBytes } from './inspect.ts';
import { packSite, unpackInto, withPercent } from './tar.ts';

const STAGED = '/run/staged';

// Moving a folder takes the right to write in it.
const LIFT = `set -e; cd "$1"
for path in ${FILES}/{site,home,deploy}; do
  if [ -d $path -a ! -L $path ]; then chmod u+w ${FILES} $path; fi
  if [ -e $path -o -L $path ]; then mv $path .; fi
done`;

/** Where the new files come from. */
export interface FileSource {
  /** Fills a staged folder of `target` with the source's `site`, `deploy` and, from a backup, `home`. With `path`, with that one alone. */
  fetch(target: SiteSpec, folder: string, path?: string): Promise<void>;
  /** It can be fetched only once, and ignores `path`. */
  readonly comesWhole?: boolean;
}

/** A site or a backup that this machine can read. */
export interface Source extends FileSource {
  /** The same files as a tar. It and each dump throw after their last piece if they are not whole. */
  pack(): AsyncIterable<Buffer>;
  dump(database: string): AsyncIterable<Buffer>;
}

/** Each end runs in its own site's sandbox, and the source's only reads. */
function siteSource(
  stack: Stack,
  source: SiteSpec,
  signal: AbortSignal,
  report: (report: Report) => void,
): Source {
  if (stack.maintenance.isClosed(source.id))
    throw new CustomerFault('The source is closed for maintenance, so it may not be whole.');
  async function* pack(): AsyncGenerator<Buffer> {
    const total = await fileBytes(stack, source, signal);
    yield* withPercent(packSite(stack, source, signal), total, report);
  }
  return {
    pack,
    fetch: (target, folder) => unpackInto(stack, target, folder, pack(), signal),
    dump: (database) => wholeDump(stack, database, signal, (line) => report({ line })),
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
    pack: () => readStored(restic, stored, FILES, signal),
    dump: (database) => readStored(restic, stored, dumpPath(database), signal),
  };
}

export function sourceOf(
  stack: Stack,
  source: SourceName,
  signal: AbortSignal,
  report: (report: Report) => void,
): Source {
  return 'siteId' in source
    ? siteSource(stack, requireSite(stack, source.siteId), signal, report)
    : backupSource(stack, source, signal);
}

/** What `pack` has given on another machine. */
export function relayedFiles(
  stack: Stack,
  archive: AsyncIterable<Buffer>,
  signal: AbortSignal,
): FileSource {
  return {
    comesWhole: true,
    async fetch(target, folder) {
      await unpackInto(stack, target, folder, archive, signal);
      await stack.sandboxes.run(target, chore(LIFT, folder));
    },
  };
}
