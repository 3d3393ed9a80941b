import type { DumpSource } from '../../host/moving.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode, outputOf, tailOf } from '../../system/launch.ts';
import { adaptDump } from '../mariadb/adapt-dump.ts';
import { plainSql } from '../mariadb/import.ts';
import { chore, stagedFolder } from '../replace/stage.ts';
import type { Stack } from '../stack.ts';

async function* bytesOf(
  { uploads, sandboxes }: Stack,
  spec: SiteSpec,
  key: string,
  source: DumpSource,
  signal: AbortSignal,
): AsyncGenerator<Buffer, void> {
  if ('upload' in source) {
    yield* (await uploads.open(source.upload)).createReadStream({
      signal,
    }) as AsyncIterable<Buffer>;
    return;
  }
  const path = `${stagedFolder(spec, key)}/dumps/${source.staged}`;
  const child = sandboxes.start(spec, chore('exec cat -- "$1"', path), signal);
  const ended = Promise.all([exitCode(child), tailOf(child.stderr)]);
  yield* (child.stdout ?? []) as AsyncIterable<Buffer>;
  const [code, stderr] = await ended;
  outputOf('Reading the dump', { code, stdout: '', stderr });
}

/** One of an import's dumps, fit to be loaded. It fails where the dump proves damaged. */
export function sqlOf(
  stack: Stack,
  spec: SiteSpec,
  key: string,
  source: DumpSource,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  return adaptDump(plainSql(bytesOf(stack, spec, key, source, signal)));
}
