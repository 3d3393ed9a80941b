import type { Bytes } from '../api/output.ts';
import { MEBIBYTE } from '../rules/units.ts';

/** Passes bytes on, and says for each further MiB how many have gone by. */
export async function* counting(
  bytes: Bytes,
  verb: string,
  onBusy: (text: string) => void,
): AsyncGenerator<Uint8Array> {
  let [count, told] = [0, 0];
  for await (const chunk of bytes) {
    const mebibytes = Math.floor((count += chunk.length) / MEBIBYTE);
    if (mebibytes > told) onBusy(`${verb} ${(told = mebibytes)} MiB`);
    yield chunk;
  }
}
