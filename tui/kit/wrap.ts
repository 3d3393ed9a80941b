import stringWidth from 'string-width';
import { printable } from '../../src/core/rules/text.ts';
import { fit } from '../../src/terminal/table-layout.ts';

const graphemes = new Intl.Segmenter();

/** The longest start of the text that fits. It is never empty, so that wrapping always ends. */
function head(text: string, width: number): string {
  let [kept, used] = ['', 0];
  for (const { segment } of graphemes.segment(text.slice(0, 8 * width))) {
    used += stringWidth(segment);
    if (used > width && kept !== '') break;
    kept += segment;
  }
  return kept;
}

/** A log's line, indented where it goes on. Most are ASCII, and those are spared the measuring. */
export function wrapLogLine(line: string, width: number): string[] {
  const room = Math.max(1, width - 2);
  const [first, ...further] = /[^ -~]/.test(line)
    ? wrap(line, room)
    : (line.match(new RegExp(`.{1,${room}}(?= |$)|.{1,${room}}`, 'g')) ?? []);
  if (first === undefined) return [];
  return [first, ...further.flatMap((row) => (row.trim() ? `  ${row.trimStart()}` : []))];
}

/**
 * The rows that a text takes, broken at spaces. A word too long for any row is split where it stands.
 * Ink's own wrapping starts a row with the space that it broke at, and does not tell its height.
 */
export function wrap(text: string, width: number, most = Infinity): string[] {
  const rows: string[] = [];
  for (let rest = printable(text).trimEnd(); rest !== '';) {
    if (rows.length === most - 1) return [...rows, fit(rest, width).trimEnd()];
    const fitting = head(rest, Math.max(1, width));
    const space = fitting === rest ? -1 : rest.lastIndexOf(' ', fitting.length);
    const nextWord = /\S*/y;
    nextWord.lastIndex = space + 1;
    const breaks = space > 0 && (nextWord.exec(rest)?.[0].length ?? 0) <= width;
    const row = breaks ? rest.slice(0, space) : fitting;
    rows.push(row.trimEnd());
    rest = rest.slice(row.length).trimStart();
  }
  return rows;
}
