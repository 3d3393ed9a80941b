import { once } from 'node:events';
import type { Bytes } from '../../src/core/api/output.ts';
import { readFrames } from '../../src/core/client/frames.ts';
import type { Io } from '../../src/terminal/io.ts';

const BROKEN_OFF = 'The connection ended before the command did.';

/** Passes a remote command's output on, and gives its exit code. */
export async function relayFrames(io: Io, answer: Bytes): Promise<number> {
  try {
    for await (const { channel, payload } of readFrames(answer)) {
      if (channel === 'exit') return payload[0] ?? 1;
      const stream = channel && io[channel];
      if (stream?.write(payload) === false) await once(stream, 'drain');
    }
  } catch (error) {
    throw new Error(BROKEN_OFF, { cause: error });
  }
  throw new Error(BROKEN_OFF);
}
