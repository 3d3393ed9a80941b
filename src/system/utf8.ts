import { encodingOf } from '../core/rules/text.ts';

/** Turns the UTF-16 that Windows PowerShell's `>` writes into UTF-8, and passes anything else as it is. */
export async function* asUtf8(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer, void> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    yield decoder.encoding === 'utf-8'
      ? Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length)
      : Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}
