import type { Edit } from './moves.ts';

const ESCAPE = /\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}|\\["\\/bfnrt]/gi;

function unescaped(escape: string): string {
  try {
    return Buffer.from(JSON.parse(`"${escape}"`) as string).toString('latin1');
  } catch {
    return escape;
  }
}

/** What stands between a JSON string's quotes. Edits to its value are mapped back, so its other escapes stay as they are. */
export class JsonString {
  readonly value: string;
  /** For each byte of the value, and for its end, the place in the written text. */
  private readonly places: Uint32Array;

  constructor(private readonly written: string) {
    const places = new Uint32Array(written.length + 1);
    let [length, done] = [0, 0];
    const passTo = (end: number): void => {
      while (done < end) places[length++] = done++;
    };
    this.value = written.replace(ESCAPE, (escape: string, at: number) => {
      passTo(at);
      const bytes = unescaped(escape);
      places.fill(at, length, (length += bytes.length));
      done += escape.length;
      return bytes;
    });
    passTo(written.length + 1);
    this.places = places;
  }

  asWritten({ start, end, text }: Edit): Edit {
    const at = start + Math.max(0, this.value.slice(start, end).indexOf('/'));
    const slash = this.written.slice(this.places[at], this.places[at + 1]);
    return {
      start: this.places[start] ?? 0,
      end: this.places[end] ?? 0,
      text: text.replaceAll('\\', '\\\\').replaceAll('/', slash),
    };
  }
}

function isQuote(text: string, at: number): boolean {
  if (text[at] !== '"') return false;
  let slashes = 0;
  while (text[at - slashes - 1] === '\\') slashes += 1;
  return slashes % 2 === 0;
}

/** The inside of the string that holds `at`. It starts at `floor` if no quote follows that. */
export function stringAround(text: string, at: number, floor: number): [number, number] {
  let [start, end] = [at, at];
  while (start > floor && !isQuote(text, start - 1)) start -= 1;
  while (end < text.length && !isQuote(text, end)) end += 1;
  return [start, end];
}
