import { JsonString, stringAround } from './json-string.ts';
import { edited, type Edit, type Finder } from './moves.ts';

// Serialized PHP is never loaded, only scanned for the two things that state a length: a string, and
// the payload of a class that serializes itself. So unknown classes, references and enums pass as
// they are, and so does text around serialized data, as in a session.

const SIZED = /s:(?<string>\d+):"|C:\d+:"[^"]{1,999}":(?<payload>\d+):\{|s:\d+:\\/g;
const DEEPEST = 64;

export interface Rewritten {
  readonly text: string;
  /** How many stated lengths were wrong. Many mean that PHP saw the value in another character set. */
  readonly misfits: number;
}

/** A stretch whose inside is a value of its own. */
interface Part {
  readonly start: number;
  readonly end: number;
  readonly edits: Edit[];
}

function shifted(edits: readonly Edit[], by: number): Edit[] {
  return edits.map(({ start, end, text }) => ({ start: start + by, end: end + by, text }));
}

class Scan {
  misfits = 0;

  constructor(private readonly finder: Finder) {}

  edits(text: string, depth: number): Edit[] {
    if (depth > DEEPEST) return [];
    const pieces: Edit[][] = [];
    const sized = new RegExp(SIZED);
    let done = 0;
    const passTo = (end: number): void => {
      const edits = this.finder.edits(text.slice(done, end));
      if (edits.length > 0) pieces.push(shifted(edits, done));
    };
    for (let found = sized.exec(text); found; found = sized.exec(text)) {
      const part = found[0].endsWith('\\')
        ? this.inJson(text, found.index, done, depth)
        : this.withLength(text, found, depth);
      if (!part) continue;
      passTo(part.start);
      if (part.edits.length > 0) pieces.push(part.edits);
      sized.lastIndex = done = part.end;
    }
    passTo(text.length);
    return pieces.flat();
  }

  private withLength(text: string, found: RegExpExecArray, depth: number): Part | undefined {
    const { string, payload = '' } = found.groups ?? {};
    const digits = string ?? payload;
    const start = found.index + found[0].length;
    const end = start + Number(digits);
    if (!text.startsWith(string ? '";' : '}', end)) {
      this.misfits += 1;
      return undefined;
    }
    const edits = shifted(this.edits(text.slice(start, end), depth + 1), start);
    const growth = edits.reduce((sum, edit) => sum + edit.text.length - edit.end + edit.start, 0);
    const length = { start: start - 2 - digits.length, end: start - 2 };
    if (growth !== 0) edits.unshift({ ...length, text: `${end - start + growth}` });
    return { start: found.index, end: end + 1, edits };
  }

  /** An escaped quote after a length: serialized data within a JSON string. */
  private inJson(text: string, at: number, floor: number, depth: number): Part | undefined {
    const [start, end] = stringAround(text, at, floor);
    const written = text.slice(start, end);
    const string = new JsonString(written);
    const edits =
      string.value === written
        ? this.finder.edits(written)
        : this.edits(string.value, depth + 1).map((edit) => string.asWritten(edit));
    return { start, end, edits: shifted(edits, start) };
  }
}

/** Rewrites one stored value, given as bytes, and mends each length around a change. */
export function rewriteValue(finder: Finder, value: string): Rewritten {
  const scan = new Scan(finder);
  return { text: edited(value, scan.edits(value, 0)), misfits: scan.misfits };
}
