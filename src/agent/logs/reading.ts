import type { LogPiece } from '../../core/api/logs.ts';
import { nameKey } from '../../core/rules/text.ts';
import type { AgentInput } from '../../host/operations.ts';

/** A log that passes this is renamed to `.1`, in place of the one before. */
export const LOG_LIMIT = 10 * 1024 * 1024;
const PIECE = 1024 * 1024;
const LONGEST_LINE = 4000;

/** A log and its `.1`, wherever they are. */
export interface LogFiles {
  readonly path: string;
  stat(file: string): Promise<{ inode: string; size: number } | undefined>;
  read(file: string, position: number, length: number): Promise<Buffer>;
}

type Query = Pick<AgentInput<'readLog'>, 'q' | 'lines' | 'after'>;

function matching(bytes: Buffer, q: string | undefined): string[] {
  const lines = bytes
    .toString()
    .split('\n')
    .filter((line) => line !== '' && (!q || nameKey(line).includes(q)));
  return lines.map((line) => line.slice(0, LONGEST_LINE));
}

/** How much of the bytes is whole lines. One that fills a whole piece is cut instead. */
function wholeLines(bytes: Buffer): number {
  return bytes.lastIndexOf('\n') + 1 || (bytes.length >= PIECE ? bytes.length : 0);
}

/** Reads backwards, piece by piece, until it has enough. Gives also where the last whole line ends. */
async function tail(
  files: LogFiles,
  file: string,
  size: number,
  { q, lines: wanted }: Query,
): Promise<{ lines: string[]; end: number }> {
  let [lines, end] = [[] as string[], size];
  for (let to = size; to > 0 && lines.length < wanted && size - to <= LOG_LIMIT;) {
    const from = Math.max(0, to - PIECE);
    const bytes = await files.read(file, from, to - from);
    const last = to === size ? wholeLines(bytes) : bytes.length;
    const first =
      from === 0 || bytes.indexOf('\n') === bytes.length - 1 ? 0 : bytes.indexOf('\n') + 1;
    if (to === size) end = from + last;
    lines = [...matching(bytes.subarray(first, last), q), ...lines];
    to = from + first;
  }
  return { lines: lines.slice(-wanted), end };
}

export async function readLog(files: LogFiles, query: Query): Promise<LogPiece> {
  const older = `${files.path}.1`;
  const [present = { inode: '0', size: 0 }, rotated] = await Promise.all([
    files.stat(files.path),
    files.stat(older),
  ]);
  if (query.after === undefined) {
    const { lines, end } = await tail(files, files.path, present.size, query);
    const missing = { ...query, lines: query.lines - lines.length };
    const earlier =
      rotated && missing.lines > 0 ? (await tail(files, older, rotated.size, missing)).lines : [];
    return { lines: [...earlier, ...lines], cursor: `${present.inode}:${end}` };
  }
  const [inode, offset] = [query.after.split(':')[0], Number(query.after.split(':')[1])];
  // What came just before a rotation is read from the older file first.
  const [file, known] =
    rotated && rotated.inode === inode && offset < rotated.size
      ? [older, rotated]
      : [files.path, present];
  const from = known.inode === inode && offset <= known.size ? offset : 0;
  const bytes =
    from < known.size
      ? await files.read(file, from, Math.min(PIECE, known.size - from))
      : Buffer.alloc(0);
  const length = file === older ? wholeLines(bytes) || bytes.length : wholeLines(bytes);
  return {
    lines: matching(bytes.subarray(0, length), query.q),
    cursor: `${known.inode}:${from + length}`,
  };
}
