import type { Bytes } from '../api/output.ts';

/** A stream operation answers in frames: one byte of channel, four of length, then the payload. */
const CHANNELS = { stdout: 1, stderr: 2, exit: 3 } as const;
const HEADER_SIZE = 5;

export type Channel = keyof typeof CHANNELS;

export interface Frame {
  readonly channel: Channel | undefined;
  /** For `exit`, one byte: the exit code. */
  readonly payload: Uint8Array;
}

export function frameHeader(channel: Channel, length: number): Uint8Array {
  const header = new Uint8Array(HEADER_SIZE);
  header[0] = CHANNELS[channel];
  new DataView(header.buffer).setUint32(1, length);
  return header;
}

/** Gives payloads in the pieces that they arrive in, so that nothing is gathered in memory. */
export async function* readFrames(bytes: Bytes): AsyncGenerator<Frame> {
  let header: number[] = [];
  let channel: Channel | undefined;
  let remaining = 0;
  for await (let chunk of bytes) {
    while (chunk.length > 0) {
      const piece = chunk.subarray(0, remaining || HEADER_SIZE - header.length);
      chunk = chunk.subarray(piece.length);
      if (remaining > 0) {
        remaining -= piece.length;
        yield { channel, payload: piece };
      } else if (header.push(...piece) === HEADER_SIZE) {
        channel = (Object.keys(CHANNELS) as Channel[]).find((name) => CHANNELS[name] === header[0]);
        remaining = new DataView(Uint8Array.from(header).buffer).getUint32(1);
        header = [];
      }
    }
  }
}
