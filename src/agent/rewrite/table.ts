import type { Connection as StreamingConnection } from 'mysql2';
import type { Connection, ResultSetHeader, RowDataPacket } from 'mysql2/promise';
import { quoted } from '../mariadb/table-copies.ts';
import type { Finder } from './moves.ts';
import { rewriteValue } from './values.ts';

// New values are gathered by the hash of the old in a temporary table, and one UPDATE puts them in.
// That needs no key, and meets no row twice.

interface Column {
  readonly name: string;
  readonly type: string;
  readonly charset: string | null;
  readonly characters: number;
  readonly bytes: number;
  readonly extra: string;
}

/** One streams rows while the other writes. */
export interface Sessions {
  readonly reader: Connection;
  readonly writer: Connection;
}

/** The SQL for a new value, with its bytes as the one parameter. */
interface NewValue {
  readonly sql: string;
  readonly bytes: Buffer;
}

/** Smaller values go in together, up to this many bytes. A larger one goes alone, since hex would double it. */
const BATCH = 256 * 1024;
const NEW_VALUES = quoted('new values of a move');
const TEXT = /^(var)?(char|binary)$|(text|blob)$/;
/** PHP sees these as they are stored. */
const SEEN_AS_STORED = /^(utf8|ascii|binary)/;
/** PHP never does. */
const WIDE = /^(ucs2|utf16|utf32)/;

/** A PDF, or a control character before any serialized string, as images, archives and igbinary have. */
function isBinaryData(bytes: Buffer): boolean {
  // eslint-disable-next-line no-control-regex -- they are what it looks for
  const [first] = /^%PDF-|[\0-\x08\x0e-\x1a]|s:\d+:"/.exec(bytes.toString('latin1')) ?? [];
  return first !== undefined && !first.startsWith('s');
}

const charsetOf = ({ charset }: Column): string => charset ?? 'binary';
const bytesIn = ({ name }: Column): string => `CAST(t.${quoted(name)} AS BINARY)`;
const hashOf = (column: Column): string => `UNHEX(SHA2(${bytesIn(column)}, 256))`;

export class TableRewrite {
  private readonly texts: Column[];

  private constructor(
    private readonly sessions: Sessions,
    private readonly finder: Finder,
    private readonly table: string,
    private readonly columns: readonly Column[],
  ) {
    this.texts = columns.filter(({ type }) => TEXT.test(type));
  }

  static async of(sessions: Sessions, finder: Finder, table: string): Promise<TableRewrite> {
    const [columns] = await sessions.writer.query<RowDataPacket[]>(
      `SELECT column_name AS name, data_type AS type, character_set_name AS charset, extra,
         character_maximum_length AS characters, character_octet_length AS bytes
       FROM information_schema.columns
       WHERE table_schema = DATABASE() AND table_name = ? AND is_generated = 'NEVER'`,
      [table],
    );
    return new TableRewrite(sessions, finder, table, columns as Column[]);
  }

  /** Finds the new values, and gives how many there are. */
  async gather(): Promise<number> {
    await this.sessions.writer.query(
      `CREATE OR REPLACE TEMPORARY TABLE ${NEW_VALUES}
       (place INT, hash BINARY(32), value LONGBLOB, PRIMARY KEY (place, hash)) ENGINE = MyISAM`,
    );
    let count = 0;
    for (const [place, column] of this.texts.entries()) count += await this.gatherIn(column, place);
    return count;
  }

  /** `isWhole` is false if a new value is too long for its column, or is another row's unique key. */
  async apply(): Promise<{ changedRows: number; isWhole: boolean }> {
    const tooLong = await this.dropTooLong();
    const newValue = (column: Column, place: number): string =>
      `(SELECT CONVERT(n.value USING ${charsetOf(column)}) FROM ${NEW_VALUES} n WHERE n.place = ${place} AND n.hash = ${hashOf(column)})`;
    const [places] = await this.sessions.writer.query<RowDataPacket[]>(
      `SELECT DISTINCT place FROM ${NEW_VALUES}`,
    );
    const changed = [...this.texts.entries()]
      .filter(([place]) => places.some((row) => row.place === place))
      .map(([place, column]) => ({
        name: `t.${quoted(column.name)}`,
        value: `IF(${this.mayHold(column)}, ${newValue(column, place)}, NULL)`,
      }));
    if (changed.length === 0) return { changedRows: 0, isWhole: false };
    const assignments = [
      ...changed.map(({ name, value }) => `${name} = COALESCE(${value}, ${name})`),
      // A timestamp that is assigned does not update itself.
      ...this.columns
        .filter(({ extra }) => /on update/i.test(extra))
        .map(({ name }) => `t.${quoted(name)} = t.${quoted(name)}`),
    ];
    const [{ info }] = await this.sessions.writer.query<ResultSetHeader>(
      `UPDATE IGNORE ${quoted(this.table)} t SET ${assignments.join()}
       WHERE ${changed.map(({ value }) => `${value} IS NOT NULL`).join(' OR ')}`,
    );
    const [matched, changedRows = 0] = info.match(/\d+/g)?.map(Number) ?? [];
    return { changedRows, isWhole: tooLong === 0 && matched === changedRows };
  }

  private async gatherIn(column: Column, place: number): Promise<number> {
    const { writer } = this.sessions;
    const insert = (rows: string): string =>
      `INSERT INTO ${NEW_VALUES} VALUES ${rows} ON DUPLICATE KEY UPDATE place = place`;
    let [count, batch] = [0, ''];
    for await (const [hash, stored, asUtf8] of this.candidates(column)) {
      const value = this.newValue(column, stored, asUtf8);
      if (!value) continue;
      count += 1;
      const [row, parameters] = [`(${place}, ?, ${value.sql})`, [hash, value.bytes]];
      if (value.bytes.length > BATCH) await writer.execute(insert(row), parameters);
      else batch += `,${writer.format(row, parameters)}`;
      if (batch.length < BATCH) continue;
      await writer.query(insert(batch.slice(1)));
      batch = '';
    }
    if (batch) await writer.query(insert(batch.slice(1)));
    return count;
  }

  private mayHold({ name }: Column): string {
    const text = `CONVERT(t.${quoted(name)} USING latin1) COLLATE latin1_general_ci`;
    const { clues } = this.finder;
    return `(${clues.map((clue) => `${text} LIKE '%${clue}%'`).join(' OR ') || 'FALSE'})`;
  }

  private candidates(column: Column): AsyncIterable<[Buffer, Buffer, Buffer | null]> {
    const asUtf8 = SEEN_AS_STORED.test(charsetOf(column))
      ? 'NULL'
      : `CAST(CONVERT(t.${quoted(column.name)} USING utf8mb4) AS BINARY)`;
    const sql = `SELECT ${hashOf(column)}, ${bytesIn(column)}, ${asUtf8} FROM ${quoted(this.table)} t WHERE ${this.mayHold(column)}`;
    // Only the driver's callback interface streams.
    const { connection } = this.sessions.reader as unknown as { connection: StreamingConnection };
    const rows = connection.query({ sql, rowsAsArray: true }).stream({ highWaterMark: 4 });
    const fail = (error: Error): void => void rows.destroy(error);
    connection.once('error', fail);
    return rows.once('close', () => connection.off('error', fail));
  }

  /** Lengths count the bytes that PHP saw, which depends on how it connected. The ones that fit tell. */
  private newValue(column: Column, stored: Buffer, asUtf8: Buffer | null): NewValue | undefined {
    const charset = charsetOf(column);
    // Its own lengths and offsets are unknown to us, so any change would wreck it.
    if (charset === 'binary' && isBinaryData(stored)) return undefined;
    const views = [
      { bytes: WIDE.test(charset) ? null : stored, value: '?' },
      { bytes: asUtf8, value: `CONVERT(CONVERT(? USING utf8mb4) USING ${charset})` },
    ].flatMap(({ bytes, value }) => {
      const old = bytes?.toString('latin1');
      return old === undefined ? [] : { old, value, ...rewriteValue(this.finder, old) };
    });
    const [best] = views.sort((a, b) => a.misfits - b.misfits);
    if (!best || best.text === best.old) return undefined;
    return { sql: best.value, bytes: Buffer.from(best.text, 'latin1') };
  }

  private async dropTooLong(): Promise<number> {
    const tooLong = this.texts.map(
      (column, place) =>
        `place = ${place} AND (LENGTH(value) > ${column.bytes} OR CHAR_LENGTH(CONVERT(value USING ${charsetOf(column)})) > ${column.characters})`,
    );
    const [{ affectedRows }] = await this.sessions.writer.query<ResultSetHeader>(
      `DELETE FROM ${NEW_VALUES} WHERE ${tooLong.join(' OR ')}`,
    );
    return affectedRows;
  }
}
