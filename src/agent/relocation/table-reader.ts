import type { Connection as StreamingConnection } from 'mysql2';
import type { Connection, RowDataPacket } from 'mysql2/promise';
import { quoted, storedColumns, type Table } from '../mariadb/table-copies.ts';
import { fingerprintOf } from '../processes/plan.ts';

const INTEGERS = /^(tiny|small|medium|big)?int$/;
const LONG = /(text|blob)$/;

/** Their values are sent as bytes. All others have a text form with no quote in it. */
const BYTES = /(char|text|binary|blob)$|^(enum|set|bit)$|geometry|point|linestring|polygon/;

const NARROWEST_RANGE = 1024n;
const MOST_RANGES = 1024n;

/** Values come as they are stored, and definitions in one spelling. */
export const READ_AS_STORED = `SET time_zone = '+00:00', sql_mode = '', sql_quote_show_create = 1`;

interface Column {
  readonly name: string;
  readonly type: string;
}

export function literalOf({ type }: Column, value: Buffer | null): string {
  if (value === null) return 'NULL';
  return BYTES.test(type) ? `x'${value.toString('hex')}'` : `'${value.toString('latin1')}'`;
}

/** MariaDB would print a FLOAT rounded to six digits. */
function valueOf({ name, type }: Column): string {
  if (type === 'float') return `CAST(${quoted(name)} AS DOUBLE)`;
  // As bytes, or the connection would convert text to its own character set.
  return /(char|text)$|^(enum|set)$/.test(type) ? `CAST(${quoted(name)} AS BINARY)` : quoted(name);
}

function digestPart(column: Column): string {
  const value = valueOf(column);
  const shown = LONG.test(column.type)
    ? `MD5(${value})`
    : BYTES.test(column.type)
      ? `HEX(${value})`
      : `CAST(${value} AS CHAR)`;
  return `IFNULL(${shown}, '-')`;
}

/** One table, cut into ranges of its primary key. Without a key that starts with an integer it is one range. */
export class TableReader {
  private constructor(
    private readonly sql: Connection,
    private readonly schema: string,
    readonly table: Table,
    readonly creation: string,
    readonly columns: readonly Column[],
    private readonly key?: string,
  ) {}

  static async open(sql: Connection, schema: string, table: Table): Promise<TableReader> {
    const [[shown]] = await sql.query<RowDataPacket[]>(
      `SHOW CREATE TABLE ${quoted(schema, table.name)}`,
    );
    const [[first]] = await sql.query<RowDataPacket[]>(
      `SHOW KEYS FROM ${quoted(schema, table.name)} WHERE key_name = 'PRIMARY' AND seq_in_index = 1`,
    );
    const columns = await storedColumns(sql, schema, table);
    const key = columns.find(
      ({ name, type }) => name === first?.Column_name && INTEGERS.test(type),
    );
    const creation = String(shown?.['Create Table']).replace(/^(\) .*?) AUTO_INCREMENT=\d+/m, '$1');
    const isPlain = table.type === 'BASE TABLE';
    return new TableReader(sql, schema, table, creation, columns, isPlain ? key?.name : undefined);
  }

  get definition(): string {
    return fingerprintOf(this.creation);
  }

  get hasRanges(): boolean {
    return this.key !== undefined;
  }

  /** Wide enough that sparse keys do not make a range of each row. */
  async chooseWidth(): Promise<string> {
    if (!this.key) return '1';
    const [[row]] = await this.sql.query<RowDataPacket[]>(
      `SELECT CAST(MIN(${quoted(this.key)}) AS CHAR) AS low, CAST(MAX(${quoted(this.key)}) AS CHAR) AS high FROM ${this.source()}`,
    );
    const span = BigInt(String(row?.high ?? 0)) - BigInt(String(row?.low ?? 0));
    return `${NARROWEST_RANGE + span / MOST_RANGES}`;
  }

  /** By range. A merge table's rows are those of other tables. */
  async digests(width: string): Promise<Record<string, string>> {
    if (this.table.engine === 'MRG_MyISAM') return {};
    const range = this.key ? `${quoted(this.key)} DIV ${width}` : '0';
    const [rows] = await this.sql.query<RowDataPacket[]>(
      `SELECT CAST(${range} AS CHAR), ${this.digest()} FROM ${this.source()} GROUP BY 1`,
    );
    return Object.fromEntries(rows.map((row) => Object.values(row).map(String))) as Record<
      string,
      string
    >;
  }

  /** A sum, so that the rows' order does not matter. */
  digest(): string {
    const row = `MD5(CONCAT_WS(',', ${this.columns.map(digestPart).join()}))`;
    return `CONCAT(COUNT(*), ':', SUM(CAST(CONV(LEFT(${row}, 16), 16, 10) AS UNSIGNED)))`;
  }

  /** The table with its history. */
  source(schema = [this.schema]): string {
    const history = this.table.type === 'SYSTEM VERSIONED' ? ' FOR SYSTEM_TIME ALL' : '';
    return quoted(...schema, this.table.name) + history;
  }

  /** DIV rounds towards zero, so range 0 reaches to both sides. */
  within(range: string, width: string): string {
    if (!this.key) return 'TRUE';
    const [start, rest] = [BigInt(range) * BigInt(width), BigInt(width) - 1n];
    const [low, high] = [start > 0 ? start : start - rest, start < 0 ? start : start + rest];
    return `${quoted(this.key)} BETWEEN ${low} AND ${high}`;
  }

  /** At the reader's pace. */
  rows(condition: string): AsyncIterable<(Buffer | null)[]> {
    const { connection } = this.sql as unknown as { connection: StreamingConnection };
    return connection
      .query({
        sql: `SELECT ${this.columns.map(valueOf).join()} FROM ${this.source()} WHERE ${condition}`,
        rowsAsArray: true,
        typeCast: (field) => field.buffer(),
      })
      .stream({ highWaterMark: 8 });
  }
}
