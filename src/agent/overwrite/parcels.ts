import { once } from 'node:events';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import * as z from 'zod';
import { type Channel, frameHeader, readFrames } from '../../core/client/frames.ts';
import { parseJson } from '../../core/client/transport.ts';
import { MINUTE, SECOND } from '../../core/rules/dates.ts';
import type { AgentAnswer, Report } from '../../host/operations.ts';
import { BROKEN_OFF } from '../../host/overwrite.ts';
import { CustomerFault, reasonFor } from '../faults.ts';
import type { Streams } from '../sandbox/exec.ts';

// A parcel is what one agent sends for another, and the server passes on unread. It is frames: the
// content on `stdout`, and lines of `AgentAnswer` on `stderr`. Only a last line with a result makes it whole.

const HEARTBEAT = 5 * SECOND;
/** A connection that is cut gives no sign, and each end holds a lock while it waits. */
const PATIENCE = 2 * MINUTE;
const LONGEST_LINE = 64 * 1024;

const remark = z.union([
  z.object({ report: z.object({ line: z.string().optional(), percent: z.int().optional() }) }),
  z.object({ message: z.string() }),
  z.object({ result: z.object({}) }),
]);

type Reporter = (report: Report) => void;

function lineOf(answer: AgentAnswer): Buffer {
  return Buffer.from(`${JSON.stringify(answer)}\n`);
}

function failureOf(error: unknown): AgentAnswer {
  return { message: reasonFor(error), away: false };
}

/** Ends the connection if `awaited` takes too long. */
function patiently<T>(connection: { destroy(): unknown }, awaited: Promise<T>): Promise<T> {
  const timer = setTimeout(() => connection.destroy(), PATIENCE);
  return awaited.finally(() => clearTimeout(timer));
}

export async function sendParcel(
  { output, signal }: Streams,
  content: (report: Reporter) => AsyncIterable<Buffer>,
): Promise<void> {
  const write = (channel: Channel, payload: Buffer): boolean => {
    output.write(frameHeader(channel, payload.length));
    return output.write(payload);
  };
  const tell = (answer: AgentAnswer): void => void write('stderr', lineOf(answer));
  const heartbeat = setInterval(() => tell({ report: {} }), HEARTBEAT);
  output.flushHeaders();
  try {
    for await (const piece of content((report) => tell({ report })))
      if (!write('stdout', piece)) await patiently(output, once(output, 'drain', { signal }));
    tell({ result: {} });
  } catch (error) {
    tell(failureOf(error));
  } finally {
    clearInterval(heartbeat);
    output.end();
  }
}

async function* arriving(input: Readable): AsyncGenerator<Buffer> {
  // A failure here must leave the connection open for the answer.
  const pieces = input.iterator({ destroyOnReturn: false }) as AsyncGenerator<Buffer>;
  try {
    for (let next; !(next = await patiently(input, pieces.next())).done;) yield next.value;
  } finally {
    await pieces.return(undefined);
  }
}

/** Throws after the last piece unless the sender has said that it is whole. */
async function* contentOf(input: Readable, report: Reporter): AsyncGenerator<Buffer> {
  let line = Buffer.alloc(0);
  for await (const { channel, payload } of readFrames(arriving(input))) {
    if (channel === 'stdout') {
      yield Buffer.from(payload.buffer, payload.byteOffset, payload.length);
      continue;
    }
    line = Buffer.concat([line, payload]);
    if (line.length > LONGEST_LINE) break;
    if (!line.includes('\n')) continue;
    const said = remark.safeParse(parseJson(line.toString())).data;
    line = Buffer.alloc(0);
    if (!said) break;
    if ('result' in said) return;
    if ('message' in said) throw new CustomerFault(said.message);
    report(said.report);
  }
  throw new CustomerFault(BROKEN_OFF);
}

/** Answers in lines, as an operation does. */
export async function receiveParcel(
  { input, output }: Streams,
  use: (content: AsyncIterable<Buffer>, report: Reporter) => Promise<object | void>,
): Promise<void> {
  const report: Reporter = (report) => void output.write(lineOf({ report }));
  output.flushHeaders();
  const answer = await use(contentOf(input, report), report).then(
    (result) => ({ result: result ?? {} }),
    failureOf,
  );
  output.write(lineOf(answer));
  // Closing with bytes unread could take the answer with it.
  await patiently(input, finished(input.resume())).catch(() => undefined);
  output.end();
}
