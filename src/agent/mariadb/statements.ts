import { MEBIBYTE } from '../../core/rules/units.ts';
import { linesOf } from '../../system/lines.ts';
import { CustomerFault } from '../faults.ts';

// Text is Latin-1 here, one character for each byte, so that binary data passes unchanged.

const LONGEST_STATEMENT = 128 * MEBIBYTE;

export interface Piece {
  /** `between` is a blank line or a comment, and `delimiter` the client command of that name. */
  readonly kind: 'statement' | 'between' | 'delimiter' | 'unfinished';
  /** Without its delimiter. */
  readonly text: string;
  readonly delimiter: string;
  readonly line: number;
}

/** What may end each kind of quote or comment. */
const CLOSERS: Readonly<Record<string, RegExp>> = {
  "'": /\\[^]|'/g,
  '"': /\\[^]|"/g,
  '`': /`/g,
  '/*': /\*\//g,
};

/** `/*!` and `/*M!` hold code, and so open no comment. */
function openersWith(delimiter: string): RegExp {
  return new RegExp(`${delimiter.replace(/\W/g, '\\$&')}|['"\`#]|--\\s|/\\*(?!M?!)`, 'g');
}

/** Cuts a dump into statements where MariaDB's own client would. */
class Splitter {
  private delimiter = ';';
  private openers = openersWith(';');
  private closer?: RegExp;
  private pending = '';
  private hasCode = false;
  private line = 0;
  private startLine = 1;

  *take(line: string): Generator<Piece, void, void> {
    this.line += 1;
    const delimiter = !this.hasCode && !this.closer && /^\s*delimiter\s+(\S+)/i.exec(line)?.[1];
    if (delimiter) {
      [this.delimiter, this.openers] = [delimiter, openersWith(delimiter)];
      return yield this.piece('delimiter', line);
    }
    // MariaDB's dumps open with a client command, which binary mode would send to the server.
    let rest = !this.closer && /^\/\*M?!999999\\-/.test(line) ? '\n' : line;
    for (let end = this.endIn(rest); end !== undefined; end = this.endIn(rest)) {
      yield this.piece('statement', rest.slice(0, end));
      rest = rest.slice(end + this.delimiter.length);
    }
    if (!this.hasCode && !this.closer) return yield this.piece('between', rest);
    this.pending += rest;
    if (this.pending.length >= LONGEST_STATEMENT) throw this.tooLarge();
  }

  *end(): Generator<Piece, void, void> {
    if (this.pending !== '') yield this.piece(this.closer ? 'unfinished' : 'statement', '');
  }

  private tooLarge(): CustomerFault {
    return new CustomerFault(`The statement at line ${this.startLine} is larger than 128 MB.`);
  }

  private piece(kind: Piece['kind'], last: string): Piece {
    if (kind === 'statement' && this.pending.length + last.length > LONGEST_STATEMENT)
      throw this.tooLarge();
    const piece = {
      kind,
      text: this.pending + last,
      delimiter: this.delimiter,
      line: this.startLine,
    };
    [this.pending, this.hasCode] = ['', false];
    return piece;
  }

  /** Where the next delimiter stands that is in no quote or comment. */
  private endIn(text: string): number | undefined {
    if (this.pending === '') this.startLine = this.line;
    for (let at = 0; ;) {
      const pattern = this.closer ?? this.openers;
      pattern.lastIndex = at;
      const found = pattern.exec(text);
      if (!this.closer) this.hasCode ||= /\S/.test(text.slice(at, found?.index));
      if (!found) return undefined;
      const [token] = found;
      at = pattern.lastIndex;
      if (this.closer) this.closer = token.startsWith('\\') ? this.closer : undefined;
      else if (token === this.delimiter) return found.index;
      else if (!(this.closer = CLOSERS[token])) return undefined;
    }
  }
}

export async function* piecesOf(dump: AsyncIterable<Buffer>): AsyncGenerator<Piece> {
  const splitter = new Splitter();
  let isFirst = true;
  for await (const bytes of linesOf(dump, LONGEST_STATEMENT)) {
    const line = bytes.toString('latin1');
    yield* splitter.take(isFirst ? line.replace(/^\xef\xbb\xbf/, '') : line);
    isFirst = false;
  }
  yield* splitter.end();
}
