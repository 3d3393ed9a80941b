import { CustomerFault } from '../faults.ts';
import { lineEndsOf, withoutForeign } from './foreign.ts';
import { piecesOf, type Piece } from './statements.ts';

const BATCH = 64 * 1024;
const DATA = /^(INSERT|REPLACE|UPDATE|DELETE)\b/i;
/** The header of mysqldump, and that of phpMyAdmin. */
const SOURCE = /^-- (?:Host: .*\s)?Database: `?([^`\r\n]+)/;

/** They name the source's database, or need rights over the whole server. */
const LEFT_OUT =
  /^(USE\b|(CREATE|DROP|ALTER)\s+(OR\s+REPLACE\s+)?(DATABASE|SCHEMA)\b|SET\s+(GLOBAL\s|@@GLOBAL\.|(@@(SESSION\.)?|SESSION\s+)?SQL_LOG_BIN\b))/i;

/** How a statement starts, without comments and version marks. */
function headOf(statement: string): string {
  return statement.replace(/^(\s|\/\*M?!\d*|\/\*[^]*?\*\/|--.*\n|#.*\n)*/, '').slice(0, 200);
}

/** A statement's first line, as people read it. */
function quoteFrom(statement: string): string {
  const [line = ''] = headOf(statement).split(/[\r\n]/);
  return Buffer.from(line, 'latin1').toString().slice(0, 80);
}

/** The dump's last line is there, so it was not cut off: stray text has drawn that line into a statement. */
function holdsLastLine(statement: string): boolean {
  return /\n(-- Dump completed.*|COMMIT)\s*$/.test(statement.slice(-200));
}

/** Follows one dump, and refuses what would import without an error and yet be wrong. */
class Adapter {
  private database?: string;
  private namedInHeader?: string;
  private awaited?: 'its last line, "Dump completed"' | 'its last COMMIT';
  private isPhpMyAdmin = false;
  private statements = 0;

  adapt({ kind, text, delimiter, line }: Piece): string {
    if (kind !== 'between' && this.awaited && holdsLastLine(text) && !/^COMMIT/i.test(headOf(text)))
      throw new CustomerFault(
        `The dump has stray text or an unfinished statement at line ${line}: ${quoteFrom(text)}`,
      );
    if (kind === 'unfinished')
      throw new CustomerFault(`The dump is cut off in the statement at line ${line}.`);
    if (kind === 'delimiter') return `DELIMITER ${delimiter}\n`;
    if (kind === 'between') return this.comment(text);
    const head = headOf(text);
    this.follow(head, line);
    if (LEFT_OUT.test(head)) return lineEndsOf(text);
    return (
      (DATA.test(head) ? text : withoutForeign(text, this.database ?? this.namedInHeader)) +
      delimiter
    );
  }

  end(): void {
    if (this.awaited) throw new CustomerFault(`The dump is cut off: it lacks ${this.awaited}.`);
    if (this.statements === 0) throw new CustomerFault('The file holds no SQL.');
  }

  private comment(text: string): string {
    // A comment ends at LF only, so it would hide the rest of such a file.
    if (/^\s*(--|#).*\r[^\n]*;/.test(text))
      throw new CustomerFault("The dump's lines end in CR alone. Convert them to LF or CRLF.");
    this.namedInHeader ??= SOURCE.exec(text)?.[1];
    if (/^-- (MySQL|MariaDB) dump \d/.test(text)) this.awaited = 'its last line, "Dump completed"';
    if (text.startsWith('-- Dump completed')) this.awaited = undefined;
    this.isPhpMyAdmin ||= text.startsWith('-- phpMyAdmin SQL Dump');
    return lineEndsOf(text);
  }

  private follow(head: string, line: number): void {
    this.statements += 1;
    if (this.isPhpMyAdmin && /^START TRANSACTION/i.test(head)) this.awaited = 'its last COMMIT';
    if (this.isPhpMyAdmin && /^COMMIT/i.test(head)) this.awaited = undefined;
    const used = /^USE\s*`?([^`]+)/i.exec(head)?.[1]?.trim();
    if (used && used !== (this.database ??= used))
      throw new CustomerFault(
        `The dump holds more than one database: another starts at line ${line}. Export one at a time.`,
      );
  }
}

/** Makes another server's dump fit one database of ours. Data is untouched, and lines keep their numbers. */
export async function* adaptDump(dump: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const adapter = new Adapter();
  let batch = '';
  for await (const piece of piecesOf(dump)) {
    batch += adapter.adapt(piece);
    if (batch.length < BATCH) continue;
    yield Buffer.from(batch, 'latin1');
    batch = '';
  }
  adapter.end();
  // A dump may turn autocommit off and leave it at that.
  yield Buffer.from(`${batch}\nDELIMITER ;\nCOMMIT;\n`, 'latin1');
}
