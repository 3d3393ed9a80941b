import { once } from 'node:events';
import { PassThrough, Readable, Writable } from 'node:stream';
import { readFrames } from '../../core/client/frames.ts';

const SAID_KEPT = 2000;

/** Opens a stream that answers in frames. */
type Open = (body: Readable, signal: AbortSignal) => Promise<Readable>;

interface End {
  readonly open: Open;
  /** The error for a stream that breaks off. */
  readonly lost: () => Error;
}

export interface Relayed {
  /** How much the sender has sent. */
  readonly bytes: number;
  readonly said: string[];
}

/** Passes what one end prints to the other, at that one's pace, and ends its input only on success. */
async function pass(
  { open, lost }: End,
  input: Readable,
  output: Writable,
  signal: AbortSignal,
): Promise<Relayed> {
  let [bytes, said, code] = [0, '', undefined as number | undefined];
  const answer = await open(input, signal);
  try {
    for await (const { channel, payload } of readFrames(
      answer.iterator({ destroyOnReturn: false }),
    )) {
      if (channel === 'stderr') said = (said + Buffer.from(payload).toString()).slice(0, SAID_KEPT);
      if (channel === 'exit' && (code = payload[0]) !== undefined) break;
      if (channel !== 'stdout') continue;
      bytes += payload.length;
      if (!output.write(payload)) await once(output, 'drain', { signal });
    }
  } catch {
    // With no exit code, which says the same.
  }
  answer.on('error', () => undefined);
  signal.throwIfAborted();
  if (code === undefined) throw lost();
  if (code !== 0) throw new Error(said.trim() || `The copy ended with exit code ${code}.`);
  output.end();
  return { bytes, said: said.split('\n').filter(Boolean) };
}

/** Joins a stream of one machine to one of another. With a `request`, that is all that the sender is told. */
export async function relay(
  sender: End,
  receiver: End,
  signal: AbortSignal,
  request?: string,
): Promise<Relayed> {
  const [forth, back] = [new PassThrough(), new PassThrough()];
  const done = new AbortController();
  const either = AbortSignal.any([signal, done.signal]);
  try {
    const [sent] = await Promise.all([
      pass(sender, request === undefined ? back : Readable.from([request]), forth, either),
      pass(receiver, forth, back, either),
    ]);
    return sent;
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    done.abort();
  }
}
