import { randomUUID } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Header } from 'tar/header';
import { sitePaths } from '../../core/rules/site-paths.ts';
import { printable } from '../../core/rules/text.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, outputOf, tailOf } from '../../system/launch.ts';
import { CustomerFault } from '../faults.ts';
import { wholeDump } from '../mariadb/whole-dump.ts';
import { chore } from '../replace/stage.ts';
import type { Streams } from '../sandbox/exec.ts';
import { HANDED_FOLDER } from '../sandbox/handed-folder.ts';
import { handToSite } from '../sandbox/site-config.ts';
import type { Stack } from '../stack.ts';
import listScript from './list-files.php?raw';
import packScript from './pack.sh?raw';

const BLOCK = 512;
const LIST = `${HANDED_FOLDER}/list-files.php`;

function headerOf(path: string, size?: number): Buffer {
  const kind =
    size === undefined
      ? ({ type: 'Directory', mode: 0o755 } as const)
      : ({ type: 'File', mode: 0o600 } as const);
  const block = Buffer.alloc(BLOCK);
  new Header({ path, size: size ?? 0, mtime: new Date(), uid: 0, gid: 0, ...kind }).encode(block);
  return block;
}

/** tar states a size first, so the dump waits on the disk, compressed, until it is whole. */
async function* dumpEntry(stack: Stack, name: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  const { uploads, journal } = stack;
  const key = randomUUID();
  const spool = async (): Promise<void> => {
    const gzip = createGzip({ level: 3 });
    await Promise.all([
      pipeline(
        wholeDump(stack, name, signal, () => undefined),
        gzip,
      ),
      uploads.receive(key, gzip),
    ]).finally(() => gzip.destroy());
  };
  await journal.inTurn(name, spool);
  const file = await uploads.open(key);
  try {
    await uploads.discard(key);
    const { size } = await file.stat();
    yield headerOf(`databases/${name}.sql.gz`, size);
    yield* file.createReadStream({ autoClose: false }) as AsyncIterable<Buffer>;
    yield Buffer.alloc(-size & (BLOCK - 1));
  } finally {
    await file.close();
  }
}

async function* archiveOf(
  stack: Stack,
  spec: SiteSpec,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  yield headerOf('./');
  for (const { name } of spec.databases) yield* dumpEntry(stack, name, signal);
  const pack = chore(packScript, sitePaths(spec.key).root, stack.machine.programs.php, LIST);
  const child = stack.sandboxes.start(spec, pack, signal);
  const ended = Promise.all([exitCode(child), tailOf(child.stderr)]);
  yield* (child.stdout ?? []) as AsyncIterable<Buffer>;
  const [code, stderr] = await ended;
  outputOf('Packing the files', { code, stdout: '', stderr });
}

/** Once bytes flow, a failure can only break the download off, and its reason is lost. */
async function checkReadable(stack: Stack, spec: SiteSpec, signal: AbortSignal): Promise<void> {
  const { machine, sandboxes, maintenance } = stack;
  if (maintenance.isClosed(spec.id))
    throw new CustomerFault('The site is closed for maintenance. Export it once that has ended.');

  const args = ['-n', LIST, sitePaths(spec.key).root, 'nothing'];
  const walk = { chore: true, program: machine.programs.php, args } as const;
  const { code, stderr } = await sandboxes.tryRun(spec, walk, { signal });
  if (code !== 0) throw new CustomerFault(printable(stderr.trim()));
}

/** A gzipped tar that is laid out as a backup is: `files/site`, and a dump of each connected database. */
export async function exportSite(
  stack: Stack,
  spec: SiteSpec,
  { output, signal }: Streams,
): Promise<void> {
  await handToSite(stack.machine, spec, { 'list-files.php': listScript });
  await checkReadable(stack, spec, signal);
  await pipeline(archiveOf(stack, spec, signal), createGzip({ level: 3 }), output);
}
