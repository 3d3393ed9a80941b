import { statfs } from 'node:fs/promises';
import { Writable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { type Channel, frameHeader } from '../../core/client/frames.ts';
import { SECOND } from '../../core/rules/dates.ts';
import { relocationOperations, relocationStreams, tableDigests } from '../../host/relocation.ts';
import { reasonFor } from '../faults.ts';
import { applyForward } from '../forwarding/apply.ts';
import { edgeCertificate } from '../forwarding/edge-certificate.ts';
import { whyNotReachable } from '../forwarding/reach.ts';
import type { StackHandlers, StreamHandlers } from '../handlers.ts';
import type { Streams } from '../sandbox/exec.ts';
import type { Stack } from '../stack.ts';
import { receiveFiles, sendFiles } from './files.ts';
import { digestTables, receiveTables } from './held-tables.ts';
import { listKeptFiles, readKeptFile, writeKeptFile } from './kept-files.ts';
import { clearBolt, expectBolt } from './residents.ts';
import { sendTables } from './send-tables.ts';

interface Exchange {
  /** It stays open when its reader fails, so that the reason can still be sent. */
  readonly input: AsyncIterable<Buffer>;
  readonly output: Writable;
  readonly signal: AbortSignal;
  readonly note: (line: string) => void;
}

/** Answers as a command would, so that a failure in mid-stream keeps its reason. */
async function inFrames(
  { input, output, signal }: Streams,
  work: (exchange: Exchange) => Promise<void>,
): Promise<void> {
  const frame = (channel: Channel, payload: Uint8Array): Buffer =>
    Buffer.concat([frameHeader(channel, payload.length), payload]);
  const note = (line: string): void => void output.write(frame('stderr', Buffer.from(`${line}\n`)));
  const framed = new Writable({
    write: (chunk: Buffer, _encoding, done) => void output.write(frame('stdout', chunk), done),
  });
  output.flushHeaders();
  const code = await work({
    input: input.iterator({ destroyOnReturn: false }),
    output: framed,
    signal,
    note,
  }).then(
    () => 0,
    (error: unknown) => (note(reasonFor(error)), 1),
  );
  output.write(frame('exit', Uint8Array.of(code)));
  await finished(input.resume(), { signal });
  output.end();
}

export function relocationStreamHandlers(
  stack: Stack,
): Pick<StreamHandlers, keyof typeof relocationStreams> {
  return {
    sendFiles: (input, streams) => sendFiles(stack, input, streams),
    receiveFiles: (input, streams) => receiveFiles(stack, input, streams),
    sendTables: ({ name, isLast }, streams) =>
      inFrames(streams, async ({ input, note, ...rest }) =>
        sendTables(stack, name, tableDigests.parse(await json(input)), { isLast, note }, rest),
      ),
    receiveTables: ({ name }, streams) =>
      inFrames(streams, ({ input, signal }) => receiveTables(stack, name, input, signal)),
    sendKeptFile: (file, streams) =>
      inFrames(streams, ({ output }) => pipeline(readKeptFile(stack, file), output)),
    receiveKeptFile: (file, streams) =>
      inFrames(streams, ({ input }) => writeKeptFile(stack, file, input)),
  };
}

export function relocationHandlers(
  stack: Stack,
): Pick<StackHandlers, keyof typeof relocationOperations> {
  const { machine, pauses } = stack;
  return {
    async surveyMachine() {
      const { bavail, bsize } = await statfs(machine.layout.sites);
      return {
        // A second early, since files are dated by a coarser clock.
        now: Math.floor(Date.now() / SECOND) - 1,
        freeBytes: bavail * bsize,
        edgeCertificate: await edgeCertificate(machine),
      };
    },
    tryEdge: async (edge) => ({ problem: await whyNotReachable(edge) }),
    expectBolt: (input) => expectBolt(stack, input),
    digestTables: async ({ name }, signal) => ({ tables: await digestTables(stack, name, signal) }),
    listKeptFiles: async (place) => ({ files: await listKeptFiles(stack, place) }),
    quietBolt: (pause) => pauses.quiet(pause),
    closeBolt: (pause) => pauses.close(pause),
    keepPaused(pause) {
      pauses.renew(pause);
      return {};
    },
    sealBolt: (pause) => pauses.seal(pause),
    resumeBolt: ({ boltId, key }) => pauses.resume(boltId, key),
    clearBolt: (input) => clearBolt(stack, input),
    applyForward: (spec) => stack.turns.take('forwards', () => applyForward(stack, spec)),
    hasLeftovers: ({ siteIds }) => ({
      found: !stack.spool.isEmpty || siteIds.some((id) => stack.postOffice.queue.has(id)),
    }),
  };
}
