import type { Connection, RowDataPacket } from 'mysql2/promise';
import { errorCode } from '../../system/files.ts';
import { quoted, tablesIn } from './table-copies.ts';

/** MariaDB keeps a view whose table has gone, and then refuses to dump it. */
export async function viewsIn(
  sql: Connection,
  schema: string,
): Promise<{ sound: string[]; broken: string[] }> {
  const views = { sound: [] as string[], broken: [] as string[] };
  for (const { name, type } of await tablesIn(sql, schema)) {
    if (type !== 'VIEW') continue;
    await sql.query(`SHOW FIELDS FROM ${quoted(schema, name)}`).then(
      () => views.sound.push(name),
      (error: unknown) => {
        if (errorCode(error) !== 'ER_VIEW_INVALID') throw error;
        views.broken.push(name);
      },
    );
  }
  return views;
}

export async function viewDefinition(
  sql: Connection,
  schema: string,
  name: string,
): Promise<string> {
  const [[row]] = await sql.query<RowDataPacket[]>(`SHOW CREATE VIEW ${quoted(schema, name)}`);
  return `${String(row?.['Create View'])};\n`;
}
