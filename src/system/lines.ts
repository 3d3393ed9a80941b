const NEWLINE = 10;

/** Each line with its line end. One that passes `longest` bytes comes in pieces, so memory stays bounded. */
export async function* linesOf(
  chunks: AsyncIterable<Buffer>,
  longest = Infinity,
): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      size += end - start;
      start = end;
      if (chunk[end - 1] !== NEWLINE && size < longest) continue;
      yield Buffer.concat(pieces);
      [pieces, size] = [[], 0];
    }
  }
  if (size > 0) yield Buffer.concat(pieces);
}
