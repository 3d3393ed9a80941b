import { CustomerFault } from '../faults.ts';
import { piecesOf, type Piece } from './statements.ts';

const BATCH = 64 * 1024;
const STRING = String.raw`'[^'\\]*(?:\\[^][^'\\]*)*'|"[^"\\]*(?:\\[^][^"\\]*)*"`;
const NAME = String.raw`(?:\x60[^\x60]*\x60|'[^']*'|"[^"]*"|[\w.%$-]+)`;

/** Quoted text is matched too, so that nothing within it is taken for code. */
const FOREIGN = new RegExp(
  String.raw`(\bDEFINER\s*=\s*${NAME}@${NAME})|'?(\butf8mb4_(?:\w+_)?0900_\w+)'?|${STRING}|\x60[^\x60]*\x60`,
  'gi',
);

/** They name the source's database, or need rights over the whole server. */
const LEFT_OUT =
  /^(USE\b|(CREATE|DROP|ALTER)\s+(OR\s+REPLACE\s+)?(DATABASE|SCHEMA)\b|SET\s+(GLOBAL\s|@@GLOBAL\.|(@@(SESSION\.)?|SESSION\s+)?SQL_LOG_BIN\b))/i;

/** How a statement starts, without comments and version marks. */
function headOf(statement: string): string {
  return statement.replace(/^(\s|\/\*M?!\d*|\/\*[^]*?\*\/|--.*\n|#.*\n)*/, '').slice(0, 200);
}

function lineEndsOf(text: string): string {
  return text.replace(/[^\n]/g, '');
}

/** Whoever imports becomes the definer, and MySQL 8's collations become their nearest here. */
function withoutForeign(statement: string): string {
  return statement.replace(FOREIGN, (whole, definer?: string, collation?: string) => {
    if (definer) return lineEndsOf(definer);
    return collation
      ? whole.replace(
          collation,
          /_(bin|cs|ks)$/i.test(collation) ? 'utf8mb4_bin' : 'utf8mb4_unicode_520_ci',
        )
      : whole;
  });
}

/** Follows one dump, and refuses what would import without an error and yet be wrong. */
class Adapter {
  private database?: string;
  private awaited?: 'its last line, "Dump completed"' | 'its last COMMIT';
  private isPhpMyAdmin = false;
  private statements = 0;

  adapt({ kind, text, delimiter, line }: Piece): string {
    if (kind === 'unfinished')
      throw new CustomerFault(`The dump is cut off in the statement at line ${line}.`);
    if (kind === 'delimiter') return `DELIMITER ${delimiter}\n`;
    if (kind === 'between') return this.comment(text);
    const head = headOf(text);
    this.follow(head, line);
    if (LEFT_OUT.test(head)) return lineEndsOf(text);
    return (/^(INSERT|REPLACE)\b/i.test(head) ? text : withoutForeign(text)) + delimiter;
  }

  end(): void {
    if (this.awaited) throw new CustomerFault(`The dump is cut off: it lacks ${this.awaited}.`);
    if (this.statements === 0) throw new CustomerFault('The file holds no SQL.');
  }

  private comment(text: string): string {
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
