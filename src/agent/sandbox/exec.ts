import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { frameHeader, type Channel } from '../../core/client/frames.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { sitePaths } from '../../core/rules/site-paths.ts';
import type { SiteSpec } from '../../host/specs.ts';
import { exitCode } from '../../system/launch.ts';
import type { Sandboxes } from './sandboxes.ts';

// A fixed script, with the customer's words as its arguments only. It starts in the home folder
// if the web root is gone, so that a site can be repaired, and gives a shell's codes 126 and 127.
const ENTER = 'cd -- "$1" 2>/dev/null || cd; shift; exec "$@"';

const HEARTBEAT = 20 * SECOND;

export interface Streams {
  readonly input: Readable;
  readonly output: ServerResponse;
  readonly signal: AbortSignal;
}

export function execInSite(
  sandboxes: Sandboxes,
  spec: SiteSpec,
  command: readonly string[],
  streams: Streams,
): Promise<void> {
  const args = ['-c', ENTER, 'exec', sitePaths(spec.key).webRoot, ...command];
  return relayInFrames(
    sandboxes.start(spec, { program: '/bin/sh', args }, streams.signal),
    streams,
  );
}

/** Each stream moves at its reader's pace, so memory stays flat. */
export async function relayInFrames(
  child: ChildProcess,
  { input, output, signal }: Streams,
): Promise<void> {
  output.flushHeaders();
  const send = async (channel: Channel, payload: Uint8Array): Promise<void> => {
    output.write(frameHeader(channel, payload.length));
    if (!output.write(payload)) await once(output, 'drain', { signal });
  };
  const relay = async (channel: Channel, source: Readable | null): Promise<void> => {
    for await (const chunk of source ?? []) await send(channel, chunk as Buffer);
  };
  // A command may end without reading all of its input; the rest is then thrown away.
  if (child.stdin) input.pipe(child.stdin.on('error', () => input.resume()));
  // An empty frame now and then, or the edge in front of the panel would cut a quiet command off.
  const heartbeat = setInterval(() => output.write(frameHeader('stdout', 0)), HEARTBEAT);
  const [code] = await Promise.all([
    exitCode(child),
    relay('stdout', child.stdout),
    relay('stderr', child.stderr),
  ]).finally(() => clearInterval(heartbeat));
  await send('exit', Uint8Array.of(code));
  // Closing while input still arrives would reset the connection and lose the last frames.
  await finished(input.unpipe().resume(), { signal });
  output.end();
}
